#include "analysis/tables/contrast_list.h"

#include "model/trials.h"

enum { EFFECT, MEASURE, ROLE_COUNT };
enum { MOST_CONTRASTS = 1000 };

static const Role ROLES[ROLE_COUNT] = {
    [EFFECT] = {"names of effects", "effect", ROLE_LABEL, .required = true},
    [MEASURE] = {"measures", "measure", ROLE_LABEL, .required = true}};

static void restriction_clear(void *restriction) {
  for (int side = 0; side < SIDES; side++) g_free(((Restriction *)restriction)->values[side]);
}

static void contrast_clear(void *contrast) { g_array_unref(((Contrast *)contrast)->restrictions); }

void contrast_list_clear(ContrastList *self) {
  g_clear_pointer(&self->contrasts, g_array_unref);
  g_clear_pointer(&self->table, table_destroy);
}

/* A measure is a column of numbers, of the trials or else of the steps. */
static const Output *find_measure(const Results *results, const char *name) {
  const Output *output = stored_column(results, TRIAL_AXIS, name);
  if (!output) output = stored_column(results, STEP_AXIS, name);
  return output && !output_gives_texts(output) ? output : NULL;
}

static Status refuse_measure(const Results *results, const char *written) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (const Output *output = results->study->model->outputs; output->name; output++)
    if (output->column && output == find_measure(results, output->column))
      g_string_append_printf(known, "%s%s", known->len ? ", " : "", output->column);
  return BAD_INPUT("'%s' is not a measure of %s, which has %s", written, results->path, known->str);
}

static Status read_measure(const Results *results, Contrast *self) {
  g_autofree char *folded = text_fold(self->measure);
  self->logarithm = g_str_has_prefix(folded, "log ");
  const char *name = text_trim(self->logarithm ? folded + strlen("log ") : folded);
  self->output = find_measure(results, name);
  if (!self->output) return refuse_measure(results, self->measure);
  g_autofree char *twin = g_strconcat("ideal_", name, NULL);
  self->ideal = stored_column(results, self->output->axes[0], twin);
  self->of_steps = g_str_equal(self->output->axes[0], STEP_AXIS);
  return PERCEPT_OK;
}

static Status add_restriction(Contrast *self, int column, const char *cell) {
  g_auto(GStrv) parts = g_regex_split_simple("[\\s\\x{a0}]+vs\\.?[\\s\\x{a0}]+", cell,
                                             G_REGEX_CASELESS, (GRegexMatchFlags)0);
  const guint count = g_strv_length(parts);
  REQUIRE(count <= SIDES, "'%s' compares more than two values; give each pair a row", cell);
  self->has_sides |= count == SIDES;
  const Restriction restriction = {column, {g_strdup(parts[0]), g_strdup(parts[count - 1])}};
  g_array_append_val(self->restrictions, restriction);
  return PERCEPT_OK;
}

static Status read_contrast(const Results *results, const Table *table, int row, Contrast *self) {
  REQUIRE(self->effect[0], "the effect has no name");
  TRY(read_measure(results, self));
  for (int column = 0; column < table->columns; column++) {
    const char *cell = table_cell(table, row, column);
    if (column == table->column_of[EFFECT] || column == table->column_of[MEASURE]) continue;
    if (!cell[0] || table_cell_is_na(table, row, column)) continue;
    if (table_is_named(table, column, "note notes remark remarks comment comments")) continue;
    /* R and pandas write the rows' numbers in a column without a name. */
    if (!table->header[column][0] && table_is_number(cell)) continue;
    TRY(add_restriction(self, column, cell));
  }
  return PERCEPT_OK;
}

Status contrast_list_read(const Results *results, const char *path, Encoding encoding,
                          ContrastList *self) {
  g_autofree char *text = NULL;
  TRY(text_read_as(path, encoding, &text));
  TRY(table_load(path, text, HEADER_ALWAYS, ROLES, ROLE_COUNT, &self->table));
  const Table *table = self->table;
  REQUIRE(table->rows <= MOST_CONTRASTS, "%s has %d contrasts, and the limit is %d", path,
          table->rows, MOST_CONTRASTS);
  self->contrasts = g_array_new(FALSE, FALSE, sizeof(Contrast));
  g_array_set_clear_func(self->contrasts, contrast_clear);
  for (int row = 0; row < table->rows; row++) {
    const Contrast contrast = {.effect = table_text(table, row, EFFECT),
                               .measure = table_text(table, row, MEASURE),
                               .line = table_line(table, row),
                               .restrictions = g_array_new(FALSE, FALSE, sizeof(Restriction))};
    g_array_set_clear_func(contrast.restrictions, restriction_clear);
    g_array_append_val(self->contrasts, contrast);
    TRY_AT(read_contrast(results, table, row, &g_array_index(self->contrasts, Contrast, row)),
           "%s:%d: ", path, contrast.line);
  }
  return PERCEPT_OK;
}
