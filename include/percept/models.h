/* The kinds of model, and saved networks of them. */
#ifndef PERCEPT_MODELS_H
#define PERCEPT_MODELS_H

#include <stdint.h>

#include "percept/results.h"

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

/* A file that is in memory. An option or a table that has its name reads this, and not the disk. */
typedef struct {
  const char *name;
  const void *data;
  size_t bytes;
} PerceptFile;

/* Is handed arrays one at a time. Their values are floats or, if `is_text`, pointers to texts, and
   last only for the call. */
typedef struct {
  void (*take)(const PerceptVariable *array, const void *values, void *context);
  void *context;
} PerceptReceiver;

/* Each of these may be NULL or 0. */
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
  /* Any other number than 0 draws other noise from the same seed, but leaves a lesion as it is. */
  uint64_t repeat;
  /* These two need the library to have been started on one rank. */
  const PerceptFile *files;           /* ends with an empty entry */
  const PerceptReceiver *activations; /* of every layer, on each of the trials */
} PerceptDecodeOptions;

/* A letter or a word, in the terms of the columns `shown_...` of a study's trials. */
typedef struct {
  const char *text;
  const char *font; /* NULL for the first face of training */
  double size;      /* as a share of the usual */
  double angle;     /* in degrees anticlockwise */
  int right, down;  /* in pixels */
} PerceptDrawing;

typedef struct PerceptModel PerceptModel;

/* Collective. Loads a network that a study saved; `*model` is NULL after a failure. */
PERCEPT_API PerceptStatus percept_model_open(const char *path, PerceptModel **model);
/* Collective. Presents it with something, and prints what it does. */
PERCEPT_API PerceptStatus percept_model_present(PerceptModel *model,
                                                const PerceptDecodeOptions *options, FILE *out);
/* The texts `study`, which is YAML, and `key`, and the labels of the network's outputs. */
PERCEPT_API void percept_model_describe(const PerceptModel *model, const PerceptReceiver *receiver);
/* The array `image`, drawn as the network's training images were. */
PERCEPT_API PerceptStatus percept_model_draw(PerceptModel *model, const PerceptDrawing *drawing,
                                             const PerceptReceiver *receiver);
/* Collective. Harmless on NULL; clears the pointer. */
PERCEPT_API void percept_model_destroy(PerceptModel **model);

/* Collective. The same for each of many files in turn, as one table. */
PERCEPT_API PerceptStatus percept_decode(const char *const *paths,
                                         const PerceptDecodeOptions *options, FILE *out);

#ifdef __cplusplus
}
#endif
#endif
