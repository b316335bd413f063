#include "cohort/input/features.h"

#include <math.h>

#include "base/random.h"
#include "cohort/input/feature_rows.h"
#include "cohort/words/vocabulary.h"
#include "lexicon/input.h"

#define NOTE_NAMES                                                                                 \
  "example* *example examples* *examples asin keyword word words note notes comment comments "     \
  "remark remarks description gloss name source *id frequency freq count"

enum { MOST_FEATURES = 1000 };
static const Role PHONE_COLUMN = {
    .meaning = "phones",
    .names = "phone phones phoneme phonemes segment segments | ipa arpabet symbol label -",
    .type = ROLE_LABEL,
    .required = true};

typedef struct {
  Table *table;
  int phones;
  Match *matches;
  bool *is_used;   /* for each row: whether a phone of the lexicon has it */
  GArray *columns; /* feature x phone */
  Bundle *product;
} Reader;

static void reader_clear(Reader *in) {
  table_destroy(in->table);
  g_free(in->matches);
  g_free(in->is_used);
  g_array_unref(in->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

#define MINUS_SIGNS "- \u2212 \u2013"

/* The mean of signs that change in the course of a phone, such as the +,- of a prenasalised stop;
   NaN for any other text. */
static double contour_value(const char *cell) {
  g_auto(GStrv) signs = g_strsplit(cell, ",", -1);
  double sum = 0;
  for (char **sign = signs; *sign; sign++) {
    if (!text_listed("+ 0 " MINUS_SIGNS, g_strstrip(*sign))) return NAN;
    sum += g_str_equal(*sign, "+") - text_listed(MINUS_SIGNS, *sign);
  }
  return sum / g_strv_length(signs);
}

/* NaN for a text, which names a category. */
static double cell_value(const char *cell) {
  g_autofree char *folded = g_ascii_strdown(cell, -1);
  double number = 0;
  if (text_listed("+ true yes", folded)) return 1;
  if (text_listed(MINUS_SIGNS " false no", folded)) return -1;
  if (table_is_missing(cell)) return 0;
  return table_to_number(cell, &number) ? number : contour_value(cell);
}

static const char *cell_at(const Table *table, int row, int column) {
  return table_unguarded(table, table_cell(table, row, column));
}

/* A column with another text in every row says nothing of which phones are alike. */
static Status check_for_notes(const Table *table, int column, bool *is_note) {
  enum { FEWEST_ROWS = 3, TOO_MANY_CATEGORIES = 12 };
  g_autoptr(TextIndex) values = text_index_create();
  int filled = 0, texts = 0;
  for (int row = 0; row < table->rows; row++) {
    const char *cell = cell_at(table, row, column);
    const int known = text_index_count(values);
    filled += cell[0] != '\0';
    if (text_index_add(values, cell) == known) texts += isnan(cell_value(cell)) != 0;
  }
  const bool all_differ = texts && text_index_count(values) == table->rows;
  *is_note = table_is_named(table, column, NOTE_NAMES) ||
             (all_differ && filled >= FEWEST_ROWS && 2 * texts > filled);
  REQUIRE(*is_note || texts < TOO_MANY_CATEGORIES || 4 * texts <= 3 * filled,
          "%s: '%s' has another text in nearly every row; if those are notes, call the column "
          "'notes', or else set feature_notes to none",
          table->path, table->header[column]);
  return PERCEPT_OK;
}

/* Lists in `ignored` the columns that are neither the phones nor features. */
static Status find_features(const Table *table, bool seeks_notes, bool *is_feature,
                            GString *ignored) {
  for (int c = 0; c < table->columns; c++) {
    if (c == table->column_of[0]) continue;
    bool is_note = seeks_notes && !table->header[c][0];
    if (seeks_notes && !is_note) TRY(check_for_notes(table, c, &is_note));
    is_feature[c] = !is_note && !table_counts_rows(table, c);
    if (!is_feature[c])
      table_append_name(g_string_append(ignored, ignored->len ? ", " : " "), table, c);
  }
  return PERCEPT_OK;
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

/* Adds a feature for each category of a column, and lists them in `note`. Two phones of different
   categories then differ in two features, so each runs from 0 to a half. */
static void add_categories(Reader *in, int column, double *of_row, GString *note) {
  const Table *table = in->table;
  g_autoptr(GPtrArray) categories = g_ptr_array_new_with_free_func(g_free);
  for (int row = 0; row < table->rows; row++)
    g_ptr_array_add(categories, text_fold(cell_at(table, row, column)));
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_string_append_printf(note, " %s (", table->header[column]);
  for (int p = 0; p < in->phones; p++)
    for (int i = 0; i < in->matches[p].count; i++) {
      char *category = categories->pdata[in->matches[p].rows[i]];
      if (!g_hash_table_add(seen, category)) continue;
      for (int row = 0; row < table->rows; row++)
        of_row[row] = g_str_equal(categories->pdata[row], category);
      g_autofree char *name = g_strconcat(table->header[column], "=", category, NULL);
      add_feature(in, name, of_row, 0.5);
      g_string_append_printf(note, "%s%s", g_hash_table_size(seen) > 1 ? ", " : "", category);
    }
  g_string_append_c(note, ')');
}

static Status add_column(Reader *in, int column, GString *categorical) {
  const Table *table = in->table;
  g_autofree double *of_row = g_new(double, table->rows);
  int text_row = -1, value_row = -1;
  for (int row = table->rows - 1; row >= 0; row--) {
    of_row[row] = in->is_used[row] ? cell_value(cell_at(table, row, column)) : 0;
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
  add_categories(in, column, of_row, categorical);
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
static void separate_twins(Reader *in, const char *const *phones, GString *twins) {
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
  if (!value_is_file(value)) {
    *table = arpabet_features();
  } else {
    TRY(input_read(parameters, assets, "phone_features", &path, &text));
    TRY(value_blame(value, table_parse(path, text, HEADER_ALWAYS, table)));
  }
  return value_blame(value, table_assign(*table, &PHONE_COLUMN, 1));
}

/* Appends "; HEADING: LIST" to a note, unless the list is empty. */
static void add_remark(GString *note, const char *heading, const GString *list) {
  if (list->len) g_string_append_printf(note, "; %s:%s", heading, list->str);
}

static Status read_features(Reader *in, const char *const *phones, bool seeks_notes,
                            GString *note) {
  const Table *table = in->table;
  g_autoptr(GString) ignored = g_string_new(NULL);
  g_autoptr(GString) averaged = g_string_new(NULL);
  g_autoptr(GString) categorical = g_string_new(NULL);
  REQUIRE(table->columns <= MOST_FEATURES, "%s: more than the limit of %d features", table->path,
          MOST_FEATURES);
  g_autofree bool *is_feature = g_new0(bool, table->columns);
  TRY(find_features(table, seeks_notes, is_feature, ignored));
  in->matches = g_new0(Match, in->phones);
  in->is_used = g_new0(bool, table->rows);
  TRY(feature_rows_match(table, table->column_of[0], is_feature, phones, in->matches));
  for (int p = 0; p < in->phones; p++) {
    const Match *match = &in->matches[p];
    if (match->count > 1) g_string_append_printf(averaged, " %s", phones[p]);
    for (int i = 0; i < match->count; i++) in->is_used[match->rows[i]] = true;
  }
  for (int c = 0; c < table->columns; c++)
    if (is_feature[c]) TRY(add_column(in, c, categorical));
  const int given = (int)in->columns->len / in->phones;
  REQUIRE(given || in->phones == 1, "%s: no feature tells the lexicon's phones apart%s%s",
          table->path,
          ignored->len ? "; unless feature_notes is none, these columns are ignored:" : "",
          ignored->str);
  g_autoptr(GString) twins = g_string_new(NULL);
  separate_twins(in, phones, twins);
  const int count = (int)in->columns->len / in->phones;
  for (int p = 0; p < in->phones; p++)
    for (int f = 0; f < count; f++)
      bundle_add_double(in->product, "values",
                        g_array_index(in->columns, double, (size_t)f * in->phones + p));
  g_string_printf(note, "%d in which the %d phones differ", given, in->phones);
  add_remark(note, "read as categories", categorical);
  add_remark(note, "ignored", ignored);
  add_remark(note, "the mean of their segments for", averaged);
  add_remark(note, "a feature of their own for those that are alike in all", twins);
  if (table_left_out(table))
    g_string_append_printf(note, "; rows left out: %s", table_left_out(table));
  return PERCEPT_OK;
}

static bool are_arpabet(const char *const *phones) {
  for (; *phones; phones++)
    if (!phone_is_arpabet(*phones) && !phone_is_timit(*phones)) return false;
  return true;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *value = parameter(parameters, "phone_features");
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  g_autofree const char **phones = vocabulary_phones(parameters, assets);
  const bool automatic = g_str_equal(value->text, "auto");
  if (automatic && !are_arpabet(phones)) return PERCEPT_OK;
  g_auto(Reader) in = {.phones = (int)g_strv_length((char **)phones),
                       .columns = g_array_new(FALSE, FALSE, sizeof(double)),
                       .product = product};
  TRY(open_table(parameters, assets, &in.table));
  g_autoptr(GString) note = g_string_new(NULL);
  const bool seeks_notes = parameter_is(parameters, "feature_notes", "auto");
  TRY(value_blame(value, read_features(&in, phones, seeks_notes, note)));
  assets_note(assets, "Features %s: %s.", automatic ? "arpabet" : value->text, note->str);
  return PERCEPT_OK;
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
