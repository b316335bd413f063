#include "cohort/input/feature_rows.h"

#include "base/text.h"
#include "lexicon/phones.h"

typedef struct {
  const Table *table;
  int column;
  bool caseless;
  TextIndex *row_of; /* by plain label */
  int phones;
  Match *matches;
} Matcher;

static char *plain_label(const char *label, bool caseless) {
  g_autofree char *plain = phone_plain(label);
  return caseless ? g_ascii_strdown(plain, -1) : g_steal_pointer(&plain);
}

static bool same_values(const Matcher *in, int one, int other) {
  const Table *table = in->table;
  for (int c = 0; c < table->columns; c++)
    if (c != in->column && !g_str_equal(table_cell(table, one, c), table_cell(table, other, c)))
      return false;
  return true;
}

/* Case is ignored unless the table's labels use both, as SAMPA's do. */
static void index_rows(Matcher *in) {
  g_autofree const char **labels = g_new0(const char *, in->table->rows + 1);
  for (int row = 0; row < in->table->rows; row++)
    labels[row] = table_cell(in->table, row, in->column);
  in->caseless = text_case_of(labels) != NULL;
  for (int row = in->table->rows - 1; row >= 0; row--) {
    g_autofree char *plain = plain_label(labels[row], in->caseless);
    text_index_set(in->row_of, plain, row);
  }
}

static int find_row(const Matcher *in, const char *label) {
  g_autofree char *plain = plain_label(label, in->caseless);
  return text_index_find(in->row_of, plain);
}

/* As it is written, or without its stress, or, in IPA, by its segments. */
static Match match_phone(const Matcher *in, const char *label, bool by_segments) {
  int row = find_row(in, label);
  if (row >= 0) return (Match){1, {row}};
  g_autoptr(GString) unstressed = g_string_new(NULL);
  if (phone_append(&(PhoneRules){0}, label, unstressed) != PERCEPT_OK) return (Match){0};
  row = find_row(in, unstressed->str);
  if (row >= 0) return (Match){1, {row}};
  if (!by_segments) return (Match){0};
  g_autofree char *untied = phone_plain(unstressed->str);
  g_autofree char *separated = phones_separate(untied, IPA_MARKS);
  char *rest = separated;
  Match match = {0};
  for (const char *segment = text_token(&rest); segment; segment = text_token(&rest)) {
    row = find_row(in, segment);
    if (row < 0 || match.count == MOST_SEGMENTS) return (Match){0};
    match.rows[match.count++] = row;
  }
  return match;
}

static bool any_is_ipa(const char *const *phones) {
  for (; *phones; phones++)
    if (!g_str_is_ascii(*phones)) return true;
  return false;
}

static Status match_phones(Matcher *in, const char *const *phones) {
  const bool ipa = any_is_ipa(phones);
  g_autoptr(GString) lacking = g_string_new(NULL);
  for (int p = 0; p < in->phones; p++) {
    in->matches[p] = match_phone(in, phones[p], ipa);
    if (in->matches[p].count == 0) g_string_append_printf(lacking, " %s", phones[p]);
  }
  REQUIRE(!lacking->len,
          "%s has no features for these phones of the lexicon:%s; give them rows, or fold them "
          "with phone_map",
          in->table->path, lacking->str);
  return PERCEPT_OK;
}

static Status check_repeats(const Matcher *in) {
  const Table *table = in->table;
  g_autofree bool *used = g_new0(bool, table->rows);
  for (int p = 0; p < in->phones; p++)
    for (int i = 0; i < in->matches[p].count; i++) used[in->matches[p].rows[i]] = true;
  for (int row = 0; row < table->rows; row++) {
    const char *label = table_cell(table, row, in->column);
    const int first = find_row(in, label);
    REQUIRE(!used[first] || same_values(in, first, row),
            "%s:%d: '%s' has other features on line %d", table->path, table_line(table, row), label,
            table_line(table, first));
  }
  return PERCEPT_OK;
}

Status feature_rows_match(const Table *table, int column, const char *const *phones,
                          Match *matches) {
  g_autoptr(TextIndex) row_of = text_index_create();
  Matcher in = {.table = table,
                .column = column,
                .row_of = row_of,
                .phones = (int)g_strv_length((char **)phones)};
  in.matches = matches;
  index_rows(&in);
  TRY(match_phones(&in, phones));
  return check_repeats(&in);
}
