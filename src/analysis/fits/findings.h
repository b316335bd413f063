/* The statistics of each cell of an ensemble. */
#pragma once

#include "analysis/fits/human_profile.h"
#include "analysis/fits/matrix_fit.h"
#include "stats/internal.h"
#include "stats/reliability.h"

typedef struct {
  Internal internal, beyond_control;
  double internal_common;
  Reliability means;
} Agreement;

typedef struct {
  HumanProfile profile;
  Correlation linear, ranks, partial, common;
  Comparison against_frequency;
  double p_holm, comparison_p_holm;
} TimesFit;

typedef struct {
  /* For each item. Rarity is minus log frequency, and NaN where that is unknown. */
  Spread *spreads;
  double *means, *rarities;
  /* Items with a value in some run; without one in any run; without one in some run. */
  int valued, silent, sometimes_silent;
  double frequency_correlation;
  Agreement agreement;
  TimesFit times;
  MatrixFit matrix;
} Finding;

typedef struct {
  const Ensemble *ensemble;
  Finding *cells;
  bool *common; /* the items with a value in every cell that has any */
  int common_count;
  const Human *human;            /* NULL until they are compared */
  const HumanMatrices *matrices; /* likewise */
} Findings;

/* Describes the items. `frequencies`, if given, replaces those of the cells. */
Findings *findings_create(const Ensemble *ensemble, const double *frequencies);
void findings_destroy(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_destroy)

/* `helpers` is as for internal_of. */
void findings_add_agreement(Findings *findings, MPI_Comm helpers);
void findings_add_times(Findings *findings, const Human *human);
void findings_add_matrices(Findings *findings, const HumanMatrices *matrices);

/* A copy with NaN for the values that are not marked. */
double *values_where(const double *values, const bool *kept, int count);
