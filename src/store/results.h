/* Reading a result file, or the journal of a study that is still running. */
#pragma once

#include "base/text_index.h"
#include "store/manifest.h"
#include "store/section.h"

typedef struct PerceptResults {
  char *path;
  Study *study;
  Bundle *manifest, *labels;
  int revision;       /* of the model; runs of two revisions are never pooled */
  Dataset *dataset;   /* NULL after results_open_journal */
  Journal *journal;   /* if they are read from one */
  TextIndex *fetched; /* the outputs whose rows the dataset has taken from it */
  int *finished;      /* for each job */
  int finished_count, detail_runs;
  GArray *outputs;  /* those that the dataset has, of stored_outputs */
  GPtrArray *loans; /* memory lent to callers of the library, and freed with the results */
  GStrv builds;
  char *unread_journal; /* a journal beside the file that holds other runs, or NULL */
} Results;

/* Reads the file, unless the journal beside it carries on from it or is replacing it. */
Status results_open(const char *path, const Model *const *models, Results **results);
Status results_open_file(const char *path, const Model *const *models, Results **results);
/* Gives only `finished` and records. Leaves `*results` NULL if there is no journal with anything
 * intact. */
Status results_open_journal(const char *path, const Model *const *models, Results **results);
void results_destroy(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_destroy)

/* Whether `whole` is of the same study as `part` or a larger one, and has all of its runs. */
bool results_cover(const Results *whole, const Results *part);
/* Whether a journal was started with --overwrite in order to replace the very file at `path`. */
Status results_replace(const Results *journal, const char *path, bool *replaces);

/* Fails, listing what there is, unless the file holds the output. */
Status results_find(const Results *results, const char *name, const Output **output);
/* A whole numeric output, in job order, with NaN for what is not in the file. */
Status results_numbers(Results *results, const char *name, double **values, size_t *count);

/* Here and below, `names` ends with NULL, and NULL means all. */
/* Whether an output of the runs is among those named, and in the dataset. */
bool results_have_named(const Results *results, const Output *output, const char *const *names);
/* Comes before any read of ragged outputs from the dataset. */
Status results_fetch_rows(Results *results, const char *const *names);

typedef Status (*RecordVisitor)(int job, const Bundle *record, void *context);
/* Rebuilds each finished run's record, in job order, with the outputs so named. */
Status results_each_record(Results *results, const char *const *names, RecordVisitor visit,
                           void *context);
/* One finished run's record. A visitor may call it. */
Status results_record(Results *results, int job, const char *const *names, Bundle **record);

/* The variables and global attributes that a user has added to the file in another program, for a
   message; NULL if there are none. */
Status results_additions(const Results *file, char **names);
/* A line for each cell whose runs the model has a concern about; "" if there is none. */
Status results_concerns(Results *results, char **lines);
