#include "stats/run_values.h"

enum { FIRST_ROOM = 4 };

RunValues *run_values_create(void) {
  RunValues *self = g_new(RunValues, 1);
  *self = (RunValues){.starts = g_array_new(FALSE, TRUE, sizeof(size_t)),
                      .items = g_array_sized_new(FALSE, FALSE, sizeof(int), FIRST_ROOM),
                      .values = g_array_sized_new(FALSE, FALSE, sizeof(double), FIRST_ROOM)};
  g_array_set_size(self->starts, 1);
  return self;
}

RunValues *run_values_from_dense(const double *values, int runs, int items) {
  RunValues *self = run_values_create();
  for (size_t run = 0; run < (size_t)runs; run++)
    run_values_add(self, (RunEntries){items, NULL, values + run * items});
  return self;
}

void run_values_destroy(RunValues *self) {
  if (!self) return;
  g_array_unref(self->starts);
  g_array_unref(self->items);
  g_array_unref(self->values);
  g_free(self);
}

static void add_marked(RunValues *self, RunEntries run, const bool *kept) {
  size_t end = self->items->len;
  int *items = (int *)g_array_set_size(self->items, end + run.count)->data;
  double *values = (double *)g_array_set_size(self->values, end + run.count)->data;
  int item_count = self->item_count;
  for (int i = 0; i < run.count; i++) {
    const int item = run.items ? run.items[i] : i;
    items[end] = item;
    values[end] = run.values[i];
    end += isfinite(run.values[i]) && (!kept || kept[item]);
    item_count = MAX(item_count, item + 1);
  }
  self->item_count = item_count;
  g_array_set_size(self->items, end);
  g_array_set_size(self->values, end);
  g_array_append_val(self->starts, end);
}

void run_values_add(RunValues *self, RunEntries run) { add_marked(self, run, NULL); }

void run_values_append(RunValues *self, const RunValues *more) {
  for (int run = 0; run < run_count(more); run++) run_values_add(self, run_entries(more, run));
}

RunValues *run_values_of_items(const RunValues *self, const bool *kept) {
  RunValues *copy = run_values_create();
  for (int run = 0; run < run_count(self); run++) add_marked(copy, run_entries(self, run), kept);
  return copy;
}

Spread *run_values_spreads(const RunValues *self, int items) {
  const SparseRuns runs = sparse_runs(self);
  Spread *spreads = g_new0(Spread, items + 1);
  for (size_t at = 0; at < self->items->len; at++) {
    spreads[runs.items[at]].mean += runs.values[at];
    spreads[runs.items[at]].n++;
  }
  for (Spread *item = spreads; item < spreads + items; item++)
    item->mean = item->n ? item->mean / item->n : NAN;
  for (size_t at = 0; at < self->items->len; at++) {
    Spread *item = &spreads[runs.items[at]];
    item->deviation += (runs.values[at] - item->mean) * (runs.values[at] - item->mean);
  }
  for (Spread *item = spreads; item < spreads + items; item++)
    item->deviation = item->n > 1 ? sqrt(item->deviation / (item->n - 1)) : NAN;
  return spreads;
}
