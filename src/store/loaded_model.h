/* A saved network in memory, divided among the ranks as its model likes. */
#pragma once

#include "model/experiment.h"
#include "store/saved_model.h"

typedef struct PerceptModel {
  SavedModel *saved;
  Trained trained;
  Assets *lasting; /* as in a Run */
} LoadedModel;

/* Both are collective. */
Status loaded_model_open(const char *path, const Model *const *models, MPI_Comm comm,
                         LoadedModel **model);
void loaded_model_destroy(LoadedModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoadedModel, loaded_model_destroy)
