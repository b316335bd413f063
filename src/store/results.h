/* Reading a result file, or the journal of a study that is still running. */
#pragma once

#include "store/manifest.h"
#include "store/section.h"

typedef struct PerceptResults {
  char *path;
  Study *study;
  Bundle *manifest, *labels;
  Dataset *dataset;
  int *finished; /* for each job */
  int finished_count, detail_runs;
  bool from_journal;
} Results;

/* Reads the journal beside `path` if there is one, and otherwise the file. */
Status results_open(const char *path, const Model *const *models, Results **results);
Status results_open_file(const char *path, const Model *const *models, Results **results);
void results_destroy(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_destroy)

/* Fails, listing what there is, unless the file holds the output. */
Status results_find(const Results *results, const char *name, const Output **output);
/* A whole numeric output, in job order, with NaN for runs that are not in the file. */
Status results_numbers(Results *results, const char *name, double **values, size_t *count);

typedef Status (*RecordVisitor)(int job, const Bundle *record, void *context);
/* Rebuilds each finished run's record, in job order. `names` ends with NULL; NULL means all. */
Status results_each_record(Results *results, const char *const *names, RecordVisitor visit,
                           void *context);
