#include "cohort/input/feature_rows.h"

#include "base/text.h"
#include "lexicon/phones.h"

/* The IPA writes some phones in two ways, such as ts and t͡s, and a table may have a row for each.
 */
typedef enum { AS_WRITTEN, RESPELT, SPELLINGS } Spelling;

typedef struct {
  const Table *table;
  int column;
  const bool *is_feature;
  bool caseless;
  TextIndex *first_row[SPELLINGS];  /* by label */
  int *rival[SPELLINGS];            /* for such a row: a later one with other features, or 0 */
  int doubtful_row, doubtful_rival; /* the latest pair of those that a phone has met */
} Matcher;

static void matcher_clear(Matcher *in) {
  for (Spelling spelling = 0; spelling < SPELLINGS; spelling++) {
    text_index_destroy(in->first_row[spelling]);
    g_free(in->rival[spelling]);
  }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matcher, matcher_clear)

static const char *label_of(const Matcher *in, int row) {
  return table_unguarded(in->table, table_cell(in->table, row, in->column));
}

static char *key_of(const Matcher *in, const char *label, Spelling spelling) {
  g_autofree char *key = spelling == RESPELT ? phone_plain(label) : g_strdup(label);
  return in->caseless ? g_ascii_strdown(key, -1) : g_steal_pointer(&key);
}

static bool same_features(const Matcher *in, int one, int other) {
  const Table *table = in->table;
  for (int c = 0; c < table->columns; c++)
    if (in->is_feature[c] && !g_str_equal(table_cell(table, one, c), table_cell(table, other, c)))
      return false;
  return true;
}

/* Case is ignored unless the table's labels use both, as SAMPA's do. */
static void index_rows(Matcher *in) {
  const int rows = in->table->rows;
  g_autofree const char **labels = g_new0(const char *, rows + 1);
  for (int row = 0; row < rows; row++) labels[row] = label_of(in, row);
  in->caseless = text_case_of(labels) != NULL;
  for (Spelling spelling = 0; spelling < SPELLINGS; spelling++) {
    in->first_row[spelling] = text_index_create();
    in->rival[spelling] = g_new0(int, rows);
    for (int row = 0; row < rows; row++) {
      g_autofree char *key = key_of(in, labels[row], spelling);
      const int first = text_index_find(in->first_row[spelling], key);
      if (first < 0)
        text_index_set(in->first_row[spelling], key, row);
      else if (!same_features(in, first, row))
        in->rival[spelling][first] = row;
    }
  }
}

/* The row that is spelt as the label is, or else in another way; or -1. */
static int find_row(Matcher *in, const char *label) {
  for (Spelling spelling = 0; spelling < SPELLINGS; spelling++) {
    g_autofree char *key = key_of(in, label, spelling);
    const int row = text_index_find(in->first_row[spelling], key);
    if (row < 0) continue;
    if (in->rival[spelling][row]) {
      in->doubtful_row = row;
      in->doubtful_rival = in->rival[spelling][row];
    }
    return row;
  }
  return -1;
}

/* As it is written, or without its stress, or, in IPA, by its segments. */
static Match match_phone(Matcher *in, const char *label, bool by_segments) {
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

Status feature_rows_match(const Table *table, int column, const bool *is_feature,
                          const char *const *phones, Match *matches) {
  g_auto(Matcher) in = {.table = table, .column = column, .is_feature = is_feature};
  index_rows(&in);
  const bool ipa = any_is_ipa(phones);
  g_autoptr(GString) lacking = g_string_new(NULL);
  for (int p = 0; phones[p]; p++) {
    matches[p] = match_phone(&in, phones[p], ipa);
    if (matches[p].count == 0) g_string_append_printf(lacking, " %s", phones[p]);
    REQUIRE(!in.doubtful_rival,
            "%s:%d: '%s' has other features on line %d; keep one row for the phone '%s'",
            table->path, table_line(table, in.doubtful_rival), label_of(&in, in.doubtful_rival),
            table_line(table, in.doubtful_row), phones[p]);
  }
  REQUIRE(!lacking->len,
          "%s has no features for these phones of the lexicon:%s; give them rows, or fold them "
          "with phone_map",
          table->path, lacking->str);
  return PERCEPT_OK;
}
