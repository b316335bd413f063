#include "analysis/runs/run_tables.h"

#include "base/text.h"

static const char *item_columns(const Items *items) {
  return items->table_columns ? items->table_columns : items_noun(items);
}

/* The first model whose items have a column in the table, or else the first model. */
static const Model *model_of(const Table *table, const Model *const *models) {
  for (const Model *const *model = models; *model; model++)
    for (int c = 0; (*model)->items && c < table->columns; c++)
      if (table_is_named(table, c, item_columns((*model)->items))) return *model;
  return models[0];
}

static bool has_column(const Table *table, const char *name, int *column) {
  return name && table_column(table, name, "", column) == PERCEPT_OK;
}

static Status assign_roles(Table *table, const Items *items, const char *measure) {
  int column = 0;
  const bool has_control = has_column(table, items->control, &column);
  const bool has_spelling = has_column(table, items->spelling, &column);
  const Role roles[RUN_TABLE_ROLES] = {
      [RUN_ROLE] = {"runs", "run | simulation | network", ROLE_LABEL, .required = true},
      [ITEM_ROLE] = {"items", item_columns(items), ROLE_LABEL, .required = true},
      [MEASURE_ROLE] = {"values", "rt | time | reactiontime", ROLE_NUMBER, .required = true,
                        .setting = "--measure", .chosen = measure},
      [CONTROL_ROLE] = {"controls", "", ROLE_NUMBER,
                        .chosen = has_control ? items->control : "none"},
      [SPELLING_ROLE] = {"spellings", "", ROLE_TEXT, .chosen = "none"}};
  TRY(table_assign(table, roles, RUN_TABLE_ROLES));
  if (has_spelling) table->column_of[SPELLING_ROLE] = column; /* it may be the item's column too */
  return PERCEPT_OK;
}

/* Groups the rows by their text in one column of each table, or -1 for none. A row mostly repeats
   the text above it, or the one that followed that text before, which saves looking it up. */
static Grouping group_by_text(const RunTables *self, const int *columns) {
  Grouping groups = grouping_whole(self->rows);
  g_autoptr(TextIndex) numbers = text_index_create();
  typedef struct {
    const char *text;
    int follower;
  } Known;
  g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Known));
  int at = 0, last = 0;
  for (guint t = 0; t < self->tables->len; t++) {
    const Table *table = self->tables->pdata[t];
    for (int row = 0; row < table->rows; row++) {
      const char *text = columns[t] < 0 ? "" : table_cell(table, row, columns[t]);
      const Known *known = (const Known *)list->data;
      int group = at ? known[last].follower : -1;
      if (group < 0 || strcmp(known[group].text, text) != 0) {
        group = text_index_add(numbers, text);
        if (group == (int)list->len) g_array_append_vals(list, &(Known){text, group}, 1);
        g_array_index(list, Known, last).follower = group;
      }
      groups.of_row[at++] = group;
      last = group;
    }
  }
  groups.count = (int)list->len;
  return groups;
}

static Grouping group_by_role(const RunTables *self, int role) {
  g_autofree int *columns = g_new0(int, self->tables->len);
  for (guint t = 0; t < self->tables->len; t++)
    columns[t] = ((const Table *)self->tables->pdata[t])->column_of[role];
  return group_by_text(self, columns);
}

static Status join_values(const RunTables *self, int role, double **joined) {
  for (guint t = 0; t < self->tables->len; t++)
    if (!table_has(self->tables->pdata[t], role)) return PERCEPT_OK;
  if (self->tables->len == 1) return table_values(self->tables->pdata[0], role, joined);
  *joined = g_new0(double, self->rows + 1);
  for (guint t = 0, at = 0; t < self->tables->len; t++) {
    const Table *table = self->tables->pdata[t];
    g_autofree double *values = NULL;
    TRY(table_values(table, role, &values));
    memcpy(*joined + at, values, table->rows * sizeof(double));
    at += table->rows;
  }
  return PERCEPT_OK;
}

static Status add_table(RunTables *self, const char *path, const Sources *sources) {
  g_autofree char *text = NULL;
  g_autoptr(Table) table = NULL;
  const Encoding encoding = {sources->encoding, "--runs-encoding"};
  TRY(encoding.name ? text_read_as(path, encoding, &text) : text_read(path, &text));
  TRY(table_parse(path, text, HEADER_ALWAYS, &table));
  REQUIRE(table->rows < INT_MAX - 2 - self->rows, "%s: the tables have too many rows", path);
  self->rows += table->rows;
  g_ptr_array_add(self->tables, g_steal_pointer(&table));
  return PERCEPT_OK;
}

