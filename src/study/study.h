/* A study: a model, a number of runs, and one or more levels for each of the model's keys. */
#pragma once

#include "model/model.h"

enum { MAX_FACTORS = 24, MAX_CELLS = 1000000, MAX_RUNS = 10000000 };

typedef struct PerceptStudy {
  const Model *model;
  int key_count;
  const Key *keys[MAX_KEYS];
  GPtrArray *levels[MAX_KEYS]; /* of Value */
  int factor_count;
  int factors[MAX_FACTORS]; /* keys, slowest first */
} Study;

/* `runs` and `seed`; ends with an empty entry. */
extern const Key COMMON_KEYS[];

Study *study_create(const Model *model);
void study_destroy(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_destroy)

/* Where a setting was written, and the folder that its paths start from. */
typedef struct {
  const char *origin, *folder;
} Source;

Status study_find_key(const Study *study, const char *name, int *key);
/* Divides "KEY=VALUE"; `*value` points into it. */
Status study_split_setting(const char *setting, char **name, const char **value);
Status study_set(Study *study, const char *name, const char *text, Source source);
Status study_vary(Study *study, const char *name, const char *const *texts, Source source);

/* `models` ends with NULL. `name` is for messages. */
Status study_parse(const char *yaml, const char *name, const char *folder,
                   const Model *const *models, Study **study);
/* YAML with every key, which study_parse reads back. */
char *study_format(const Study *study);
