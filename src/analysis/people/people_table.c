#include "analysis/people/people_table.h"

#include <math.h>

#include "base/text.h"
#include "stats/correlation.h"

#define PARTICIPANT_NAMES                                                                          \
  "participant participantid subject subjectid subjectnr subj subjid sub sujet ppt pp observer "   \
  "participantnumber subjectnumber vp versuchsperson | participantprivateid workerid prolificpid " \
  "participantname recordingsessionlabel"

/* Columns of the fits that a user might also call a group or condition. */
#define NAMES_OF_RESULTS                                                                           \
  "items item word letter predictor listener role time responses participants controls human "     \
  "model ideal exact n p runs times trials gain"

enum { MOST_GROUPS = 1000, MOST_CATEGORIES = 100 };

Status people_read_text(const HumanOptions *options, const char *path, char **text) {
  return text_read_as(path, (Encoding){options->encoding, "--encoding"}, text);
}

bool same_value(const char *cell, const char *other) {
  double a = 0, b = 0;
  if (table_to_number(cell, &a) && table_to_number(other, &b)) return a == b;
  return text_same_folded(cell, other);
}

char *compared_form(const char *cell) {
  double number = 0;
  return table_to_number(cell, &number) ? text_from_number(number + 0.0) : text_fold(cell);
}

/* Divides an option such as --where COLUMN=VALUE into its two trimmed parts. */
static GStrv split_option(const char *given) {
  g_autofree char *valid = g_utf8_make_valid(given, -1);
  GStrv parts = g_strsplit(valid, "=", 2);
  for (char **part = parts; *part; part++) {
    const char *trimmed = text_trim(*part);
    memmove(*part, trimmed, strlen(trimmed) + 1);
  }
  return parts;
}

Status role_option_read(const char *option, const GPtrArray *roles, int *role, char **name) {
  g_auto(GStrv) parts = split_option(option);
  REQUIRE(g_strv_length(parts) == 2, "--role takes ROLE=NAME, not '%s'", option);
  g_autofree char **names = g_new0(char *, roles->len + 1);
  for (guint i = 0; i < roles->len; i++) names[i] = roles->pdata[i];
  g_autofree char *list = g_strjoinv(", ", names);
  *role = text_find(parts[0], (const char *const *)names);
  REQUIRE(*role >= 0, "--role %s: the trials have no role '%s'; theirs are %s", option, parts[0],
          list[0] ? list : "none");
  *name = g_strdup(parts[1]);
  return PERCEPT_OK;
}

bool is_filtered(const Table *table, int column, const HumanOptions *options) {
  for (char **filter = options->filters; filter && *filter; filter++) {
    g_auto(GStrv) parts = split_option(*filter);
    int filtered = -1;
    if (table_column(table, parts[0], "--where", &filtered) == PERCEPT_OK && filtered == column)
      return true;
  }
  return false;
}

static Status drop_unwanted(Table *table, const char *filter) {
  g_auto(GStrv) parts = split_option(filter);
  g_autofree bool *marked = g_new0(bool, table->rows);
  int column = 0, kept = 0;
  REQUIRE(g_strv_length(parts) == 2, "--where takes COLUMN=VALUE, not '%s'", filter);
  TRY(table_column(table, parts[0], "--where", &column));
  for (int row = 0; row < table->rows; row++) {
    marked[row] = !same_value(table_cell(table, row, column), parts[1]);
    kept += !marked[row];
  }
  REQUIRE(kept, "%s: no row is left after filtering by %s; line %d has '%s' there", table->path,
          filter, table_line(table, 0), table_cell(table, 0, column));
  g_autofree char *reason = g_strconcat("without ", parts[0], "=", parts[1], NULL);
  table_drop(table, marked, reason);
  return PERCEPT_OK;
}

Status people_table_parse(const HumanOptions *options, const char *text, Table **table) {
  TRY(table_parse(options->path, text, HEADER_IF_TEXT, table));
  REQUIRE((*table)->rows, "%s has a header but no rows", options->path);
  for (char **filter = options->filters; filter && *filter; filter++)
    TRY(drop_unwanted(*table, *filter));
  return PERCEPT_OK;
}

Role participant_role(const HumanOptions *options) {
  return (Role){.meaning = "participants",
                .names = PARTICIPANT_NAMES,
                .type = ROLE_LABEL,
                .setting = "--participant-column",
                .chosen = options->participant};
}

Grouping rows_by_column(const Table *table, int column) {
  Grouping rows = grouping_whole(table->rows);
  if (column < 0) return rows;
  g_autoptr(TextIndex) texts = text_index_create();
  for (int row = 0; row < table->rows; row++)
    rows.of_row[row] = text_index_add(texts, table_cell(table, row, column));
  rows.count = text_index_count(texts);
  return rows;
}

