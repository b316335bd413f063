#include "cohort/input/features.h"

#include <math.h>

#include "base/random.h"
#include "base/table.h"
#include "cohort/words/vocabulary.h"
#include "lexicon/input.h"

enum { MOST_FEATURES = 1000, MOST_SEGMENTS = 4 };
enum { PHONE_ROLE };
static const Role ROLES[] = {
    [PHONE_ROLE] = {.meaning = "phones",
                    .names = "phone phones phoneme phonemes segment segments | ipa arpabet symbol "
                             "label -",
                    .type = ROLE_LABEL,
                    .required = true}};

/* The rows whose mean gives a phone's features: one, or one for each segment of a diphthong. */
typedef struct {
  int count, rows[MOST_SEGMENTS];
} Match;

typedef struct {
  Table *table;
  bool caseless;
  TextIndex *row_of; /* by plain label */
  int phones;
  Match *matches;
  GArray *columns; /* feature x phone */
  Bundle *product;
} Reader;

static void reader_clear(Reader *in) {
  table_destroy(in->table);
  text_index_destroy(in->row_of);
  g_free(in->matches);
  g_array_unref(in->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

/* Dictionaries differ in whether they tie affricates, and in which g they write. */
static char *plain_label(const char *label, bool caseless) {
  GString *plain = g_string_new(label);
  g_string_replace(plain, "\u0361", "", 0);
  g_string_replace(plain, "\u035c", "", 0);
  g_string_replace(plain, "\u0261", "g", 0);
  if (caseless) g_string_ascii_down(plain);
  return g_string_free(plain, FALSE);
}

static bool same_values(const Table *table, int one, int other) {
  for (int c = 0; c < table->columns; c++)
    if (c != table->column_of[PHONE_ROLE] &&
        !g_str_equal(table_cell(table, one, c), table_cell(table, other, c)))
      return false;
  return true;
}

/* Case is ignored unless the table's labels use both, as SAMPA's do. */
static void index_rows(Reader *in) {
  g_autofree const char **labels = g_new0(const char *, in->table->rows + 1);
  for (int row = 0; row < in->table->rows; row++)
    labels[row] = table_text(in->table, row, PHONE_ROLE);
  in->caseless = text_case_of(labels) != NULL;
  in->row_of = text_index_create();
  for (int row = in->table->rows - 1; row >= 0; row--) {
    g_autofree char *plain = plain_label(labels[row], in->caseless);
    text_index_set(in->row_of, plain, row);
  }
}

static int find_row(const Reader *in, const char *label) {
  g_autofree char *plain = plain_label(label, in->caseless);
  return text_index_find(in->row_of, plain);
}

/* As it is written, or without its stress, or, in IPA, by its segments. */
static Match match_phone(const Reader *in, const char *label, bool by_segments) {
  int row = find_row(in, label);
  if (row >= 0) return (Match){1, {row}};
  g_autoptr(GString) unstressed = g_string_new(NULL);
  if (phone_append(&(PhoneRules){0}, label, unstressed) != PERCEPT_OK) return (Match){0};
  row = find_row(in, unstressed->str);
  if (row >= 0) return (Match){1, {row}};
  if (!by_segments) return (Match){0};
  g_autofree char *separated = phones_separate(unstressed->str, IPA_MARKS);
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

static Status match_phones(Reader *in, const char *const *phones, GString *averaged) {
  const bool ipa = any_is_ipa(phones);
  g_autoptr(GString) lacking = g_string_new(NULL);
  in->matches = g_new(Match, in->phones);
  for (int p = 0; p < in->phones; p++) {
    in->matches[p] = match_phone(in, phones[p], ipa);
    if (in->matches[p].count == 0) g_string_append_printf(lacking, " %s", phones[p]);
    if (in->matches[p].count > 1) g_string_append_printf(averaged, " %s", phones[p]);
  }
  REQUIRE(!lacking->len, "%s has no features for these phones of the lexicon:%s", in->table->path,
          lacking->str);
  return PERCEPT_OK;
}

static Status check_repeats(const Reader *in) {
  const Table *table = in->table;
  g_autofree bool *used = g_new0(bool, table->rows);
  for (int p = 0; p < in->phones; p++)
    for (int i = 0; i < in->matches[p].count; i++) used[in->matches[p].rows[i]] = true;
  for (int row = 0; row < table->rows; row++) {
    const char *label = table_text(table, row, PHONE_ROLE);
    const int first = find_row(in, label);
    REQUIRE(!used[first] || same_values(table, first, row),
            "%s:%d: '%s' has other features on line %d", table->path, table_line(table, row), label,
            table_line(table, first));
  }
  return PERCEPT_OK;
}

/* NaN for a text, which names a category. */
static double cell_value(const char *cell) {
  g_autofree char *folded = g_ascii_strdown(cell, -1);
  double number = 0;
  if (text_listed("+ true yes", folded)) return 1;
  if (text_listed("- \u2212 \u2013 false no", folded)) return -1;
  if (!cell[0] || table_is_missing(cell)) return 0;
  return table_to_number(cell, &number) ? number : NAN;
}

static void keep_feature(Reader *in, const char *name, const double *values) {
  g_array_append_vals(in->columns, values, in->phones);
  g_autofree char *folded = text_fold(name);
  bundle_add(in->product, "keys", &(uint64_t){hash_text(folded)}, sizeof(uint64_t));
}

/* Keeps a feature in which the phones differ, stretched to run from 0 to `range`. */
static void add_feature(Reader *in, const char *name, const double *of_row, double range) {
  g_autofree double *values = g_new0(double, in->phones);
  double least = INFINITY, most = -INFINITY;
  for (int p = 0; p < in->phones; p++) {
    const Match *match = &in->matches[p];
    for (int i = 0; i < match->count; i++) values[p] += of_row[match->rows[i]] / match->count;
    least = fmin(least, values[p]);
    most = fmax(most, values[p]);
  }
  if (least == most) return;
  for (int p = 0; p < in->phones; p++) values[p] = range * (values[p] - least) / (most - least);
  keep_feature(in, name, values);
}

/* A change of category changes two features, so each counts a half. */
static void add_categories(Reader *in, int column, double *of_row) {
  const Table *table = in->table;
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (int p = 0; p < in->phones; p++)
    for (int i = 0; i < in->matches[p].count; i++) {
      const char *category = table_cell(table, in->matches[p].rows[i], column);
      if (!g_hash_table_add(seen, (char *)category)) continue;
      for (int row = 0; row < table->rows; row++)
        of_row[row] = g_str_equal(table_cell(table, row, column), category);
      g_autofree char *name = g_strconcat(table->header[column], "=", category, NULL);
      add_feature(in, name, of_row, 0.5);
    }
}

static Status add_column(Reader *in, int column, GString *categorical) {
  const Table *table = in->table;
  g_autofree double *of_row = g_new(double, table->rows);
  int text_row = -1, value_row = -1;
  for (int row = table->rows - 1; row >= 0; row--) {
    const char *cell = table_cell(table, row, column);
    of_row[row] = cell_value(cell);
    if (isnan(of_row[row]))
      text_row = row;
    else if (of_row[row] > 0)
      value_row = row;
  }
  if (text_row < 0) {
    add_feature(in, table->header[column], of_row, 1);
    return PERCEPT_OK;
  }
  REQUIRE(
      value_row < 0,
      "%s:%d: the feature '%s' is '%s', but '%s' on line %d; use +, - and numbers, or else names",
      table->path, table_line(table, text_row), table->header[column],
      table_cell(table, text_row, column), table_cell(table, value_row, column),
      table_line(table, value_row));
  g_string_append_printf(categorical, " %s", table->header[column]);
  add_categories(in, column, of_row);
  return PERCEPT_OK;
}

static bool has_twin(const Reader *in, int phone, size_t features) {
  const double *columns = (const double *)in->columns->data;
  for (int other = 0; other < in->phones; other++) {
    size_t same = 0;
    while (same < features &&
           columns[same * in->phones + phone] == columns[same * in->phones + other])
      same++;
    if (other != phone && same == features) return true;
  }
  return false;
}

/* Phones with the same features would get the same pattern. Each gets half a feature of its own. */
static void part_twins(Reader *in, const char *const *phones, GString *twins) {
  const size_t features = in->columns->len / in->phones;
  g_autofree double *values = g_new0(double, in->phones);
  for (int p = 0; p < in->phones; p++) {
    if (!has_twin(in, p, features)) continue;
    g_autofree char *name = g_strdup_printf("%d %s", p, phones[p]);
    values[p] = 0.5;
    keep_feature(in, name, values);
    values[p] = 0;
    g_string_append_printf(twins, " %s", phones[p]);
  }
}

static Status open_table(const Parameters *parameters, Assets *assets, Table **table) {
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  const Value *value = parameter(parameters, "phone_features");
  if (g_str_equal(value->text, "arpabet"))
    text = arpabet_features();
  else
    TRY(input_read(parameters, assets, "phone_features", &path, &text));
  return value_blame(value, table_load(path ? path : value->text, text, HEADER_ALWAYS, ROLES,
                                       G_N_ELEMENTS(ROLES), table));
}

static Status read_features(Reader *in, const char *const *phones, Assets *assets,
                            const char *label) {
  const Table *table = in->table;
  g_autoptr(GString) averaged = g_string_new(NULL);
  g_autoptr(GString) categorical = g_string_new(NULL);
  REQUIRE(table->columns <= MOST_FEATURES, "%s: more than the limit of %d features", table->path,
          MOST_FEATURES);
  index_rows(in);
  TRY(match_phones(in, phones, averaged));
  TRY(check_repeats(in));
  for (int c = 0; c < table->columns; c++)
    if (c != table->column_of[PHONE_ROLE] && !table_counts_rows(table, c))
      TRY(add_column(in, c, categorical));
  const int given = (int)in->columns->len / in->phones;
  REQUIRE(given || in->phones == 1, "%s: no feature tells the lexicon's phones apart", table->path);
  g_autoptr(GString) twins = g_string_new(NULL);
  part_twins(in, phones, twins);
  const int count = (int)in->columns->len / in->phones;
  for (int p = 0; p < in->phones; p++)
    for (int f = 0; f < count; f++)
      bundle_add_double(in->product, "values",
                        g_array_index(in->columns, double, (size_t)f * in->phones + p));
  assets_note(assets, "Features %s: %d in which the %d phones differ%s%s%s%s%s%s.", label, given,
              in->phones, categorical->len ? "; read as categories:" : "", categorical->str,
              averaged->len ? "; the mean of their segments for:" : "", averaged->str,
              twins->len ? "; a feature of their own for those that are alike in all:" : "",
              twins->str);
  return PERCEPT_OK;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *value = parameter(parameters, "phone_features");
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  g_autofree const char **phones = vocabulary_phones(parameters, assets);
  g_auto(Reader) in = {.phones = (int)g_strv_length((char **)phones),
                       .columns = g_array_new(FALSE, FALSE, sizeof(double)),
                       .product = product};
  TRY(open_table(parameters, assets, &in.table));
  return value_blame(value, read_features(&in, phones, assets, value->text));
}

static const Recipe RECIPE = {"features", LEXICON_KEYS " phone_features", build};

Status features_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &RECIPE, parameters);
}

Features features_get(const Parameters *parameters, const Assets *assets) {
  const Bundle *product = assets_get(assets, &RECIPE, parameters);
  const size_t count = bundle_count(product, "keys", sizeof(uint64_t));
  if (!count) return (Features){0};
  return (Features){.phones = (int)(bundle_count(product, "values", sizeof(double)) / count),
                    .count = (int)count,
                    .values = bundle_get(product, "values", NULL),
                    .keys = bundle_get(product, "keys", NULL)};
}

double features_distance(const Features *self, int one, int other) {
  if (!self->count) return one != other;
  double distance = 0;
  for (size_t f = 0; f < (size_t)self->count; f++)
    distance += fabs(self->values[(size_t)one * self->count + f] -
                     self->values[(size_t)other * self->count + f]);
  return distance;
}
