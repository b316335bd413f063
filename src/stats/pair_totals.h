/* Each run's correlations with all the others, summed, without a run-by-run matrix. */
#pragma once

#include "stats/run_values.h"

/* The runs that could be in a pair, each centred, and ordered for pairing. */
typedef struct {
  RunValues *runs;
  GArray *groups; /* of Range: the first runs, in groups that have the same items */
} Pairing;

Pairing pairing_create(const RunValues *values);
void pairing_clear(Pairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)

/* About how many seconds all the parts take. */
double pairing_seconds(const Pairing *pairing);
/* Adds one of `parts` shares of the pairs to the totals, which follow the order of its runs. */
void pairing_add_part(const Pairing *pairing, int part, int parts, PairTotals totals);
