/* How likely each word is before anything is heard. */
#pragma once

#include "cohort/words/vocabulary.h"

/* The log of each word's share of the frequencies. A word without one counts as half as frequent as
   the rarest, so all are alike if none has one. */
double *priors_from_frequencies(const Vocabulary *vocabulary);
/* Those times the weight, and again the logs of shares. NULL stands for equal ones. */
double *priors_weighted(const double *log_priors, int words, double weight);
