/* A trained cohort model in a file. Its weights pass through the first rank a block at a time, so
   no rank holds them all, and only that rank needs the file. */
#pragma once

#include "cohort/simulation.h"

/* Collective. */
void model_save(const Simulation *simulation);

typedef struct {
  Bundle *texts; /* holds the vocabulary's strings */
  Vocabulary *vocabulary;
  Field *field;
  OutputLayer *layer;
} SavedModel;

/* Collective. `file` is open on the first rank, and `parameters` are those stored in it. */
Status model_load(Dataset *file, const Parameters *parameters, MPI_Comm comm, SavedModel *model);
void saved_model_clear(SavedModel *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SavedModel, saved_model_clear)
