/* The chance that each phone is heard as each other: phones x phones, the spoken one slowest.

       P(heard | spoken) is proportional to exp(-sharpness x features in which they differ)

   with the sharpness at which the share `rate` of the words' phones are misheard. Without features,
   all phones differ alike. Rows of `train_confusions` replace these. */
#pragma once

#include "cohort/input/features.h"
#include "cohort/words/vocabulary.h"
#include "model/model.h"

double *mishearing_of_run(const Run *run, const Vocabulary *vocabulary, const Features *features,
                          double rate);

/* As the running totals of confusions.h. */
double *mishearing_totals(const double *chances, int phones);
/* A copy of the chances of training, replaced by those of a test's running totals if `given`. */
double *mishearing_in_test(const double *trained, const double *given, int phones);
