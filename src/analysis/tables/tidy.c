#include "analysis/tables/tidy.h"

#include <math.h>

#include "analysis/runs/columns.h"
#include "model/experiment.h"
#include "model/record.h"
#include "model/responses.h"

struct Tidy {
  const Model *model;
  const char *axis;
  const Bundle *labels, *tables;
  Sheet *sheet;
  const Output *variable; /* NULL for a table */
  GArray *columns;
  GPtrArray *outputs;
  const char **axis_labels[2];
  size_t axis_lengths[2];
  /* The user's columns of all tables, under their own names and as they are printed. */
  GPtrArray *own_names, *printed_names;
  char *carried_name;
  Carried carried;
};

const char *tidy_table_axis(const char *name) {
  if (g_str_equal(name, "trials")) return TRIAL_AXIS;
  if (g_str_equal(name, "scores")) return SCORE_AXIS;
  return g_str_equal(name, "steps") ? STEP_AXIS : NULL;
}

Status tidy_check_table(const Results *results, const char *name) {
  REQUIRE(dataset_has(results->dataset, ragged_count(tidy_table_axis(name)).name),
          "%s has no %s; `percept help %s` describes the key trials%s", results->path, name,
          results->study->model->name,
          g_str_equal(name, "scores") ? " and, for words, store_scores" : "");
  return PERCEPT_OK;
}

static void add_column(Tidy *self, const Output *output) {
  const Column column = {.output = output};
  g_array_append_val(self->columns, column);
  g_ptr_array_add(self->outputs, (char *)output->name);
  if (output->source) g_ptr_array_add(self->outputs, (char *)output->source);
}

