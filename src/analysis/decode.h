/* Trying a saved model on new input. */
#pragma once

#include <stdio.h>

#include "model/model.h"

typedef struct {
  char **words, **phones, **sentences; /* lists from the command line, or NULL */
  const char *sequence_file, *sentence_file;
  const char *trace; /* may be NULL */
  bool states, segment, csv;
  int shown_words;         /* 0 for all */
  double noise, threshold; /* NaN keeps the model's thresholds */
} DecodeOptions;

/* Collective. `file` is open on the first rank. */
Status decode_sequences(Dataset *file, const Parameters *parameters, const DecodeOptions *options,
                        MPI_Comm comm, FILE *out);
Status decode_images(Dataset *file, const Parameters *parameters, char **paths, bool csv,
                     FILE *out);
