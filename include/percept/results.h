/* Reading and analysing results. Nothing here needs percept_start, unless it says so. */
#ifndef PERCEPT_RESULTS_H
#define PERCEPT_RESULTS_H

#include "percept/library.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PerceptResults PerceptResults;

/* Opens a result file, or a study that is still running; `*results` is NULL after a failure. */
PERCEPT_API PerceptStatus percept_results_open(const char *path, PerceptResults **results);
/* A numeric variable, in the order of its NetCDF dimensions, with NaN for missing values. The
   caller frees `*values` with free(). */
PERCEPT_API PerceptStatus percept_results_read(PerceptResults *results, const char *variable,
                                               double **values, size_t *count);
/* Harmless on NULL; clears the pointer. */
PERCEPT_API void percept_results_destroy(PerceptResults **results);

enum { PERCEPT_MOST_DIMENSIONS = 32 };

typedef struct {
  const char *name, *units, *meaning; /* `units` may be NULL */
  bool is_text;
  int dimension_count;
  const char *dimensions[PERCEPT_MOST_DIMENSIONS]; /* slowest first */
  size_t lengths[PERCEPT_MOST_DIMENSIONS];
} PerceptVariable;

/* What these three give lasts as long as the results. */

PERCEPT_API PerceptStatus percept_results_variables(PerceptResults *results,
                                                    const PerceptVariable **variables,
                                                    size_t *count);
/* The label of each place along a dimension, or of each setting for a key of the settings. The rows
   of a ragged dimension have none. */
PERCEPT_API PerceptStatus percept_results_labels(PerceptResults *results, const char *dimension,
                                                 const char *const **labels, size_t *count);
PERCEPT_API PerceptStatus percept_results_read_text(PerceptResults *results, const char *variable,
                                                    const char *const **texts, size_t *count);

/* The commands of the same names. */
PERCEPT_API PerceptStatus percept_summary(PerceptResults *results, bool all, bool csv, FILE *out);
/* `summary --steps`; `by` may be NULL. */
PERCEPT_API PerceptStatus percept_summary_of_steps(PerceptResults *results, const char *by,
                                                   bool csv, FILE *out);
/* `summary --by`. */
PERCEPT_API PerceptStatus percept_summary_of_trials(PerceptResults *results, const char *by,
                                                    bool csv, FILE *out);
/* `summary --contrasts`. `encoding` is that table's, or NULL for UTF-8. */
PERCEPT_API PerceptStatus percept_summary_of_contrasts(PerceptResults *results, const char *table,
                                                       const char *encoding, bool csv, FILE *out);
PERCEPT_API PerceptStatus percept_export(PerceptResults *results, const char *variable, FILE *out);

/* For a table of fixations. The first three name its columns. */
typedef struct {
  const char *role, *share, *total;
  const char *unit, *onset, *window, *bin;
} PerceptFixationOptions;

/* People's data. Columns that are NULL are recognised by their names. */
typedef struct {
  const char *path, *encoding;
  const char *item, *time, *delayed, *participant, *accuracy;
  const char *nonpositive; /* "drop" or "keep" times of 0 and below; NULL if the table must tell */
  char **filters;          /* COLUMN=VALUE, which rows must match; may be NULL */
  char **matrices;         /* files of confusions or similarities; may be NULL */
  const char *matrix_kind, *matrix_stimuli;
  const char *kind; /* "times", "fixations" or "responses"; NULL if the columns tell */
  const char *timeout, *trial, *response, *count;
  char **groups, **covariates, **roles; /* each use of its option; may be NULL */
  PerceptFixationOptions fixations;
} PerceptHumanOptions;

/* Each text is that of the option of the same name, or NULL. */
typedef struct {
  const char *measure, *transform, *by, *runs_encoding, *frequency_table, *table, *matrix;
  PerceptHumanOptions human;
  int folds; /* 0 for no cross-validation */
  bool common_only, csv, overwrite;
  char **cells; /* each use of --cell; may be NULL */
} PerceptCorrelateOptions;

/* Collective once the library is started, as it must be for a matrix. */
PERCEPT_API PerceptStatus percept_correlate(const char *const *paths,
                                            const PerceptCorrelateOptions *options, FILE *out);

#ifdef __cplusplus
}
#endif
#endif
