#include "analysis/people/responses.h"

#include <math.h>

#include "base/text.h"
#include "lexicon/counts.h"

#define ITEM_NAMES "item itemid | stimulus stim token | " LETTER_NAMES " " WORD_NAMES " target"
#define RESPONSE_NAMES "response resp answer reported réponse reponse antwort | choice *response"
#define COUNT_NAMES "count counts responsecount nresponses anzahl"
/* These may count the people who gave a response, or describe its word. */
#define DOUBTFUL_COUNT_NAMES                                                                       \
  "n freq frequency total number listeners responses votes proportion prop share percent "         \
  "percentage probability *count"

enum { ITEM, RESPONSE, COUNT, PARTICIPANT, ROLES };
enum { MOST_COVARIATES = 32 };
static const double LARGEST_COUNT = 1e9;

bool holds_responses(const Table *table) {
  return table_has_named(table, ITEM_NAMES) && table_has_named(table, RESPONSE_NAMES);
}

const char *responses_item(const Responses *self, int row) {
  return table_text(self->table, row, ITEM);
}

const char *responses_answer(const Responses *self, int row) {
  const Table *table = self->table;
  return cell_is_blank(table, row, table->column_of[RESPONSE]) ? ""
                                                               : table_text(table, row, RESPONSE);
}

static Status assign_roles(Table *table, const HumanOptions *options) {
  REQUIRE(table->header, "%s: a table of responses needs a header, with item and response",
          table->path);
  const Role roles[ROLES] = {[ITEM] = {.meaning = "items",
                                       .names = ITEM_NAMES,
                                       .type = ROLE_LABEL,
                                       .required = true,
                                       .setting = "--item-column",
                                       .chosen = options->item},
                             [RESPONSE] = {.meaning = "responses",
                                           .names = RESPONSE_NAMES,
                                           .type = ROLE_LABEL,
                                           .required = true,
                                           .setting = "--response-column",
                                           .chosen = options->response},
                             [COUNT] = {.meaning = "counts",
                                        .names = COUNT_NAMES,
                                        .type = ROLE_NUMBER,
                                        .setting = "--count-column",
                                        .chosen = options->count},
                             [PARTICIPANT] = participant_role(options)};
  TRY(table_assign(table, roles, ROLES));
  for (int c = 0; c < table->columns && !options->count && !table_has(table, COUNT); c++)
    REQUIRE(!table_is_named(table, c, DOUBTFUL_COUNT_NAMES) || !table_holds_numbers(table, c),
            "%s: does '%s' count the people who gave each response? Give --count-column %s, or "
            "--count-column none if each row is one trial",
            table->path, table->header[c], table->header[c]);
  return PERCEPT_OK;
}

static Status drop_uncounted(Table *table, bool *marked) {
  g_autofree double *counts = NULL;
  TRY(table_values(table, COUNT, &counts));
  for (int row = 0; counts && row < table->rows; row++) {
    REQUIRE(counts[row] >= 0 && counts[row] <= LARGEST_COUNT && counts[row] == floor(counts[row]),
            "%s:%d: a count must be a whole number of responses, from 0 to %.0f, not '%s'",
            table->path, table_line(table, row), LARGEST_COUNT, table_text(table, row, COUNT));
    marked[row] = counts[row] == 0;
  }
  if (counts) table_drop(table, marked, "with a count of 0");
  return PERCEPT_OK;
}

static Status drop_without_covariates(Table *table, const HumanOptions *options, bool *marked) {
  g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GString) remarks = g_string_new(NULL);
  TRY(covariates_read(table, options, columns, remarks));
  for (int row = 0; row < table->rows; row++) {
    marked[row] = false;
    for (guint c = 0; c < columns->len; c++)
      marked[row] |= isnan(((double *)columns->pdata[c])[row]);
  }
  table_drop(table, marked, "without a covariate");
  return PERCEPT_OK;
}

