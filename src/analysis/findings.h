/* The statistics of each cell of an ensemble. */
#pragma once

#include "analysis/human_letters.h"
#include "stats/correlation.h"
#include "stats/internal.h"

typedef struct {
  double *means, *log_frequencies; /* for each item; the second is NaN where unknown */
  Internal internal;
  int letters, sometimes_silent; /* with a time in some run; without one in some run */
  double internal_common, frequency_correlation;
  /* With human times. */
  HumanProfile profile;
  Correlation human, ranks, partial;
  Comparison against_frequency;
  double human_common, human_p_holm, comparison_p_holm;
  /* With human dissimilarities. */
  Correlation hidden, hidden_ranks, pixels, pixel_ranks;
} Finding;

typedef struct {
  const Ensemble *ensemble;
  const Human *human;            /* may be NULL */
  const double *dissimilarities; /* may be NULL */
  Finding *cells;
  int common_letters; /* with a time in every cell */
} Findings;

/* `frequencies`, if given, replaces those of the cells. */
Findings *findings_create(const Ensemble *ensemble, const Human *human,
                          const double *dissimilarities, const double *frequencies);
void findings_destroy(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_destroy)

/* The tables of `percept correlate`. In CSV the cells are one table, for reading several. */
void findings_print_cells(const Findings *findings, bool csv, FILE *out);
void findings_print_letters(const Findings *findings, bool csv, FILE *out);
void findings_print_between(const Findings *findings, bool csv, FILE *out);
void findings_print_variance(const Findings *findings, bool csv, FILE *out);
