/* The user's table of contrasts. Each row names an effect and a measure, and its other cells choose
   rows of `trials` or `steps` by the column of the same name:

       effect,measure,experiment,condition,position
       priming,rt,primes,unrelated vs related,
       recovery,log probability,onsets,,last */
#pragma once

#include "analysis/runs/columns.h"
#include "base/text.h"
#include "tables/table.h"

enum { SIDES = 2 };

/* One filled cell. Without "vs", both sides have the same value. */
typedef struct {
  int column; /* of the table of contrasts */
  char *values[SIDES];
} Restriction;

typedef struct {
  const char *effect, *measure; /* as written */
  int line;
  const Output *output, *ideal; /* the second is NULL if the measure has no twin */
  bool of_steps, logarithm, has_sides;
  GArray *restrictions;
} Contrast;

typedef struct {
  Table *table;
  GArray *contrasts;
} ContrastList;

Status contrast_list_read(const Results *results, const char *path, Encoding encoding,
                          ContrastList *list);
void contrast_list_clear(ContrastList *list);

static inline const Contrast *contrast_at(const ContrastList *list, guint index) {
  return &g_array_index(list->contrasts, Contrast, index);
}
