/* How often each letter occurs, and so its share of the training images. */
#pragma once

#include "model/assets.h"

Status frequencies_prepare(const Parameters *parameters, Assets *assets);
/* Each letter's share of all the alphabet's occurrences; NaN if the table lacks any letter. */
const double *frequencies_counted(const Parameters *parameters, const Assets *assets);
/* Under the study's `frequency`; they sum to 1. */
double *frequencies_training_shares(const Parameters *parameters, const Assets *assets,
                                    int letters);

/* The counted shares in a table ("french", "english" or a path) for a list of letters. */
Status frequencies_from_table(const char *name, const char *const *letters, double **shares);