static bool is_among(GPtrArray *names, const char *name) {
  return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

GPtrArray *tidy_given_columns(const Bundle *tables) {
  GPtrArray *columns = g_ptr_array_new_with_free_func(g_free);
  g_autofree const char **names = bundle_texts(tables, "trial_table", NULL);
  for (const char **name = names; *name; name++) {
    g_auto(Carried) table = carried_find(tables, *name);
    for (int c = 0; c < table.columns; c++)
      if (!is_among(columns, table.header[c])) g_ptr_array_add(columns, g_strdup(table.header[c]));
  }
  return columns;
}

/* A step belongs to a trial, so there too `rt` would be taken for the model's. */
static bool is_ours(const Model *model, const char *axis, const char *name) {
  for (const Output *output = model->outputs; output->name; output++)
    if (!g_strcmp0(output->column, name) &&
        (g_str_equal(output->axes[0], axis) || g_str_equal(output->axes[0], TRIAL_AXIS)))
      return true;
  return g_str_equal(name, "run");
}

GPtrArray *tidy_printed_names(const Model *model, const char *axis, GPtrArray *given,
                              GPtrArray *taken) {
  GPtrArray *printed = g_ptr_array_new_with_free_func(g_free);
  for (guint c = 0; c < given->len; c++) {
    GString *name = g_string_new(given->pdata[c]);
    for (bool clashes = is_ours(model, axis, name->str) || is_among(taken, name->str); clashes;) {
      g_string_append(name, "_given");
      clashes = is_among(given, name->str) || is_among(printed, name->str);
    }
    g_ptr_array_add(printed, g_string_free(name, FALSE));
  }
  return printed;
}

int tidy_given_place(const Carried *table, const char *name) {
  int place = table->columns - 1;
  while (place >= 0 && g_strcmp0(table->header[place], name) != 0) place--;
  return place;
}

Tidy *tidy_create(const Model *model, const char *name, const Bundle *labels, const Bundle *tables,
                  Sheet *sheet) {
  Tidy *self = g_new(Tidy, 1);
  const char *table_axis = tidy_table_axis(name);
  const Output *variable = table_axis ? NULL : model_output(model, name);
  *self = (Tidy){.model = model,
                 .axis = variable ? variable->axes[0] : table_axis,
                 .labels = labels,
                 .tables = tables,
                 .sheet = sheet,
                 .variable = variable,
                 .columns = g_array_new(FALSE, FALSE, sizeof(Column)),
                 .outputs = g_ptr_array_new(),
                 .own_names = variable ? g_ptr_array_new() : tidy_given_columns(tables)};
  for (const Output *output = model->outputs; output->name; output++) {
    const bool shown =
        variable ? output->identifies_row && output != variable : output->column != NULL;
    if (shown && !g_strcmp0(output->axes[0], self->axis)) add_column(self, output);
  }
  if (variable) add_column(self, variable);
  g_ptr_array_add(self->outputs, NULL);
  for (int a = 0; variable && variable->layout != RAGGED && a < 2 && variable->axes[a]; a++)
    self->axis_labels[a] = bundle_texts(labels, variable->axes[a], &self->axis_lengths[a]);
  return self;
}

void tidy_destroy(Tidy *self) {
  if (!self) return;
  g_array_unref(self->columns);
  g_ptr_array_unref(self->outputs);
  g_ptr_array_unref(self->own_names);
  g_clear_pointer(&self->printed_names, g_ptr_array_unref);
  g_free(self->axis_labels[0]);
  g_free(self->axis_labels[1]);
  g_free(self->carried_name);
  carried_clear(&self->carried);
  g_free(self);
}

const char *const *tidy_outputs(const Tidy *self) {
  return (const char *const *)self->outputs->pdata;
}

static Column *column_at(const Tidy *self, guint index) {
  return &g_array_index(self->columns, Column, index);
}

static void name_own_columns(Tidy *self, const GPtrArray *leading) {
  g_autoptr(GPtrArray) taken = g_ptr_array_new();
  for (guint i = 0; i < leading->len; i += 2) g_ptr_array_add(taken, leading->pdata[i]);
  self->printed_names = tidy_printed_names(self->model, self->axis, self->own_names, taken);
}

/* Where each of the user's columns is in the cell's table, or -1. */
static int *find_own_columns(Tidy *self, const GPtrArray *leading, const Parameters *parameters) {
  const Value *trials = experiment_trials(parameters);
  const char *name = trials ? trials->text : "";
  if (!self->carried_name) name_own_columns(self, leading);
  if (g_strcmp0(name, self->carried_name) != 0) {
    carried_clear(&self->carried);
    g_free(self->carried_name);
    self->carried = carried_find(self->tables, name);
    self->carried_name = g_strdup(name);
  }
  int *places = g_new(int, self->own_names->len + 1);
  for (guint c = 0; c < self->own_names->len; c++)
    places[c] = tidy_given_place(&self->carried, self->own_names->pdata[c]);
  return places;
}

static void add_value(const Tidy *self, const Column *column, size_t row) {
  const Output *output = column->output;
  const char *name = self->variable ? output->name : output->column;
  if (output_gives_texts(output))
    sheet_text(self->sheet, self->variable && output->source ? output->source : name,
               column_text(column, row));
  /* A variable that indexes texts is shown both ways. */
  if (output->type == VALUE_TEXT || (output->source && !self->variable)) return;
  const double number = column_number(column, row);
  if (output->type == VALUE_FLOAT)
    sheet_float(self->sheet, name, (float)number);
  else
    sheet_number(self->sheet, name, number, output->type == VALUE_DOUBLE ? 3 : 0);
}

/* Which value of the variable the row holds, unless other columns tell. */
static void add_position(const Tidy *self, size_t row) {
  const Output *variable = self->variable;
  if (variable->layout == RAGGED && self->columns->len == 1 && !variable->identifies_row)
    sheet_number(self->sheet, variable->axes[0], (double)row, 0);
  const size_t inner = MAX(1, self->axis_lengths[1]);
  if (self->axis_lengths[0])
    sheet_text(self->sheet, variable->axes[0], self->axis_labels[0][row / inner]);
  if (self->axis_lengths[1])
    sheet_text(self->sheet, variable->axes[1], self->axis_labels[1][row % inner]);
}

static void add_own_cells(const Tidy *self, const int *places, size_t row) {
  const double number = column_number(column_at(self, 0), row);
  const int trial = number > 0 ? (int)number : 0;
  for (guint c = 0; c < self->own_names->len; c++)
    sheet_text(self->sheet, self->printed_names->pdata[c],
               places[c] < 0 ? "" : carried_cell(&self->carried, trial, places[c]));
}

/* A run that lacks a variable of one value for each run and label still has its rows. */
static size_t row_count(const Tidy *self) {
  if (self->variable && self->variable->layout == PER_RUN)
    return output_values_per_run(self->labels, self->variable);
  size_t rows = 0;
  for (guint c = 0; c < self->columns->len; c++) rows = MAX(rows, column_at(self, c)->count);
  return rows;
}

size_t tidy_add(Tidy *self, const GPtrArray *leading, int run, const Parameters *parameters,
                const Bundle *record) {
  for (guint c = 0; c < self->columns->len; c++)
    *column_at(self, c) = column_with_texts(record, self->labels, column_at(self, c)->output);
  g_autofree int *places = self->variable ? NULL : find_own_columns(self, leading, parameters);
  const size_t rows = row_count(self);
  for (size_t row = 0; row < rows; row++) {
    for (guint i = 0; i < leading->len; i += 2)
      sheet_text(self->sheet, leading->pdata[i], leading->pdata[i + 1]);
    sheet_number(self->sheet, "run", run, 0);
    if (self->variable) add_position(self, row);
    for (guint c = 0; c < self->columns->len; c++) add_value(self, column_at(self, c), row);
    if (places) add_own_cells(self, places, row);
    sheet_end_row(self->sheet);
  }
  for (guint c = 0; c < self->columns->len; c++) column_clear(column_at(self, c));
  return rows;
}
