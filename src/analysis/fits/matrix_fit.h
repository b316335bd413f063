/* Compares a cell's confusions and distances with people's. */
#pragma once

#include "analysis/runs/ensemble.h"
#include "percept/results.h"
#include "stats/pair_fit.h"

/* What is compared. Each is a matrix of items x items, with NaN in the cells that do not count. */
typedef enum {
  /* Symmetric, off the diagonal. For confusions it is minus the mean share of the two orders. */
  DISSIMILARITIES,
  ASYMMETRIES, /* of confusions: P(b for a) - P(a for b) */
  ACCURACIES,  /* of confusions: the diagonal */
  ASPECTS
} Aspect;

/* The r of each human matrix with the mean of the others. */
typedef struct {
  double mean, least, most;
} HumanAgreement;

/* One human matrix, or several as one. */
typedef struct {
  int count;
  bool are_confusions;
  double *means[ASPECTS];
  HumanAgreement agreement[ASPECTS];
  double accuracy;
  double ceiling; /* the square root of the reliability of the mean dissimilarities */
} HumanMatrices;

/* Fails if no cell has anything to compare them with. */
Status human_matrices_parse(const char *const *paths, const char *const *texts,
                            const PerceptHumanOptions *options, const Ensemble *ensemble,
                            bool common_only, FILE *notes, HumanMatrices *matrices);
void human_matrices_clear(HumanMatrices *matrices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HumanMatrices, human_matrices_clear)

/* The first four are confusions, and the others distances. */
typedef enum {
  OF_NETWORK,
  OF_TEMPLATE,
  OF_NAIVE_TEMPLATE,
  OF_UNTRAINED,
  OF_HIDDEN,
  OF_PIXELS,
  MODEL_MATRICES
} ModelMatrix;
/* What each one's columns begin with. */
extern const char *const MATRIX_STEMS[MODEL_MATRICES];

typedef struct {
  double *matrices[MODEL_MATRICES]; /* dissimilarities; NULL where the cell has none */
  int runs[MODEL_MATRICES];         /* that have each */
  double spearman[MODEL_MATRICES], accuracy[MODEL_MATRICES];
  PairFit fits[ASPECTS][MODEL_MATRICES];
  PairFit network_against[ASPECTS][MODEL_MATRICES]; /* with a template matcher as the rival */
  Interval template_given_network;
} MatrixFit;

MatrixFit matrix_fit(const HumanMatrices *people, const Ensemble *ensemble, const Cell *cell);
void matrix_fit_clear(MatrixFit *fit);
