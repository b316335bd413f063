/* libpercept: run studies of letter perception and spoken-word recognition, and read their results.

   Calls that can fail return a PerceptStatus, and percept_error_message() then gives the reason.
   "Collective" calls are made by every rank of MPI_COMM_WORLD with the same arguments, and return
   the same status on all; only rank 0 touches files. A lone process needs no launcher. The library
   is not thread-safe. */
#ifndef PERCEPT_PERCEPT_H
#define PERCEPT_PERCEPT_H

#include <stdbool.h>
#include <stddef.h>

#include "percept/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PERCEPT_API __attribute__((visibility("default")))

PERCEPT_API const char *percept_version(void);
PERCEPT_API const char *percept_error_message(void);

/* Collective. Starts MPI unless the caller has, and chooses the kernels. */
PERCEPT_API PerceptStatus percept_start(void);
/* Collective. Ends whatever percept_start and the runs started. */
PERCEPT_API void percept_finish(void);

typedef struct PerceptStudy PerceptStudy;

/* Collective. Reads a YAML study; `*study` is NULL after a failure. */
PERCEPT_API PerceptStatus percept_study_open(const char *path, PerceptStudy **study);
/* Fixes a key, as `--set` does. Paths start from the working directory. */
PERCEPT_API PerceptStatus percept_study_set(PerceptStudy *study, const char *key,
                                            const char *value);
/* Makes a key a factor, as `--vary` does. `levels` ends with NULL. */
PERCEPT_API PerceptStatus percept_study_vary(PerceptStudy *study, const char *key,
                                             const char *const *levels);
/* Harmless on NULL; clears the pointer. */
PERCEPT_API void percept_study_destroy(PerceptStudy **study);

typedef struct {
  const char *output;
  const char *model_path;    /* where to save models, with {cell} and {run}; NULL for none */
  int shard, shards;         /* part `shard` of `shards`; 0 and 0 for the whole study */
  double max_seconds;        /* stop after this long; 0 for no limit */
  double checkpoint_seconds; /* how often a long run saves its finished work */
  bool overwrite;            /* discard what the output holds instead of resuming it */
  bool only_coordinate;      /* rank 0 does no single-rank runs itself */
  bool quiet;                /* no progress on standard error */
} PerceptRunOptions;

/* The defaults of `percept run`. */
PERCEPT_API PerceptRunOptions percept_run_options(const char *output);
/* Collective. Runs whatever the output lacks. */
PERCEPT_API PerceptStatus percept_run(const PerceptStudy *study, const PerceptRunOptions *options);
/* Makes percept_run save and return PERCEPT_STOPPED. Any one rank may call it from a signal
   handler; the library installs none. */
PERCEPT_API void percept_request_stop(void);

typedef struct PerceptResults PerceptResults;

/* Opens a result file, or a study that is still running; `*results` is NULL after a failure. */
PERCEPT_API PerceptStatus percept_results_open(const char *path, PerceptResults **results);
/* A numeric variable, in the order of its NetCDF dimensions, with NaN for missing values. The
   caller frees `*values` with free(). */
PERCEPT_API PerceptStatus percept_results_read(PerceptResults *results, const char *variable,
                                               double **values, size_t *count);
/* Harmless on NULL; clears the pointer. */
PERCEPT_API void percept_results_destroy(PerceptResults **results);

#ifdef __cplusplus
}
#endif

#endif
