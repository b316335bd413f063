/* The tables that compare cells. */
#include <math.h>

#include "analysis/findings.h"
#include "base/text.h"

/* The mean of the cell's runs with even numbers, or with odd. */
static double *half_means(const Cell *cell, int items, int parity) {
  g_autoptr(GArray) half = g_array_new(FALSE, FALSE, sizeof(double));
  for (int run = 0; run < cell_runs(cell); run++)
    if (g_array_index(cell->run_numbers, int, run) % 2 == parity)
      g_array_append_vals(half, cell_times(cell) + (size_t)run * items, items);
  g_array_append_vals(half, &(double){NAN}, 1); /* so that it has data even without runs */
  return column_means((double *)half->data, (int)(half->len - 1) / items, items);
}

/* Runs with one number share random draws, which inflates r; unpaired_r crosses even with odd. */
void findings_print_between(const Findings *self, bool csv, FILE *out) {
  const Ensemble *ensemble = self->ensemble;
  const int items = item_count(ensemble);
  g_autoptr(GPtrArray) halves = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; i < 2 * cell_count(ensemble); i++)
    g_ptr_array_add(halves, half_means(cell_at(ensemble, i / 2), items, i % 2));
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (size_t a = 0; a < ensemble->cells->len; a++)
    for (size_t b = a + 1; b < ensemble->cells->len; b++) {
      const Correlation whole = pearson(self->cells[a].means, self->cells[b].means, items);
      cell_add_columns(ensemble, ensemble->cells->pdata[a], "_1", sheet);
      cell_add_columns(ensemble, ensemble->cells->pdata[b], "_2", sheet);
      sheet_number(sheet, "n", whole.n, 0);
      sheet_number(sheet, "r", whole.r, 3);
      sheet_number(sheet, "unpaired_r",
                   (pearson(halves->pdata[2 * a], halves->pdata[2 * b + 1], items).r +
                    pearson(halves->pdata[2 * a + 1], halves->pdata[2 * b], items).r) /
                       2,
                   3);
      sheet_end_row(sheet);
    }
}

/* Eta squared: the share of the sum of squares that lies between groups. */
typedef struct {
  GArray *groups; /* of a sum and a count */
  double origin, sum, squares, count;
} Partition;

static void partition_add(Partition *p, size_t group, double value) {
  if (isnan(value)) return;
  if (!p->groups) p->groups = g_array_new(FALSE, TRUE, sizeof(double)), p->origin = value;
  if (2 * group >= p->groups->len) g_array_set_size(p->groups, narrow(2 * group + 2));
  value -= p->origin;
  g_array_index(p->groups, double, 2 * group) += value,
      g_array_index(p->groups, double, 2 * group + 1)++;
  p->sum += value, p->squares += value * value, p->count++;
}

static double partition_finish(Partition *p) {
  g_autoptr(GArray) groups = p->groups;
  double between = -p->sum * p->sum / p->count;
  const double total = p->squares + between;
  for (guint g = 0; groups && g < groups->len; g += 2)
    if (g_array_index(groups, double, g + 1) > 0)
      between += pow(g_array_index(groups, double, g), 2) / g_array_index(groups, double, g + 1);
  return total > 0 ? between / total : NAN;
}

/* `levels` numbers each cell's level, and may be NULL. */
static double share_of_times(const Ensemble *ensemble, const int *levels, bool by_letter,
                             bool by_run) {
  const size_t items = item_count(ensemble);
  Partition partition = {0};
  for (int c = 0; c < cell_count(ensemble); c++) {
    const Cell *cell = cell_at(ensemble, c);
    for (size_t run = 0; run < cell->run_numbers->len; run++) {
      const size_t group = by_run   ? g_array_index(cell->run_numbers, int, run)
                           : levels ? levels[c]
                                    : 0;
      for (size_t i = 0; i < items; i++)
        partition_add(&partition, by_letter ? group * items + i : group,
                      cell_times(cell)[run * items + i]);
    }
  }
  return partition_finish(&partition);
}

static double share_of_correlations(const Findings *self, const int *levels, bool human) {
  Partition partition = {0};
  for (int c = 0; levels && c < cell_count(self->ensemble); c++)
    partition_add(&partition, levels[c],
                  human ? self->cells[c].human.r : self->cells[c].internal.r);
  return partition_finish(&partition);
}

void findings_print_variance(const Findings *self, bool csv, FILE *out) {
  const Ensemble *ensemble = self->ensemble;
  const int factors = (int)ensemble->factors->len;
  const double letter = share_of_times(ensemble, NULL, true, false);
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int f = 0; f < factors + 2; f++) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree int *levels = f < factors ? g_new0(int, cell_count(ensemble)) : NULL;
    for (int c = 0; levels && c < cell_count(ensemble); c++)
      levels[c] = text_number(numbers, cell_at(ensemble, c)->levels[f]);
    const double alone =
        f == factors ? letter : share_of_times(ensemble, levels, false, f > factors);
    sheet_text(sheet, "factor",
               f < factors    ? ensemble->factors->pdata[f]
               : f == factors ? "letter"
                              : "run");
    sheet_number(sheet, "rt", alone, 3);
    sheet_number(
        sheet, "rt_with_letter",
        f == factors ? NAN : share_of_times(ensemble, levels, true, f > factors) - alone - letter,
        3);
    sheet_number(sheet, "internal_correlation", share_of_correlations(self, levels, false), 3);
    if (self->human)
      sheet_number(sheet, "human_correlation", share_of_correlations(self, levels, true), 3);
    sheet_end_row(sheet);
  }
}
