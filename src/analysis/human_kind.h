/* What --human holds, and which options go with each kind of data. */
#pragma once

#include "analysis/people/people_table.h"
#include "base/text.h"
#include "model/model.h"

typedef enum { TIMES, FIXATIONS, RESPONSES, MATRIX, NOTHING } HumanKind;

/* The options settle it, or else the table's columns. `model` is NULL for a CSV of runs. */
HumanKind human_kind_of(const PerceptCorrelateOptions *options, const Model *model,
                        const Table *table);
/* An option that would do nothing is refused, or its user would think that it had been applied. */
Status human_kind_check(HumanKind kind, const PerceptCorrelateOptions *options, const Model *model);

/* The first option that asks for one value for each run and item, or NULL. */
const char *option_for_items(const PerceptCorrelateOptions *options);

static inline bool table_is(const PerceptCorrelateOptions *options, const char *names) {
  return options->table && text_listed(names, options->table);
}