/* Cells with the same value are one group, as they are for --where. */
static Grouping rows_by_value(const Table *table, int column) {
  Grouping rows = rows_by_column(table, column);
  g_autoptr(TextIndex) values = text_index_create();
  g_autofree int *level_of = g_new0(int, rows.count + 1);
  for (int row = 0, known = 0; row < table->rows; row++) {
    if (rows.of_row[row] == known) {
      g_autofree char *value = compared_form(table_cell(table, row, column));
      level_of[known++] = text_index_add(values, value);
    }
    rows.of_row[row] = level_of[rows.of_row[row]];
  }
  rows.count = text_index_count(values);
  return rows;
}

bool cell_is_blank(const Table *table, int row, int column) {
  return !table_cell(table, row, column)[0] || table_cell_is_na(table, row, column);
}

static Status find_group_column(Table *table, const char *name, int *column) {
  TRY(table_column(table, name, "--group-column", column));
  g_autofree bool *marked = g_new0(bool, table->rows);
  for (int row = 0; row < table->rows; row++) marked[row] = cell_is_blank(table, row, *column);
  table_drop(table, marked, "without a group");
  REQUIRE(table->rows, "%s: the column '%s' of --group-column is empty", table->path, name);
  return PERCEPT_OK;
}

Status groups_find(Table *table, const HumanOptions *options, Groups *self) {
  const int count = options->groups ? (int)g_strv_length(options->groups) : 0;
  g_autofree int *columns = g_new0(int, count + 1);
  self->column_count = count;
  self->columns = g_new0(char *, count + 1);
  self->levels = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  for (int c = 0; c < count; c++) {
    TRY(find_group_column(table, options->groups[c], &columns[c]));
    self->columns[c] = g_strdup(table->header ? table->header[columns[c]] : "group");
  }
  self->rows = grouping_whole(table->rows);
  for (int c = 0; c < count; c++) {
    g_auto(Grouping) levels = rows_by_value(table, columns[c]);
    grouping_divide(&self->rows, &levels);
  }
  REQUIRE(self->rows.count <= MOST_GROUPS, "%s: --group-column makes %d groups; the limit is %d",
          table->path, self->rows.count, MOST_GROUPS);
  for (int row = 0; row < table->rows; row++) {
    if (self->rows.of_row[row] < (int)self->levels->len) continue;
    GStrv levels = g_new0(char *, count + 1);
    for (int c = 0; c < count; c++) levels[c] = g_strdup(table_cell(table, row, columns[c]));
    g_ptr_array_add(self->levels, levels);
  }
  return PERCEPT_OK;
}

void groups_clear(Groups *self) {
  grouping_clear(&self->rows);
  g_clear_pointer(&self->columns, g_strfreev);
  g_clear_pointer(&self->levels, g_ptr_array_unref);
}

void groups_add_columns(const Groups *self, int group, Sheet *sheet) {
  for (int c = 0; c < self->column_count; c++) {
    const char *name = self->columns[c];
    const bool taken = sheet_has_column(sheet, name) || text_listed(NAMES_OF_RESULTS, name);
    g_autofree char *heading = g_strconcat(name, taken ? "_given" : "", NULL);
    sheet_text(sheet, heading, group < 0 ? "" : ((GStrv)self->levels->pdata[group])[c]);
  }
  sheet_end_labels(sheet);
}

static Status read_categories(const Table *table, int column, const char *name,
                              GPtrArray *columns) {
  g_auto(Grouping) levels = rows_by_value(table, column);
  REQUIRE(levels.count <= MOST_CATEGORIES,
          "%s: --covariate %s has %d different texts; it needs numbers, or at most %d categories",
          table->path, name, levels.count, MOST_CATEGORIES);
  for (int level = MIN(1, levels.count - 1); level < levels.count; level++) {
    double *values = g_new(double, table->rows);
    for (int row = 0; row < table->rows; row++)
      values[row] = cell_is_blank(table, row, column) ? NAN : (double)(levels.of_row[row] == level);
    g_ptr_array_add(columns, values);
  }
  return PERCEPT_OK;
}

static bool has_a_number(const Table *table, int column) {
  for (int row = 0; row < table->rows; row++)
    if (table_is_number(table_cell(table, row, column))) return true;
  return false;
}

Status covariates_read(const Table *table, const HumanOptions *options, GPtrArray *columns,
                       GString *remarks) {
  for (char **name = options->covariates; name && *name; name++) {
    const guint first = columns->len;
    int column = 0;
    TRY(table_column(table, *name, "--covariate", &column));
    const bool numbers = has_a_number(table, column); /* so that a slip is refused as one */
    if (numbers) g_ptr_array_add(columns, NULL);
    TRY(numbers ? table_numbers(table, column, (double **)&columns->pdata[first])
                : read_categories(table, column, *name, columns));
    const int missing = table->rows - spread_of(columns->pdata[first], table->rows, 1).n;
    REQUIRE(missing < table->rows, "%s: the column of --covariate %s is empty", table->path, *name);
    g_string_append_printf(remarks, "; the baseline has '%s'%s", *name,
                           numbers ? "" : " as categories");
    if (missing) g_string_append_printf(remarks, ", which %d rows lack", missing);
  }
  return PERCEPT_OK;
}
