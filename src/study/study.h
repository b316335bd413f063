/* A study: a model, a number of runs, and one or more levels for each of the model's keys. */
#pragma once

#include "model/model.h"

enum { MAX_FACTORS = 24, MAX_LEVELS = 100000, MAX_CELLS = 1000000, MAX_RUNS = 10000000 };
/* The first key of every study, and what stands for a key in the factor `setting`. */
enum { RUNS_KEY = 0, SETTING_FACTOR = -1 };

typedef struct Settings Settings;

typedef struct PerceptStudy {
  const Model *model;
  int key_count;
  StudyKey *keys;
  int factor_count, setting_count;
  int factors[MAX_FACTORS + 1]; /* keys, slowest first */
  Settings *settings;           /* as they were asked for; NULL once they are resolved */
  GPtrArray *paths;             /* of the files that it was read from */
} Study;

/* `runs` and `seed`; ends with an empty entry. */
extern const Key COMMON_KEYS[];

Study *study_create(const Model *model);
/* Leaves out settings that are not resolved. */
Study *study_copy(const Study *study);
void study_destroy(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_destroy)

/* Where a setting was written, and the folder that its paths start from. The origin is NULL for one
   that overrides the study file. */
typedef struct {
  const char *origin, *folder;
} Source;

Status study_find_key(const Study *study, const char *name, int *key);
Status study_set(Study *study, const char *name, const char *text, Source source);
Status study_vary(Study *study, const char *name, const char *const *texts, Source source);
/* Whether a key is a factor, or in the settings. */
bool study_varies(const Study *study, int key);
static inline const Key *study_key(const Study *study, int key) { return study->keys[key].key; }
static inline int study_level_count(const Study *study, int key) {
  return (int)study->keys[key].levels->len;
}
static inline const Value *study_level(const Study *study, int key, int level) {
  return study->keys[key].levels->pdata[level];
}
/* Shares the list. */
void study_replace_levels(Study *study, int key, GPtrArray *levels);
/* Must follow each change to the factors. */
void study_find_strides(Study *study);
/* Whether any level of the space-separated keys counts. */
bool study_any_level(const Study *study, const char *names, bool (*counts)(const Value *));
/* Gives the keys that are not stated any default that others imply. */
Status study_imply_defaults(Study *study);
/* An empty list of values. */
GPtrArray *study_new_levels(void);
Status study_add_level(GPtrArray *levels, const Key *key, const char *text, Source source);

/* `models` ends with NULL. `name` is for messages. */
Status study_parse(const char *yaml, const char *name, const char *folder,
                   const Model *const *models, Study **study);
/* YAML with every key of a resolved study. */
char *study_format(const Study *study);
/* In every value, and in the order of factors and levels. */
bool study_equal(const Study *one, const Study *other);
/* Reads back what any release formatted. Keys that it did not have get their `earlier` value. */
Status study_restore(const char *yaml, const char *name, const Model *const *models, Study **study);
