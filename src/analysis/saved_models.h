/* Tests saved models, through the same code as a study. */
#pragma once

#include "model/model.h"

typedef struct {
  const char *const *paths;    /* ends with NULL, as does the next */
  const char *const *settings; /* KEY=VALUE, for test keys; may be NULL */
  const char *trials;          /* a table or folder; may be NULL */
  /* An output, `trials` or `steps`. NULL leaves the work to the model's own `options`. */
  const char *variable;
  const Bundle *options; /* as in a Request */
  const char *trace;     /* may be NULL */
  const char *seed;      /* likewise */
  bool csv, overwrite;
} DecodeRequest;

/* Collective; only the first rank reads files and prints. `models` ends with NULL. */
Status saved_models_decode(const DecodeRequest *request, const Model *const *models, MPI_Comm comm,
                           FILE *out);
