/* The kinds of model, and saved networks of them. */
#ifndef PERCEPT_MODELS_H
#define PERCEPT_MODELS_H

#include "percept/library.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An option of `percept decode` that belongs to one kind. */
typedef struct {
  const char *name;
  const char *value; /* as shown in the help; NULL for a flag */
  const char *help;
} PerceptModelOption;

/* The name of each kind in turn, from 0, and then NULL. */
PERCEPT_API const char *percept_kind_name(int index);
/* Ends with an empty entry. */
PERCEPT_API const PerceptModelOption *percept_kind_options(int index);
/* Its keys and variables. */
PERCEPT_API PerceptStatus percept_kind_describe(const char *name, bool markdown, FILE *out);
/* A commented study, which the caller frees with free(). */
PERCEPT_API PerceptStatus percept_kind_example(const char *name, char **yaml);

/* Each of these may be NULL. */
typedef struct {
  const char *trials;   /* a table of stimuli, or a folder of images */
  const char *variable; /* what to print: "trials" if there are any, "steps", or a result of the
                           model's own test */
  const char *const *settings; /* KEY=VALUE, for test keys */
  const char *const *options;  /* in place of `trials` and `variable`: NAME=VALUE, or NAME, for the
                                  kind's own options */
  const char *trace;           /* a file for what those give */
  const char *seed;            /* for the random draws of the test */
  bool csv, overwrite;
} PerceptDecodeOptions;

typedef struct PerceptModel PerceptModel;

/* Collective. Loads a network that a study saved; `*model` is NULL after a failure. */
PERCEPT_API PerceptStatus percept_model_open(const char *path, PerceptModel **model);
/* Collective. Presents it with something, and prints what it does. */
PERCEPT_API PerceptStatus percept_model_present(PerceptModel *model,
                                                const PerceptDecodeOptions *options, FILE *out);
/* Collective. Harmless on NULL; clears the pointer. */
PERCEPT_API void percept_model_destroy(PerceptModel **model);

/* Collective. The same for each of many files in turn, as one table. */
PERCEPT_API PerceptStatus percept_decode(const char *const *paths,
                                         const PerceptDecodeOptions *options, FILE *out);

#ifdef __cplusplus
}
#endif
#endif
