/* Where outputs lie in a result file. A section is consecutive jobs that form one NetCDF block:
   some runs of a cell, or whole cells along the last factor. */
#pragma once

#include "model/record.h"
#include "study/design.h"

typedef struct {
  int first, count; /* jobs */
} Section;

/* The longest section from job `first` with at most `most` jobs. */
Section section_at(const Study *study, int first, int most);
/* How many jobs to handle at once, given the size of the largest record. */
int section_jobs(size_t record_bytes);

/* The section's part of an output that is not ragged. `runs` is the length of its run dimension,
   and `labels` has the model's axes. */
Block section_block(const Study *study, const Bundle *labels, const Output *output, int runs,
                    Section section);
/* Some rows of a ragged output. */
Block output_rows(const Output *output, Extent rows);
Bundle *study_axis_labels(const Study *study);

/* Whether a run is in the file; in parts and unfinished studies, some are not. */
extern const Output FINISHED;
/* Which line of the attribute `builds` made the run. */
extern const Output RUN_BUILD;
/* Each run's number of rows, and first row, on a ragged axis. */
Output ragged_count(const char *axis);
Output ragged_start(const char *axis);
/* Whether this is the first output of a ragged axis. */
bool leads_ragged_axis(const Model *model, const Output *output);
/* The model's outputs, then the variables above. */
GArray *stored_outputs(const Model *model);