Status run_tables_read(const Sources *sources, Ensemble *ensemble, RunTables *self) {
  self->tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_destroy);
  for (const char *const *path = sources->paths; *path; path++)
    TRY(add_table(self, *path, sources));
  const Items *items = model_of(self->tables->pdata[0], sources->models)->items;
  const char *chosen = ensemble->measure;
  int column = 0;
  for (guint t = 0; !chosen && t < self->tables->len; t++)
    if (!g_str_equal(items->measure, "rt") &&
        has_column(self->tables->pdata[t], items->measure, &column))
      chosen = items->measure;
  ensemble->items = items;
  ensemble->measure = chosen ? chosen : "rt";
  self->files = grouping_whole(self->rows);
  self->files.count = (int)self->tables->len;
  for (int t = 0, at = 0; t < self->files.count; t++) {
    Table *table = self->tables->pdata[t];
    TRY(assign_roles(table, items, chosen));
    for (int row = 0; row < table->rows; row++) self->files.of_row[at++] = t;
  }
  self->runs = group_by_role(self, RUN_ROLE);
  self->items = group_by_role(self, ITEM_ROLE);
  TRY(join_values(self, MEASURE_ROLE, &self->values));
  return join_values(self, CONTROL_ROLE, &self->controls);
}

void run_tables_clear(RunTables *self) {
  g_clear_pointer(&self->tables, g_ptr_array_unref);
  grouping_clear(&self->files);
  grouping_clear(&self->runs);
  grouping_clear(&self->items);
  g_clear_pointer(&self->values, g_free);
  g_clear_pointer(&self->controls, g_free);
}

TableRow run_tables_row(const RunTables *self, int row) {
  guint t = 0;
  for (; row >= ((const Table *)self->tables->pdata[t])->rows; t++)
    row -= ((const Table *)self->tables->pdata[t])->rows;
  return (TableRow){self->tables->pdata[t], row};
}

static Grouping group_by_name(const RunTables *self, const char *name) {
  g_autofree int *columns = g_new0(int, self->tables->len);
  for (guint t = 0; t < self->tables->len; t++)
    if (!has_column(self->tables->pdata[t], name, &columns[t])) columns[t] = -1;
  return group_by_text(self, columns);
}

static bool is_key(const Model *model, const char *name) {
  for (int t = 0; model->keys[t]; t++)
    for (const Key *key = model->keys[t]; key->name; key++)
      if (g_str_equal(key->name, name)) return true;
  return false;
}

/* A factor's levels each hold several runs, and each of those runs whole. Its levels may also be
   whole files, or differ in their items if it is a key of the model. */
static bool is_factor(const RunTables *self, const Model *model, const char *name,
                      const Grouping *levels) {
  if (levels->count < 2) return false;
  g_auto(Grouping) parts = grouping_cross(&self->runs, levels);
  const bool divides_runs = parts.count > self->runs.count;
  const bool several_runs = parts.count >= 2 * levels->count;
  if (grouping_combinations(&self->files, levels) == self->files.count)
    return g_ascii_strcasecmp(name, "seed") != 0 && (divides_runs || several_runs);
  if (is_key(model, name) && divides_runs &&
      grouping_combinations(&self->items, levels) > self->items.count)
    return true;
  if (!several_runs) return false;
  const double items_in_a_run =
      (double)grouping_combinations(&self->runs, &self->items) / self->runs.count;
  return grouping_combinations(&parts, &self->items) >= 0.8 * items_in_a_run * parts.count;
}

/* The columns without a role, each under the name that it first has. */
static GPtrArray *other_columns(const RunTables *self) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  for (guint t = 0; t < self->tables->len; t++) {
    const Table *table = self->tables->pdata[t];
    g_autofree bool *taken = g_new0(bool, table->columns);
    for (int role = 0; role < RUN_TABLE_ROLES; role++)
      if (table_has(table, role)) taken[table->column_of[role]] = true;
    int column = 0;
    for (guint n = 0; n < names->len; n++)
      if (has_column(table, names->pdata[n], &column)) taken[column] = true;
    for (int c = 0; c < table->columns; c++)
      if (!taken[c] && table->header[c][0]) g_ptr_array_add(names, g_strdup(table->header[c]));
  }
  return names;
}

static GPtrArray *listed_columns(const char *list) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) parts = g_strsplit(list, ",", -1);
  for (char **part = parts; *part; part++) g_ptr_array_add(names, g_strdup(g_strstrip(*part)));
  return names;
}

Status run_tables_find_cells(const RunTables *self, const Sources *sources, GPtrArray *factors,
                             Grouping *cells) {
  const Model *model = model_of(self->tables->pdata[0], sources->models);
  g_autoptr(GPtrArray) names = sources->by ? listed_columns(sources->by) : other_columns(self);
  *cells = grouping_whole(self->rows);
  for (guint n = 0; n < names->len; n++) {
    const char *name = names->pdata[n];
    g_auto(Grouping) levels = group_by_name(self, name);
    if (!sources->by && !is_factor(self, model, name, &levels)) continue;
    int column = 0;
    for (guint t = 0; t < self->tables->len; t++)
      TRY(table_column(self->tables->pdata[t], name,
                       sources->by ? "--by" : "the factor of another table (see --by)", &column));
    g_ptr_array_add(factors, g_strdup(name));
    grouping_divide(cells, &levels);
  }
  return PERCEPT_OK;
}
