/* The user's table of trials. A model takes its stimuli from some columns; the others are carried
   along to the tables `trials` and `steps`. */
#pragma once

#include "model/assets.h"
#include "tables/frame_files.h"
#include "tables/table.h"

/* The ragged axes of those tables. The first output of each is a VALUE_INT whose column is "trial":
   the row of the user's table, from 1. Rows with any other number carry nothing along. */
#define TRIAL_AXIS "trial_row"
#define STEP_AXIS "step_row"

/* Integers that `read_trials` may add to the stimuli: columns that the model's own rows repeat,
   such as `item`, and that are therefore not carried along. */
#define REPEATED_COLUMNS "repeated_columns"

typedef struct {
  const Table *table; /* has a header and rows. A folder becomes the columns `item` and `image`. */
  const char *folder; /* what paths in its cells start from */
  const char *label;  /* of the table, to put before the labels of the files that it names */
} Trials;

/* What the path in a cell starts from; g_free it. */
static inline char *trials_folder(const Trials *trials, const char *cell) {
  return folder_of_cell(trials->table->path, trials->folder, cell);
}
