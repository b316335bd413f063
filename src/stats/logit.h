/* The conditional logit (McFadden 1974). In a choice among options j,

       utility of j      = sum over terms k of w_k x_kj
       probability of j  = exp(utility of j) / the sum of that over the options
       w_k               = b_k + sum over covariates c of b_kc z_c

   An answer may stand for several options, whose probabilities it then adds. The b maximise the
   likelihood under a weak normal prior, which keeps them finite where a term is never wrong: a
   standard deviation of a term moves the utility by 0, give or take 10. */
#pragma once

#include "base/error.h"

enum { LOGIT_FOLDS = 5, MOST_TERMS = 48 };

typedef struct {
  const int *options;
  int option_count;
  double count; /* of the people who gave it */
} Answer;

/* A row has a value for each of `width` options, and is aligned. */
typedef struct {
  const float *const *terms; /* a row for each */
  const float *barred;       /* a row that is 0 for the options that are on offer */
  const double *covariates;  /* standardised */
  int fold;
  int first_answer, answer_count;
} Choice;

typedef struct {
  int width; /* a multiple of LANES */
  int term_count, covariate_count, choice_count, answer_count;
  const Choice *choices;
  const Answer *answers;
} ChoiceData;

/* The variance of each term among the options of a choice, averaged over the answers. It is 0 for a
   term that tells no options apart. */
void logit_variances(const ChoiceData *data, double variances[MOST_TERMS]);

/* The terms of one model. */
typedef struct {
  int count;
  int terms[MOST_TERMS];
  bool scaled[MOST_TERMS];      /* by the covariates */
  double variances[MOST_TERMS]; /* above 0 */
} LogitTerms;

/* A value for each answer, under weights that were fitted to the other folds. */
typedef struct {
  double *bits;
  double *top_1, *top_10; /* whether its likeliest option ranks so high; ties are shared */
  double *fitted_bits;    /* under weights that were fitted to all folds */
} LogitFit;

LogitFit logit_fit(const ChoiceData *data, const LogitTerms *terms);
void logit_fit_clear(LogitFit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogitFit, logit_fit_clear)
