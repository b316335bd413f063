/* Compares a cell's confusions and distances with people's. Every matrix here is a symmetric one of
   dissimilarities; for confusions that is minus the mean share of a pair's two orders. */
#pragma once

#include "analysis/runs/ensemble.h"
#include "percept/results.h"
#include "stats/pair_fit.h"

/* One human matrix, or several as one. */
typedef struct {
  int count;
  bool are_confusions;
  double *mean;
  double accuracy;
  /* Of each matrix with the mean of the others: the mean r, the least and the greatest. */
  double agreement, least_agreement, most_agreement;
  double ceiling; /* the square root of the mean's reliability */
} HumanMatrices;

/* Fails if no cell has anything to compare them with. */
Status human_matrices_parse(const char *const *paths, const char *const *texts,
                            const PerceptHumanOptions *options, const Ensemble *ensemble,
                            bool common_only, FILE *notes, HumanMatrices *matrices);
void human_matrices_clear(HumanMatrices *matrices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HumanMatrices, human_matrices_clear)

/* The first three are confusions, and the others distances. */
typedef enum {
  OF_NETWORK,
  OF_TEMPLATE,
  OF_UNTRAINED,
  OF_HIDDEN,
  OF_PIXELS,
  MODEL_MATRICES
} ModelMatrix;
/* What each one's columns begin with. */
extern const char *const MATRIX_STEMS[MODEL_MATRICES];

typedef struct {
  double *matrices[MODEL_MATRICES]; /* NULL where the cell has none */
  PairFit fits[MODEL_MATRICES];
  double spearman[MODEL_MATRICES], accuracy[MODEL_MATRICES];
  Interval given_pixels, beyond_template; /* of the networks' confusions */
  int runs;                               /* that have those */
} MatrixFit;

MatrixFit matrix_fit(const HumanMatrices *people, const Ensemble *ensemble, const Cell *cell);
void matrix_fit_clear(MatrixFit *fit);
