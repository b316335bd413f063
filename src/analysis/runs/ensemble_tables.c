/* Gathers other simulators' tables into an ensemble. */
#include "analysis/runs/run_tables.h"
#include "base/text.h"

enum { MOST_ITEMS = 1000000 };

typedef struct {
  Ensemble *ensemble;
  const RunTables *tables;
  int *item_of_group;
  int *last_run;       /* for each item: the latest run that had it, from 1 */
  GHashTable *holders; /* a run's cell, label and values -> its table */
  GHashTable *repeats; /* a cell and a run's label -> the tables so far that have it */
  TextIndex *run_ids;
} Gatherer;

/* Sorted, so that the order of the rows does not matter. */
static Status list_items(Gatherer *self) {
  const Grouping *items = &self->tables->items;
  g_autofree const char **labels = g_new0(const char *, items->count + 1);
  for (int row = 0, next = 0; next < items->count; row++) {
    if (items->of_row[row] < next) continue;
    const TableRow at = run_tables_row(self->tables, row);
    labels[next] = table_text(at.table, at.row, ITEM_ROLE);
    REQUIRE(labels[next][0], "%s:%d: this row has no item", at.table->path,
            table_line(at.table, at.row));
    REQUIRE(next < MOST_ITEMS, "%s: more than the limit of %d items", at.table->path, MOST_ITEMS);
    next++;
  }
  g_autofree const char **sorted = g_memdup2(labels, (items->count + 1) * sizeof *labels);
  qsort((void *)sorted, items->count, sizeof *sorted, text_compare);
  for (int i = 0; i < items->count; i++) ensemble_item(self->ensemble, sorted[i]);
  for (int i = 0; i < items->count; i++)
    self->item_of_group[i] = ensemble_item(self->ensemble, labels[i]);
  return PERCEPT_OK;
}

static Status add_cell(Ensemble *ensemble, TableRow at) {
  Cell *cell = cell_create();
  g_ptr_array_add(ensemble->cells, cell);
  cell->levels = g_new0(char *, ensemble->factors->len + 1);
  for (guint f = 0; f < ensemble->factors->len; f++) {
    int column = 0;
    TRY(table_column(at.table, ensemble->factors->pdata[f], "--by", &column));
    cell->levels[f] = g_strdup(table_cell(at.table, at.row, column));
  }
  return PERCEPT_OK;
}

static Status check_new(Gatherer *self, TableRow at, int cell, RunEntries run) {
  const char *label = table_text(at.table, at.row, RUN_ROLE);
  guint64 hash = 0;
  for (int i = 0; i < run.count; i++)
    if (!isnan(run.values[i]))
      hash += hash_bytes((double[]){run.items[i], run.values[i]}, 2 * sizeof(double));
  if (!hash) return PERCEPT_OK;
  g_autofree char *content = g_strdup_printf("%d %" G_GUINT64_FORMAT " %s", cell, hash, label);
  const Table *other = g_hash_table_lookup(self->holders, content);
  REQUIRE(!other,
          "%s and %s both hold run %s, with the same values; it would be paired with itself",
          other->path, at.table->path, label);
  g_hash_table_insert(self->holders, g_steal_pointer(&content), (Table *)at.table);
  return PERCEPT_OK;
}

/* A label means the same run in different cells, but a new one in each table that adds to a cell.
 */
static RunName name_run(Gatherer *self, int cell, int label) {
  char *place = g_strdup_printf("%d %d", cell, label);
  const int earlier = GPOINTER_TO_INT(g_hash_table_lookup(self->repeats, place));
  g_hash_table_insert(self->repeats, place, GINT_TO_POINTER(earlier + 1));
  g_autofree char *id = g_strdup_printf("%d %d", label, earlier);
  return (RunName){text_index_add(self->run_ids, id), label};
}