static Status drop_incomplete(Table *table, const HumanOptions *options) {
  g_autofree bool *marked = g_new0(bool, table->rows);
  for (int row = 0; row < table->rows; row++) marked[row] = !table_text(table, row, ITEM)[0];
  table_drop(table, marked, "without an item");
  TRY(drop_uncounted(table, marked));
  if (table->rows) TRY(drop_without_covariates(table, options, marked));
  g_autofree char *reading = table_reading(table);
  REQUIRE(table->rows, "%s: no row is left (%s)", table->path, reading);
  return PERCEPT_OK;
}

/* One that does not vary stays 0. */
static void add_covariate(Responses *self, int index, const double *values) {
  g_autoptr(TextIndex) distinct = text_index_create();
  g_auto(Grouping) levels = grouping_whole(self->rows);
  double count = 0, mean = 0, variance = 0;
  for (int row = 0; row < self->rows; row++) {
    g_autofree char *value = text_from_number(values[row]);
    levels.of_row[row] = text_index_add(distinct, value);
    count += self->counts[row];
  }
  levels.count = text_index_count(distinct);
  if (levels.count == 1) return;
  grouping_divide(&self->conditions, &levels);
  for (int row = 0; row < self->rows; row++) mean += self->counts[row] / count * values[row];
  for (int row = 0; row < self->rows; row++)
    variance += self->counts[row] / count * pow(values[row] - mean, 2);
  for (int row = 0; variance > 0 && row < self->rows; row++)
    self->covariates[(size_t)row * self->covariate_count + index] =
        (values[row] - mean) / sqrt(variance);
}

static Status add_covariates(Responses *self, const HumanOptions *options, GString *remarks) {
  g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
  TRY(covariates_read(self->table, options, columns, remarks));
  self->covariate_count = (int)columns->len;
  REQUIRE(self->covariate_count <= MOST_COVARIATES,
          "%s: --covariate gives %d numbers and categories; for responses the limit is %d",
          self->table->path, self->covariate_count, MOST_COVARIATES);
  self->covariates = g_new0(double, (size_t)self->rows * self->covariate_count + 1);
  for (int c = 0; c < self->covariate_count; c++) add_covariate(self, c, columns->pdata[c]);
  return PERCEPT_OK;
}

static Members order_rows(const Responses *self) {
  g_auto(Members) by_condition = grouping_members(&self->conditions);
  g_auto(Grouping) groups = grouping_whole(self->rows);
  groups.count = self->groups.rows.count;
  for (int at = 0; at < self->rows; at++)
    groups.of_row[at] = self->groups.rows.of_row[by_condition.rows[at]];
  const Members by_group = grouping_members(&groups);
  for (int at = 0; at < self->rows; at++) by_group.rows[at] = by_condition.rows[by_group.rows[at]];
  return by_group;
}

Status responses_parse(Table *table, const HumanOptions *options, FILE *notes, Responses *self) {
  TRY(assign_roles(table, options));
  TRY(drop_incomplete(table, options));
  TRY(groups_find(table, options, &self->groups));
  self->table = table;
  self->rows = table->rows;
  TRY(table_values(table, COUNT, &self->counts));
  if (!self->counts) {
    self->counts = g_new(double, self->rows);
    for (int row = 0; row < self->rows; row++) self->counts[row] = 1;
  }
  self->participants = rows_by_column(table, table->column_of[PARTICIPANT]);
  self->conditions = rows_by_column(table, table->column_of[ITEM]);
  g_autoptr(GString) remarks = g_string_new(NULL);
  TRY(add_covariates(self, options, remarks));
  self->by_group = order_rows(self);
  g_autofree char *reading = table_reading(table);
  fprintf(notes, "%s: %s%s.%s\n", table->path, reading, remarks->str,
          table_has(table, COUNT) ? "" : " Each row is one response.");
  return PERCEPT_OK;
}

void responses_clear(Responses *self) {
  g_free(self->counts);
  groups_clear(&self->groups);
  grouping_clear(&self->participants);
  g_free(self->covariates);
  grouping_clear(&self->conditions);
  members_clear(&self->by_group);
}
