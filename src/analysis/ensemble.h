/* Runs by items of reaction times, in cells, from result files or from other simulators' tables. */
#pragma once

#include "base/sheet.h"
#include "store/results.h"

typedef struct {
  GStrv levels;        /* one for each factor */
  GArray *times;       /* of double: runs x items */
  GArray *run_numbers; /* of int; runs of two cells with one number may share random draws */
  GStrv forms;         /* how each item was drawn, or NULL */
  /* NULL where the source lacks them. */
  double *frequencies, *hidden_distances, *pixel_distances;
} Cell;

typedef struct {
  GPtrArray *factors, *items; /* of text; `items` ends with NULL */
  GPtrArray *cells;
  GHashTable *cell_of; /* joined levels -> Cell */
} Ensemble;

Ensemble *ensemble_create(void);
void ensemble_destroy(Ensemble *ensemble);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ensemble, ensemble_destroy)

/* Keys that differ between the files become factors, except the seed: its runs are pooled. */
Status ensemble_read_results(Ensemble *ensemble, const GPtrArray *results, bool with_distances);
/* Tables with the columns run, letter (or item) and rt. `by` names the factors; if it is NULL, they
   are the columns that group whole runs. */
Status ensemble_read_tables(Ensemble *ensemble, const char *const *paths, const char *by);

/* Finds or adds the cell. */
Cell *ensemble_cell(Ensemble *ensemble, const char *const *levels);

static inline int item_count(const Ensemble *ensemble) { return (int)ensemble->items->len - 1; }
static inline const char *const *item_labels(const Ensemble *ensemble) {
  return (const char *const *)ensemble->items->pdata;
}
static inline int cell_count(const Ensemble *ensemble) { return (int)ensemble->cells->len; }
static inline Cell *cell_at(const Ensemble *ensemble, int cell) {
  return ensemble->cells->pdata[cell];
}
static inline int cell_runs(const Cell *cell) { return (int)cell->run_numbers->len; }
static inline double *cell_times(const Cell *cell) { return (double *)cell->times->data; }
/* A column for each factor, with `suffix` after its name. */
void cell_add_columns(const Ensemble *ensemble, const Cell *cell, const char *suffix, Sheet *sheet);