static Status add_run(Gatherer *self, int run, int cell_number, const int *rows, int count) {
  const RunTables *tables = self->tables;
  const TableRow first = run_tables_row(tables, rows[0]);
  const Table *table = first.table;
  const char *label = table_text(table, first.row, RUN_ROLE);
  REQUIRE(label[0], "%s:%d: this row has no run", table->path, table_line(table, first.row));
  if (cell_number == cell_count(self->ensemble)) TRY(add_cell(self->ensemble, first));
  Cell *cell = cell_at(self->ensemble, cell_number);
  g_autofree int *items = g_new(int, count);
  g_autofree double *values = g_new(double, count);
  g_autofree double *controls = tables->controls ? g_new(double, count) : NULL;
  for (int i = 0; i < count; i++) {
    const int item = self->item_of_group[tables->items.of_row[rows[i]]];
    const int row = first.row + rows[i] - rows[0];
    REQUIRE(self->last_run[item] != run + 1,
            "%s:%d: run %s has '%s' twice; if a column tells them apart, name it with --by",
            table->path, table_line(table, row), label, item_labels(self->ensemble)[item]);
    self->last_run[item] = run + 1;
    items[i] = item;
    values[i] = tables->values[rows[i]];
    if (controls) controls[i] = tables->controls[rows[i]];
    if (table_has(table, SPELLING_ROLE) && !cell_item_names(cell, item))
      cell_name_item(cell, item,
                     g_strdupv((char *[]){(char *)table_text(table, row, SPELLING_ROLE), NULL}));
  }
  const RunEntries entries = {count, items, values};
  if (tables->files.count > 1) TRY(check_new(self, first, cell_number, entries));
  const RunName name = name_run(self, cell_number, tables->runs.of_row[rows[0]]);
  TRY_AT(cell_add_run(self->ensemble, cell, name, entries, controls), "%s: run %s: ", table->path,
         label);
  return PERCEPT_OK;
}

/* A cell of a row or two comes from a mistyped level, and those rows are missing from another. */
static Status check_cells(const Ensemble *self, const char *path) {
  for (int c = 0; c < cell_count(self) && cell_count(self) > 1; c++) {
    const Cell *cell = cell_at(self, c);
    g_autofree char *levels = g_strjoinv(", ", cell->levels);
    REQUIRE(cell_runs(cell) > 1 || cell->values->values->len >= FEWEST_ITEMS,
            "%s: '%s' has only a row or two; is it a mistyped level?", path, levels);
  }
  return PERCEPT_OK;
}

static Status gather(Gatherer *self, const Grouping *cells) {
  TRY(list_items(self));
  g_auto(Grouping) runs = {0};
  Grouping labelled = self->tables->runs;
  /* Each table numbers its own runs, so tables that both count from 1 do not clash. */
  const Grouping *dividers[] = {cells, &self->tables->files};
  for (size_t d = 0; d < G_N_ELEMENTS(dividers); d++) {
    if (dividers[d]->count < 2) continue;
    labelled = grouping_cross(&labelled, dividers[d]);
    grouping_clear(&runs);
    runs = labelled;
  }
  g_auto(Members) members = grouping_members(&labelled);
  for (int run = 0; run < labelled.count; run++) {
    const int *rows = members.rows + members.starts[run];
    TRY(add_run(self, run, cells->of_row[rows[0]], rows,
                members.starts[run + 1] - members.starts[run]));
  }
  return PERCEPT_OK;
}

Status ensemble_read_tables(Ensemble *ensemble, const Sources *sources) {
  g_auto(RunTables) tables = {0};
  g_auto(Grouping) cells = {0};
  TRY(run_tables_read(sources, ensemble, &tables));
  REQUIRE(tables.rows, "%s has no rows", sources->paths[0]);
  TRY(run_tables_find_cells(&tables, sources, ensemble->factors, &cells));
  g_autofree int *item_of_group = g_new0(int, tables.items.count);
  g_autofree int *last_run = g_new0(int, tables.items.count);
  g_autoptr(GHashTable) holders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(TextIndex) run_ids = text_index_create();
  Gatherer gatherer = {.ensemble = ensemble,
                       .tables = &tables,
                       .item_of_group = item_of_group,
                       .last_run = last_run,
                       .holders = holders,
                       .repeats = repeats,
                       .run_ids = run_ids};
  TRY(gather(&gatherer, &cells));
  return check_cells(ensemble, sources->paths[0]);
}
