/* Records as tidy rows: one variable, or the table `trials`, `steps` or `scores`. */
#pragma once

#include "model/carried.h"
#include "store/results.h"
#include "tables/sheet.h"

typedef struct Tidy Tidy;

/* The ragged axis of the table that `name` stands for, or NULL if it names no table. */
const char *tidy_table_axis(const char *name);
/* Fails unless the results have that table. */
Status tidy_check_table(const Results *results, const char *name);
/* The names of the user's columns, in all tables of trials. */
GPtrArray *tidy_given_columns(const Bundle *tables);
/* What they are called beside the table on `axis` and the columns in `taken`. One with the name of
   one of ours, such as people's `rt`, becomes `rt_given`, but never takes the name of another. */
GPtrArray *tidy_printed_names(const Model *model, const char *axis, GPtrArray *given,
                              GPtrArray *taken);
/* Where one of them is in a table, or -1. */
int tidy_given_place(const Carried *table, const char *name);

/* `name` is a table, or an output that is not PER_CELL. `labels` has the model's axes, and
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
