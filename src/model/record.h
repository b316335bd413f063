/* A record is one run's results: a bundle with an array for each output that the run has. */
#pragma once

#include "model/model.h"

/* A text that the farm adds to each record: the version and commit that made it. */
#define RECORD_BUILD "run_build"
/* The first release, whose records did not say what made them. */
#define FIRST_BUILD "1.0.0"
static inline bool is_first_build(const char *build) {
  return !build[0] || g_str_has_prefix(build, FIRST_BUILD);
}

/* How many values the record has of an output. The record may be NULL. */
size_t record_count(const Bundle *record, const Output *output);
/* Fails unless every array is an output of the model, of the right length. On a ragged axis that is
   the same length for all. `labels` has the model's axes. */
Status record_check(const Model *model, const Bundle *labels, const Bundle *record);

/* Whether two outputs are columns of the same ragged rows. */
static inline bool outputs_share_rows(const Output *one, const Output *other) {
  return one->layout == RAGGED && other->layout == RAGGED &&
         g_str_equal(one->axes[0], other->axes[0]);
}
/* The record's rows on a ragged output's axis, whether it has that output or not. */
size_t record_rows(const Model *model, const Bundle *record, const Output *output);

size_t axis_length(const Bundle *labels, const char *axis);
/* Of an output that is not ragged. */
size_t output_values_per_run(const Bundle *labels, const Output *output);
