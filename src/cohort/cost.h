/* Predicts the time and memory of a cohort run. */
#pragma once

#include "cohort/stages.h"

/* Seconds, measured on the machine of docs/performance.md; `percept plan` calibrates them. */
static const double SETTLE_PER_UNIT = 2.0e-8, PER_FLOAT_PRODUCT = 1.5e-11,
                    PER_BYTE_PRODUCT = 2.8e-12;

typedef struct {
  double words, prefixes, sounds, tokens;
} LexiconSize;

/* What a decoder adds to the cost of the common tests. */
typedef struct {
  double seconds[STAGE_COUNT];
  double states;        /* that it keeps until the network is destroyed */
  double node_bytes;    /* that it frees before testing */
  double divided_bytes; /* besides the weights */
  double rank_bytes;
} DecoderCost;

static inline double field_units(const Parameters *parameters) {
  return parameter_real(parameters, "field_size") * parameter_real(parameters, "field_size");
}

/* Counts the words and prefixes of a typical run. */
Status cost_prepare(const Parameters *parameters, Assets *assets);
Estimate cost_estimate(const Parameters *parameters, const Assets *assets);
void cost_of_stages(const Parameters *parameters, const Assets *assets,
                    double seconds[STAGE_COUNT]);
/* A lexicon size that takes about a second. */
double cost_short_lexicon(const Parameters *parameters, const Assets *assets);
