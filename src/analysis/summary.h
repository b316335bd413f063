#pragma once

#include "store/results.h"

typedef struct {
  bool all; /* also every other output that has one value for each run */
  bool csv;
  FILE *notes; /* for what the model finds wrong with runs */
} SummaryOptions;

/* A row for each cell, with the means of the model's main outputs over its finished runs, and their
   95% intervals. */
Status summary_print(Results *results, SummaryOptions options, FILE *out);
