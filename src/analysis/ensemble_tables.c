/* Gathers another simulator's table of reaction times into an ensemble. */
#include <math.h>

#include "analysis/ensemble.h"
#include "base/table.h"
#include "base/text.h"
#include "stats/correlation.h"

enum { MOST_ITEMS = 100000 };
static const double MOST_TIMES = 5e8;

/* How many distinct combinations some columns have; -1 stands for no column. */
static double combinations(const Table *table, int a, int b, int c) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (int row = 0; row < table->rows; row++) {
    const uint64_t hashes[] = {a < 0 ? 0 : hash_text(table_cell(table, row, a)),
                               b < 0 ? 0 : hash_text(table_cell(table, row, b)),
                               c < 0 ? 0 : hash_text(table_cell(table, row, c))};
    g_hash_table_add(seen, GSIZE_TO_POINTER(hash_bytes(hashes, sizeof hashes)));
  }
  return g_hash_table_size(seen);
}

typedef struct {
  Table *table;
  int run, item, time;
  double *times;
} Input;

static void input_clear(void *source) {
  table_destroy(((Input *)source)->table);
  g_free(((Input *)source)->times);
}

/* A factor's levels each hold several runs, and each of those runs whole. */
static bool groups_runs(const Input *in, int column) {
  const double levels = combinations(in->table, column, -1, -1),
               parts = combinations(in->table, column, in->run, -1);
  const double items_in_a_run =
      combinations(in->table, -1, in->run, in->item) / combinations(in->table, -1, in->run, -1);
  return levels > 1 && parts >= 2 * levels &&
         combinations(in->table, column, in->run, in->item) / parts >= 0.8 * items_in_a_run;
}

static void find_factors(Ensemble *self, const Input *in, const char *by) {
  g_auto(GStrv) names = g_strsplit(by ? by : "", ",", -1);
  for (char **name = names; *name; name++)
    g_ptr_array_add(self->factors, g_strdup(g_strstrip(*name)));
  for (int c = 0; !by && c < in->table->columns; c++)
    if (c != in->run && c != in->item && c != in->time && in->table->header[c][0] &&
        groups_runs(in, c))
      g_ptr_array_add(self->factors, g_strdup(in->table->header[c]));
}

static Status open_input(const char *path, Input *in) {
  TRY(table_read(path, HEADER_ALWAYS, &in->table));
  TRY(table_require(in->table, NULL, "run simulation network", "runs", &in->run));
  TRY(table_require(in->table, NULL, "letter item", "letters or items", &in->item));
  TRY(table_require(in->table, NULL, "rt time reactiontime", "reaction times", &in->time));
  return table_numbers(in->table, in->time, &in->times);
}

/* Runs are numbered within each table, so tables that both count from 1 do not clash. */
static Status add_rows(Ensemble *self, const Input *in, GHashTable *item_numbers) {
  const Table *table = in->table;
  const int items = item_count(self);
  g_autofree int *columns = g_new0(int, self->factors->len + 1);
  g_autofree const char **levels = g_new0(const char *, self->factors->len + 1);
  for (guint f = 0; f < self->factors->len; f++)
    TRY(table_require(table, self->factors->pdata[f], "", "a factor", &columns[f]));
  g_autoptr(GHashTable) run_numbers = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Cell *cell = NULL;
  double room = 0;
  for (int row = 0, place = 0; row < table->rows; row++) {
    const char *run = table_cell(table, row, in->run), *item = table_cell(table, row, in->item);
    bool same = row > 0 && g_str_equal(run, table_cell(table, row - 1, in->run));
    for (guint f = 0; f < self->factors->len; f++) {
      levels[f] = table_cell(table, row, columns[f]);
      same = same && g_str_equal(levels[f], cell->levels[f]);
    }
    if (!same) {
      REQUIRE(run[0], "%s:%d: this row has no run", table->path, table_line(table, row));
      cell = ensemble_cell(self, levels);
      g_autofree char *name = g_strdup_printf("%p %s", (void *)cell, run);
      place = GPOINTER_TO_INT(g_hash_table_lookup(places, name)) - 1;
      if (place < 0) {
        REQUIRE((room += items) <= MOST_TIMES, "%s: runs times items exceed the limit of %.0g",
                table->path, MOST_TIMES);
        place = cell_runs(cell);
        g_hash_table_insert(places, g_steal_pointer(&name), GINT_TO_POINTER(place + 1));
        g_array_append_vals(cell->run_numbers, &(int){text_number(run_numbers, run)}, 1);
        g_array_set_size(cell->times, (place + 1) * items);
        for (int i = 0; i < items; i++) cell_times(cell)[(size_t)place * items + i] = NAN;
      }
    }
    double *time = cell_times(cell) + (size_t)place * items +
                   GPOINTER_TO_INT(g_hash_table_lookup(item_numbers, item)) - 1;
    REQUIRE(isnan(*time),
            "%s:%d: run %s has '%s' twice; if a column tells them apart, name it with --by",
            table->path, table_line(table, row), run, item);
    *time = in->times[row];
  }
  return PERCEPT_OK;
}

/* Sorted, so that the order of the rows does not matter. */
static Status list_items(Ensemble *self, const GArray *sources, GHashTable *numbers) {
  for (guint s = 0; s < sources->len; s++) {
    const Input *in = &g_array_index(sources, Input, s);
    for (int row = 0; row < in->table->rows; row++) {
      const char *item = table_cell(in->table, row, in->item);
      REQUIRE(item[0], "%s:%d: this row has no item", in->table->path, table_line(in->table, row));
      if (text_number(numbers, item) == (int)self->items->len)
        g_ptr_array_add(self->items, g_strdup(item));
      REQUIRE(self->items->len <= MOST_ITEMS, "%s: more than the limit of %d items",
              in->table->path, MOST_ITEMS);
    }
  }
  g_ptr_array_sort(self->items, text_compare);
  g_hash_table_remove_all(numbers);
  for (guint i = 0; i < self->items->len; i++) text_number(numbers, self->items->pdata[i]);
  g_ptr_array_add(self->items, NULL);
  return PERCEPT_OK;
}

/* A cell of a row or two comes from a mistyped level, and those rows are missing from another. */
static Status check_cells(const Ensemble *self, const char *path) {
  for (int c = 0; c < cell_count(self) && cell_count(self) > 1; c++) {
    const Cell *cell = cell_at(self, c);
    g_autofree char *levels = g_strjoinv(", ", cell->levels);
    REQUIRE(cell_runs(cell) > 1 ||
                spread_of(cell_times(cell), item_count(self), 1).n >= FEWEST_ITEMS,
            "%s: '%s' has only a row or two; is it a mistyped level?", path, levels);
  }
  return PERCEPT_OK;
}

Status ensemble_read_tables(Ensemble *self, const char *const *paths, const char *by) {
  g_autoptr(GArray) sources = g_array_new(FALSE, TRUE, sizeof(Input));
  g_array_set_clear_func(sources, input_clear);
  for (guint s = 0; paths[s]; s++)
    TRY(open_input(paths[s], &g_array_index(g_array_set_size(sources, s + 1), Input, s)));
  g_autoptr(GHashTable) item_numbers = g_hash_table_new(g_str_hash, g_str_equal);
  TRY(list_items(self, sources, item_numbers));
  find_factors(self, &g_array_index(sources, Input, 0), by);
  for (guint s = 0; s < sources->len; s++)
    TRY(add_rows(self, &g_array_index(sources, Input, s), item_numbers));
  return check_cells(self, paths[0]);
}
