/* Describing, planning and running studies. */
#ifndef PERCEPT_STUDY_H
#define PERCEPT_STUDY_H

#include "percept/library.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PerceptStudy PerceptStudy;

/* Collective. Reads a YAML study; `*study` is NULL after a failure. */
PERCEPT_API PerceptStatus percept_study_open(const char *path, PerceptStudy **study);
/* The same from text, on any one rank or all. Paths start from `folder`, or with NULL from the
   working directory. */
PERCEPT_API PerceptStatus percept_study_parse(const char *yaml, const char *folder,
                                              PerceptStudy **study);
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
  const char *model_path;    /* where to save models, with {cell}, {run} or {KEY}; NULL for none */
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

/* Joins the parts of a sharded study, on one rank. */
PERCEPT_API PerceptStatus percept_merge(const char *const *parts, const char *output,
                                        bool overwrite);

typedef struct {
  int ranks;          /* 0 for those of the library */
  int ranks_per_node; /* the most that share a node; 0 for all */
  int shards;         /* 0 or 1 for the whole study */
  bool only_request;  /* print only the options for sbatch, and fail if there are far too many ranks
                       */
} PerceptPlanOptions;

/* Collective. Checks the study and prints what it will cost. */
PERCEPT_API PerceptStatus percept_plan(const PerceptStudy *study, const PerceptPlanOptions *options,
                                       FILE *out);

#ifdef __cplusplus
}
#endif
#endif
