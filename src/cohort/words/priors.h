/* How likely each word is before anything is heard. */
#pragma once

#include "cohort/words/vocabulary.h"

/* How often each of the lexicon's pronunciations is spoken, or NaN: the sum over its spellings. A
   spelling's count is divided evenly among its pronunciations, unless the lexicon counts them
   apart, as a corpus does, or a table that gives them different numbers. `by_spelling` says that
   the frequencies came from a ranking, which cannot. */
double *counts_of_pronunciations(const Lexicon *lexicon, bool by_spelling);
/* The log of each word's share of those counts. A word without one counts as half as frequent as
   the rarest, so all are alike if none has one. */
double *priors_from_frequencies(const Vocabulary *vocabulary);
/* Those times the weight, and again the logs of shares. NULL stands for equal ones. */
double *priors_weighted(const double *log_priors, int words, double weight);
