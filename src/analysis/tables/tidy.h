/* Records as tidy rows: one variable, or the table `trials` or `steps`. */
#pragma once

#include "model/model.h"
#include "tables/sheet.h"

typedef struct Tidy Tidy;

/* The ragged axis of the table that `name` stands for, or NULL if it names no table. */
const char *tidy_table_axis(const char *name);
/* `name` is such a table, or an output that is not PER_CELL. `labels` has the model's axes, and
   `tables` the user's trials. They and the sheet must outlive the result. */
Tidy *tidy_create(const Model *model, const char *name, const Bundle *labels, const Bundle *tables,
                  Sheet *sheet);
void tidy_destroy(Tidy *tidy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tidy, tidy_destroy)

/* The outputs that the rows are made of; ends with NULL. */
const char *const *tidy_outputs(const Tidy *tidy);
/* Adds a record's rows, and returns how many. Each begins with the `leading` columns, which are
   names and texts in turn, and the run. `parameters` are those of the record's cell. */
size_t tidy_add(Tidy *tidy, const GPtrArray *leading, int run, const Parameters *parameters,
                const Bundle *record);
