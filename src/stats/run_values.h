/* Values by run and item. Only those that are there take room, so runs may share few items. */
#pragma once

#include "stats/correlation.h"
#include "stats/vector/pair_sums.h"

typedef struct {
  int item_count; /* above every item's number */
  GArray *starts, *items, *values;
} RunValues;

RunValues *run_values_create(void);
/* From runs x items, with NaN for what is missing. */
RunValues *run_values_from_dense(const double *values, int runs, int items);
void run_values_destroy(RunValues *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunValues, run_values_destroy)

/* One run: distinct items in any order, each with its value. */
typedef struct {
  int count;
  const int *items;
  const double *values;
} RunEntries;

static inline int run_count(const RunValues *self) { return (int)self->starts->len - 1; }
static inline SparseRuns sparse_runs(const RunValues *self) {
  return (SparseRuns){(const size_t *)self->starts->data, (const int *)self->items->data,
                      (const double *)self->values->data};
}
static inline RunEntries run_entries(const RunValues *self, int run) {
  const SparseRuns runs = sparse_runs(self);
  const size_t first = runs.starts[run];
  return (RunEntries){(int)(runs.starts[run + 1] - first), runs.items + first, runs.values + first};
}

/* Values that are not finite count as missing. NULL items stand for 0, 1, 2... */
void run_values_add(RunValues *values, RunEntries run);
void run_values_append(RunValues *values, const RunValues *more);
/* A copy with only the items that are marked. */
RunValues *run_values_of_items(const RunValues *values, const bool *kept);
/* Over the runs, for each of `items` items. */
Spread *run_values_spreads(const RunValues *values, int items);
