#include "analysis/tables/row_labels.h"

#include <math.h>

#include "analysis/tables/tidy.h"
#include "base/text.h"
#include "model/carried.h"

typedef struct {
  char *name;    /* as printed */
  char *written; /* the user's name for it; NULL for one of percept's */
  int place;     /* of the user's column in the cell's table, or -1 */
  Column own;
  bool of_trial; /* percept's column of a step's trial */
} Label;

static void label_clear(void *label) {
  g_free(((Label *)label)->name);
  g_free(((Label *)label)->written);
  column_clear(&((Label *)label)->own);
}

struct RowLabels {
  const Results *results;
  const char *axis;
  GArray *labels;
  Column trials;
  Carried carried;
  GString *key;
};

static Label *label_at(const RowLabels *self, guint index) {
  return &g_array_index(self->labels, Label, index);
}

int row_labels_find(const RowLabels *self, const char *name) {
  for (guint i = 0; i < self->labels->len; i++)
    if (g_str_equal(label_at(self, i)->name, name)) return (int)i;
  return -1;
}

/* Every column that could be a label, with the user's first. */
static GArray *list_choices(const RowLabels *self, GPtrArray *taken) {
  GArray *choices = g_array_new(FALSE, FALSE, sizeof(Label));
  g_array_set_clear_func(choices, label_clear);
  g_autoptr(GPtrArray) given = tidy_given_columns(self->results->manifest);
  g_autoptr(GPtrArray) printed =
      tidy_printed_names(self->results->study->model, self->axis, given, taken);
  for (guint i = 0; i < given->len; i++) {
    const Label label = {.name = g_strdup(printed->pdata[i]), .written = g_strdup(given->pdata[i])};
    g_array_append_val(choices, label);
  }
  for (const Output *output = self->results->study->model->outputs; output->name; output++) {
    if (!output->column) continue;
    const Output *own = stored_column(self->results, self->axis, output->column);
    if (output != (own ? own : stored_column(self->results, TRIAL_AXIS, output->column))) continue;
    const Label label = {.name = g_strdup(output->column), .own.output = output, .of_trial = !own};
    g_array_append_val(choices, label);
  }
  return choices;
}

/* Letter case counts only where it must. */
static const Label *find_choice(const GArray *choices, const char *name) {
  g_autofree char *folded = text_fold(name);
  const Label *near = NULL;
  for (guint i = 0; i < choices->len; i++) {
    const Label *choice = &g_array_index(choices, Label, i);
    if (g_str_equal(choice->name, name) || !g_strcmp0(choice->written, name)) return choice;
    g_autofree char *other = text_fold(choice->written ? choice->written : choice->name);
    if (!near && g_str_equal(other, folded)) near = choice;
  }
  return near;
}

static void add_label(RowLabels *self, Label label) {
  if (row_labels_find(self, label.name) >= 0) return;
  label.name = g_strdup(label.name);
  label.written = g_strdup(label.written);
  g_array_append_val(self->labels, label);
}

static Status refuse_column(const RowLabels *self, const GArray *choices, const char *name) {
  g_autoptr(GString) list = g_string_new(NULL);
  for (guint i = 0; i < choices->len; i++)
    g_string_append_printf(list, "%s%s", i ? ", " : "", g_array_index(choices, Label, i).name);
  return BAD_INPUT("the trials of %s have no column '%s'; they have %s", self->results->path, name,
                   list->str);
}

static Status add_choice(RowLabels *self, const GArray *choices, const char *name, int *index) {
  const Label *choice = find_choice(choices, name);
  if (!choice) return refuse_column(self, choices, name);
  add_label(self, *choice);
  *index = row_labels_find(self, choice->name);
  return PERCEPT_OK;
}

Status row_labels_add(RowLabels *self, const char *name, int *index) {
  g_autoptr(GPtrArray) taken = g_ptr_array_new();
  g_autoptr(GArray) choices = list_choices(self, taken);
  return add_choice(self, choices, name, index);
}

static Status add_named(RowLabels *self, const char *by, GPtrArray *taken) {
  g_autoptr(GArray) choices = list_choices(self, taken);
  g_autofree char *valid = g_utf8_make_valid(by, -1);
  /* A column's own name may have a comma in it. */
  g_auto(GStrv) names = g_strsplit(valid, ",", find_choice(choices, valid) ? 1 : -1);
  if (!names[0]) return refuse_column(self, choices, "");
  for (char **name = names; *name; name++)
    TRY(add_choice(self, choices, text_trim(*name), &(int){0}));
  return PERCEPT_OK;
}

