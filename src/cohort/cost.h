/* Predicts the time and memory of a cohort run. */
#pragma once

#include "cohort/network/options.h"
#include "cohort/rates.h"
#include "cohort/run/stages.h"

/* What the cost of a run follows from. */
typedef struct {
  LearningOptions learning;
  TestOptions test;
  double units, words, prefixes, sounds, tokens, trials;
  double speech;      /* phones of the sentences or the test corpus */
  double state_bytes; /* of one state, exact and rounded */
  Rates rates;
  Estimate ear; /* at the usual rates */
} Workload;

/* Seconds to fetch a unit of a rounded state, which a rank does for every state in each pass,
   however few its words. */
static const double READING_A_UNIT = 1e-10;

/* What a decoder adds to the cost of the common tests. */
typedef struct {
  double seconds[STAGE_COUNT];
  double seconds_to_score; /* one state of a test, against every word */
  double serial_seconds;   /* of those, what more ranks do not shorten */
  double traffic_bytes;    /* besides its states */
  double states;           /* that it keeps until the network is destroyed */
  double node_bytes;       /* that it frees before testing */
  double divided_bytes;    /* besides the weights */
  double rank_bytes;
} DecoderCost;

DecoderCost decoder_cost(Workload size);

/* Counts the words and prefixes of a typical run. */
Status cost_prepare(const Parameters *parameters, Assets *assets);
Estimate cost_estimate(const Parameters *parameters, const Assets *assets);
void cost_of_stages(const Parameters *parameters, const Assets *assets,
                    double seconds[STAGE_COUNT]);
/* As Model.pace. */
Status cost_pace(const Parameters *parameters, const Assets *assets, double *ratio);
