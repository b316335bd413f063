/* A model's values for each item, stored or derived, as numbers. */
#pragma once

#include "model/items.h"
#include "store/results.h"

/* The model with its trials as its items. */
Model model_of_trials(const Model *model);
/* Whether `name`, which may be NULL, is a result for each trial and not for each item. */
bool is_measure_of_trials(const Model *model, const char *name);
/* Fails, listing what there is, unless the results have `name` for each run and item. */
Status item_output_check(const Model *model, const Results *results, const char *name);
/* Adds the outputs that a record must hold to give `name`, which may be NULL. */
void item_output_need(const Model *model, const char *name, GPtrArray *needed);
/* A run's values; NULL if it has none, or if `name` is NULL. */
double *item_output_values(const Model *model, const Bundle *record, const char *name, int *count);

/* For each item, whether the model was trained on it, with the count of those; or NULL. */
bool *items_trained_on(const Model *model, const Bundle *record, int *marked);
/* Says so, unless there were none. */
void note_trained_on(int marked, FILE *notes);
