/* Tests saved models, through the same code as a study. Both functions are collective; only the
   first rank reads files and prints. */
#pragma once

#include "store/loaded_model.h"

Status loaded_model_decode(const LoadedModel *model, const PerceptDecodeOptions *options,
                           MPI_Comm comm, FILE *out);
/* Loads one at a time. Both lists end with NULL. */
Status saved_models_decode(const char *const *paths, const PerceptDecodeOptions *options,
                           const Model *const *models, MPI_Comm comm, FILE *out);
