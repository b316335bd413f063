/* Which rows of a run's `trials` or `steps` belong to each side of a contrast. Values match if they
   are the same number, or the same text but for case. */
#pragma once

#include "analysis/tables/contrast_list.h"

typedef struct ContrastRows ContrastRows;

/* Serves those contrasts of the list that are of steps, or those that are not. */
Status contrast_rows_create(const Results *results, const ContrastList *list, bool of_steps,
                            ContrastRows **rows);
void contrast_rows_destroy(ContrastRows *rows);

/* Adds the outputs that a record must hold. */
void contrast_rows_need(const ContrastRows *rows, GPtrArray *names);
void contrast_rows_start_cell(ContrastRows *rows, int cell);
void contrast_rows_read(ContrastRows *rows, const Bundle *record);
/* The numbers (size_t) of that record's rows on one side. */
GArray *contrast_rows_choose(const ContrastRows *rows, const Contrast *contrast, int side);
