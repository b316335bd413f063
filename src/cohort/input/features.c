#include "cohort/input/features.h"

#include <math.h>

#include "base/random.h"
#include "cohort/input/feature_rows.h"
#include "cohort/words/vocabulary.h"
#include "lexicon/input.h"

enum { MOST_FEATURES = 1000 };
enum { PHONE_ROLE };
static const Role ROLES[] = {
    [PHONE_ROLE] = {.meaning = "phones",
                    .names = "phone phones phoneme phonemes segment segments | ipa arpabet symbol "
                             "label -",
                    .type = ROLE_LABEL,
                    .required = true}};

typedef struct {
  Table *table;
  int phones;
  Match *matches;
  GArray *columns; /* feature x phone */
  Bundle *product;
} Reader;

static void reader_clear(Reader *in) {
  table_destroy(in->table);
  g_free(in->matches);
  g_array_unref(in->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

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

/* A change of category changes two features, so each counts a half. Lists them in `note`. */
static void add_categories(Reader *in, int column, double *of_row, GString *note) {
  const Table *table = in->table;
  g_autoptr(GPtrArray) categories = g_ptr_array_new_with_free_func(g_free);
  for (int row = 0; row < table->rows; row++)
    g_ptr_array_add(categories, text_fold(table_cell(table, row, column)));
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
  in->matches = g_new0(Match, in->phones);
  TRY(feature_rows_match(table, table->column_of[PHONE_ROLE], phones, in->matches));
  for (int p = 0; p < in->phones; p++)
    if (in->matches[p].count > 1) g_string_append_printf(averaged, " %s", phones[p]);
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
