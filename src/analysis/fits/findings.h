/* The statistics of each cell of an ensemble. */
#pragma once

#include "analysis/fits/matrix_fit.h"
#include "analysis/fits/time_fit.h"
#include "stats/internal.h"
#include "stats/reliability.h"

typedef struct {
  Internal internal, beyond_control;
  double internal_common;
  Reliability means;
} Agreement;

/* What is asked of letters' times beyond their correlations. Holm corrects over cells and groups.
 */
typedef struct {
  Correlations correlations;
  Correlation common;
  Comparison against_frequency;
  double p_holm, comparison_p_holm;
} LetterFit;

typedef struct {
  /* For each item. Rarity is minus log frequency, and NaN where that is unknown. */
  Spread *spreads;
  double *means, *rarities;
  /* Items with a value in some run; without one in any run; without one in some run. */
  int valued, silent, sometimes_silent;
  double frequency_correlation;
  Agreement agreement;
  double human_correlation; /* of letters: the mean over the groups */
  MatrixFit matrix;
} Finding;

typedef struct {
  const Ensemble *ensemble;
  Finding *cells;
  bool *common; /* the items with a value in every cell that has any */
  int common_count;
  const Joins *joins;            /* NULL until they are compared */
  const HumanMatrices *matrices; /* likewise */
  LetterFit *letter_fits;        /* for each join; NULL for words and trials */
  GArray *validations;           /* NULL unless the cells are cross-validated */
  int folds;
} Findings;

/* Describes the items. `frequencies`, if given, replaces those of the cells. */
Findings *findings_create(const Ensemble *ensemble, const double *frequencies);
void findings_destroy(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_destroy)

/* `helpers` is as for internal_of. */
void findings_add_agreement(Findings *findings, MPI_Comm helpers);
void findings_add_times(Findings *findings, const Joins *joins);
void findings_add_matrices(Findings *findings, const HumanMatrices *matrices);
