/* What every analysis starts from: labelled values by run and item, in cells. */
#pragma once

#include "base/text_index.h"
#include "model/items.h"
#include "stats/run_values.h"
#include "tables/sheet.h"

/* The factor that stands for several keys, which a design varies together. */
#define SETTING_COLUMN "setting"

typedef enum { TRANSFORM_NONE, TRANSFORM_LOG, TRANSFORM_RANK } Transform;

/* Runs of two cells with the same `id` may share random draws. */
typedef struct {
  int id, number;
} RunName;

typedef struct {
  GStrv levels; /* one for each factor */
  GArray *runs; /* of RunName */
  RunValues *values;
  RunValues *beyond_control; /* their residuals on the control, in the runs that have one */
  GArray *showings;          /* of int: the runs that were tested on each item */
  GPtrArray *names;          /* for each item, what people call it in this cell: a GStrv or NULL */
  GHashTable *tallies;       /* the other outputs that are wanted, by name */
  GPtrArray *kept; /* of GBytes: whatever else an analysis keeps of the runs, in their order */
} Cell;

typedef struct {
  const Items *items;
  const char *measure; /* NULL until the source has settled it, unless the user chose */
  Transform transform;
  GPtrArray *factors, *labels; /* of text; `labels` ends with NULL */
  TextIndex *item_of;
  GPtrArray *cells;
} Ensemble;

Ensemble *ensemble_create(const char *measure, Transform transform);
void ensemble_destroy(Ensemble *ensemble);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ensemble, ensemble_destroy)

/* Finds or adds the item. */
int ensemble_item(Ensemble *ensemble, const char *label);

static inline int item_count(const Ensemble *ensemble) { return (int)ensemble->labels->len - 1; }
static inline const char *const *item_labels(const Ensemble *ensemble) {
  return (const char *const *)ensemble->labels->pdata;
}
static inline const char *item_noun(const Ensemble *ensemble) {
  return items_noun(ensemble->items);
}
static inline int cell_count(const Ensemble *ensemble) { return (int)ensemble->cells->len; }
static inline Cell *cell_at(const Ensemble *ensemble, int cell) {
  return ensemble->cells->pdata[cell];
}
static inline int cell_runs(const Cell *cell) { return (int)cell->runs->len; }
static inline RunName cell_run_name(const Cell *cell, int run) {
  return g_array_index(cell->runs, RunName, run);
}

Cell *cell_create(void);
void cell_destroy(Cell *cell);
/* Transforms and adds a run, whose values may be NaN. `control` may be NULL. */
Status cell_add_run(const Ensemble *ensemble, Cell *cell, RunName name, RunEntries run,
                    const double *control);
/* Adds a run's values of another output, at `places` that number items or pairs. */
void cell_tally(Cell *cell, const char *output, RunEntries places);
/* Takes the names, unless the item has some. */
void cell_name_item(Cell *cell, int item, GStrv names);
/* Adds all that `part` holds. */
void cell_absorb(Cell *cell, const Cell *part);

/* The mean over runs at each place; NULL if `output` is NULL or no run has it. `runs`, which may be
   NULL, gets the number of values behind each mean. */
double *cell_means(const Cell *cell, const char *output, size_t places, double *runs);
/* NULL if the cell knows the item only by its label. */
const char *const *cell_item_names(const Cell *cell, int item);
/* The first of those names, or else the label. */
const char *cell_item_form(const Ensemble *ensemble, const Cell *cell, int item);
/* Says so if some cell shows its items in another case than `people_case`, which may be NULL. */
void note_other_case(const char *path, const char *people_case, const Ensemble *ensemble,
                     FILE *notes);
/* The runs that could have had a value for the item. */
int cell_showings(const Ensemble *ensemble, const Cell *cell, int item);
/* Adds the levels to a row, as its labels. With a NULL cell they are empty. */
void cell_add_columns(const Ensemble *ensemble, const Cell *cell, const char *suffix, Sheet *sheet);