Status row_labels_create(const Results *results, const char *axis, const char *by, GPtrArray *taken,
                         RowLabels **labels) {
  RowLabels *self = *labels = g_new(RowLabels, 1);
  *self = (RowLabels){.results = results,
                      .axis = axis,
                      .labels = g_array_new(FALSE, FALSE, sizeof(Label)),
                      .trials.output = stored_column(results, axis, "trial"),
                      .key = g_string_new(NULL)};
  g_array_set_clear_func(self->labels, label_clear);
  REQUIRE(self->trials.output, "%s does not say to which trials its rows belong", results->path);
  if (by) TRY_AT(add_named(self, by, taken), "%s: ", "--by");
  for (const char *const *name = (const char *[]){"role", "position", NULL}; *name; name++) {
    const Output *output =
        g_str_equal(axis, STEP_AXIS) ? stored_column(results, axis, *name) : NULL;
    if (output) add_label(self, (Label){.name = (char *)*name, .own.output = output});
  }
  return PERCEPT_OK;
}

void row_labels_destroy(RowLabels *self) {
  if (!self) return;
  g_array_unref(self->labels);
  carried_clear(&self->carried);
  g_string_free(self->key, TRUE);
  g_free(self);
}

void row_labels_need(const RowLabels *self, GPtrArray *names) {
  g_ptr_array_add(names, (char *)self->trials.output->name);
  for (guint i = 0; i < self->labels->len; i++) {
    const Output *output = label_at(self, i)->own.output;
    if (output) g_ptr_array_add(names, (char *)output->name);
    if (output && output->source) g_ptr_array_add(names, (char *)output->source);
  }
}

void row_labels_start_cell(RowLabels *self, int cell) {
  carried_clear(&self->carried);
  self->carried = carried_of_cell(self->results, cell);
  for (guint i = 0; i < self->labels->len; i++) {
    Label *label = label_at(self, i);
    label->place = tidy_given_place(&self->carried, label->written);
  }
}

size_t row_labels_read(RowLabels *self, const Bundle *record) {
  for (guint i = 0; i < self->labels->len; i++) {
    Column *own = &label_at(self, i)->own;
    column_clear(own);
    if (own->output) *own = column_with_texts(record, self->results->labels, own->output);
  }
  self->trials = column_of_record(record, self->trials.output);
  return self->trials.count;
}

char *row_labels_text(const RowLabels *self, int index, size_t row) {
  const Label *label = label_at(self, index);
  const double number = column_number(&self->trials, row);
  const int trial = number > 0 ? (int)number : 0;
  if (label->written)
    return g_strdup(label->place < 0 ? "" : carried_cell(&self->carried, trial, label->place));
  if (label->of_trial) row = (size_t)trial - 1;
  if (output_gives_texts(label->own.output)) return g_strdup(column_text(&label->own, row));
  const double value = column_number(&label->own, row);
  return isnan(value) ? g_strdup("") : g_strdup_printf("%.9g", value);
}

const char *row_labels_key(RowLabels *self, size_t row) {
  g_string_truncate(self->key, 0);
  for (guint i = 0; i < self->labels->len; i++) {
    g_autofree char *text = row_labels_text(self, (int)i, row);
    /* No text in UTF-8 has this byte. */
    g_string_append_c(g_string_append(self->key, text), '\xff');
  }
  return self->key->str;
}

GStrv row_labels_of(const RowLabels *self, size_t row) {
  GStrv texts = g_new0(char *, self->labels->len + 1);
  for (guint i = 0; i < self->labels->len; i++) texts[i] = row_labels_text(self, (int)i, row);
  return texts;
}

void row_labels_add_columns(const RowLabels *self, GStrv texts, Sheet *sheet) {
  for (guint i = 0; i < self->labels->len; i++) {
    const Label *label = label_at(self, i);
    if (label->written || output_gives_texts(label->own.output)) {
      sheet_text(sheet, label->name, texts[i]);
      continue;
    }
    const double number = texts[i][0] ? g_ascii_strtod(texts[i], NULL) : NAN;
    sheet_number(sheet, label->name, number, number == floor(number) ? 0 : 3);
  }
  sheet_end_labels(sheet);
}
