/* A model file, and what it says of itself. */
#pragma once

#include "store/manifest.h"

typedef struct {
  char *path;
  Dataset *file; /* NULL on the ranks that it was shared with */
  Study *study;  /* of its one cell */
  int run, revision;
  Bundle *attributes; /* its study, run, revision and input_checksums, as texts */
} SavedModel;

/* Starts the file of one job of a study. The model adds its blocks, and the caller publishes it. */
Status saved_model_create(const char *path, const Study *study, const Bundle *manifest, int job,
                          Dataset **file);

Status saved_model_open(const char *path, const Model *const *models, SavedModel **saved);
/* Collective: gives the other ranks all that the first has but the file. */
Status saved_model_share(const Model *const *models, MPI_Comm comm, SavedModel **saved);
void saved_model_destroy(SavedModel *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SavedModel, saved_model_destroy)
