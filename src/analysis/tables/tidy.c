#include "analysis/tables/tidy.h"

#include <math.h>

#include "model/carried.h"
#include "model/experiment.h"
#include "model/record.h"

typedef struct {
  const Output *output;
  /* Of the record in hand: its values, and the texts that they are or index. */
  const void *data;
  const char **texts;
  size_t count, text_count;
} Column;

struct Tidy {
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
  return g_str_equal(name, "steps") ? STEP_AXIS : NULL;
}

static void add_column(Tidy *self, const Output *output) {
  const Column column = {.output = output};
  g_array_append_val(self->columns, column);
  g_ptr_array_add(self->outputs, (char *)output->name);
  if (output->source) g_ptr_array_add(self->outputs, (char *)output->source);
}

static void list_own_columns(Tidy *self) {
  g_autofree const char **names = bundle_texts(self->tables, "trial_table", NULL);
  for (const char **name = names; *name; name++) {
    g_auto(Carried) table = carried_find(self->tables, *name);
    for (int c = 0; c < table.columns; c++)
      if (!g_ptr_array_find_with_equal_func(self->own_names, table.header[c], g_str_equal, NULL))
        g_ptr_array_add(self->own_names, g_strdup(table.header[c]));
  }
}

Tidy *tidy_create(const Model *model, const char *name, const Bundle *labels, const Bundle *tables,
                  Sheet *sheet) {
  Tidy *self = g_new(Tidy, 1);
  const char *table_axis = tidy_table_axis(name);
  const Output *variable = table_axis ? NULL : model_output(model, name);
  *self = (Tidy){.labels = labels,
                 .tables = tables,
                 .sheet = sheet,
                 .variable = variable,
                 .columns = g_array_new(FALSE, FALSE, sizeof(Column)),
                 .outputs = g_ptr_array_new(),
                 .own_names = g_ptr_array_new_with_free_func(g_free),
                 .printed_names = g_ptr_array_new_with_free_func(g_free)};
  const char *axis = variable ? variable->axes[0] : table_axis;
  for (const Output *output = model->outputs; output->name; output++) {
    const bool shown =
        variable ? output->identifies_row && output != variable : output->column != NULL;
    if (shown && !g_strcmp0(output->axes[0], axis)) add_column(self, output);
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
  g_ptr_array_unref(self->printed_names);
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

static bool is_taken(const Tidy *self, const GPtrArray *leading, const char *name) {
  bool taken = g_str_equal(name, "run");
  for (guint i = 0; i < leading->len; i += 2) taken |= g_str_equal(leading->pdata[i], name);
  for (guint c = 0; c < self->columns->len; c++)
    taken |= g_str_equal(column_at(self, c)->output->column, name);
  return taken || g_ptr_array_find_with_equal_func(self->printed_names, name, g_str_equal, NULL);
}

/* A user's column with the name of one of ours, such as people's `rt`, becomes `rt_given`. */
static void name_own_columns(Tidy *self, const GPtrArray *leading) {
  list_own_columns(self);
  for (guint c = 0; c < self->own_names->len; c++) {
    GString *name = g_string_new(self->own_names->pdata[c]);
    while (is_taken(self, leading, name->str)) g_string_append(name, "_given");
    g_ptr_array_add(self->printed_names, g_string_free(name, FALSE));
  }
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
  for (guint c = 0; c < self->own_names->len; c++) {
    places[c] = self->carried.columns - 1;
    while (places[c] >= 0 &&
           !g_str_equal(self->carried.header[places[c]], self->own_names->pdata[c]))
      places[c]--;
  }
  return places;
}

static void read_column(const Tidy *self, const Bundle *record, Column *column) {
  const Output *output = column->output;
  column->data = bundle_get(record, output->name, NULL);
  column->count = record_count(record, output);
  if (output->type == VALUE_TEXT)
    column->texts = bundle_texts(record, output->name, &column->text_count);
  if (!output->source) return;
  const Bundle *holder = bundle_get(self->labels, output->source, NULL) ? self->labels : record;
  column->texts = bundle_texts(holder, output->source, &column->text_count);
}

static const char *text_at(const Column *column, size_t index) {
  return index < column->text_count ? column->texts[index] : "";
}

static int integer_at(const Column *column, size_t row) {
  if (row >= column->count) return MISSING_INT;
  if (column->output->type == VALUE_BYTE) return ((const uint8_t *)column->data)[row];
  return ((const int *)column->data)[row];
}

static void add_value(const Tidy *self, const Column *column, size_t row) {
  const Output *output = column->output;
  const char *name = self->variable ? output->name : output->column;
  const bool present = row < column->count;
  if (output->type == VALUE_TEXT) {
    sheet_text(self->sheet, name, text_at(column, row));
  } else if (output->type == VALUE_DOUBLE) {
    sheet_number(self->sheet, name, present ? ((const double *)column->data)[row] : NAN, 3);
  } else if (output->type == VALUE_FLOAT) {
    sheet_float(self->sheet, name, present ? ((const float *)column->data)[row] : NAN);
  } else {
    const int number = integer_at(column, row);
    if (output->source)
      sheet_text(self->sheet, self->variable ? output->source : name, text_at(column, number));
    if (!output->source || self->variable)
      sheet_number(self->sheet, name, number == MISSING_INT ? NAN : (double)number, 0);
  }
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
  const int trial = integer_at(column_at(self, 0), row);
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
  for (guint c = 0; c < self->columns->len; c++) read_column(self, record, column_at(self, c));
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
  for (guint c = 0; c < self->columns->len; c++)
    g_clear_pointer(&column_at(self, c)->texts, g_free);
  return rows;
}
