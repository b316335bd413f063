#include "cohort/input/confusions.h"

#include <math.h>

#include "cohort/words/vocabulary.h"
#include "lexicon/input.h"
#include "stats/correlation.h"
#include "tables/matrix_table.h"

Status confusions_read(const Parameters *parameters, Assets *assets, const char *key,
                       const char *const *phones, double **totals) {
  const size_t count = g_strv_length((char **)phones);
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  TRY(input_read(parameters, assets, key, &path, &text));
  TRY(matrix_table_parse(path, text, (int)count, phone_find, phones, totals));
  for (size_t spoken = 0; spoken < count; spoken++) {
    double *row = *totals + spoken * count, total = 0;
    for (size_t heard = 0; heard < count; heard++) {
      REQUIRE(!(row[heard] < 0), "%s: the value for '%s' heard as '%s' is negative", path,
              phones[spoken], phones[heard]);
      REQUIRE(heard != spoken || !isnan(row[heard]) || isnan(spread_of(row, (int)count, 1).mean),
              "%s: '%s' needs a value for being heard as itself", path, phones[spoken]);
    }
    for (size_t heard = 0; heard < count; heard++) {
      if (!isnan(row[heard])) total += row[heard];
      row[heard] = total;
    }
  }
  return PERCEPT_OK;
}

Status confusions_read_for_test(const Parameters *parameters, Assets *assets,
                                const char *const *phones, double **totals) {
  const Value *value = parameter(parameters, "phone_confusions");
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  TRY(confusions_read(parameters, assets, "phone_confusions", phones, totals));
  const size_t count = g_strv_length((char **)phones);
  size_t listed = 0;
  for (size_t spoken = 0; spoken < count; spoken++) {
    double *row = *totals + spoken * count;
    const bool has_row = row[count - 1] > 0;
    for (size_t heard = spoken; !has_row && heard < count; heard++) row[heard] = 1;
    listed += has_row;
  }
  assets_note(assets,
              "Confusions %s: rows for %zu of %zu phones; the others are always heard right.",
              value->text, listed, count);
  return PERCEPT_OK;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autofree const char **phones = vocabulary_phones(parameters, assets);
  g_autofree double *totals = NULL;
  const size_t count = g_strv_length((char **)phones);
  TRY(confusions_read_for_test(parameters, assets, phones, &totals));
  if (totals) bundle_add(product, "totals", totals, count * count * sizeof(double));
  return PERCEPT_OK;
}

static const Recipe RECIPE = {"confusions", LEXICON_KEYS " phone_confusions", build};

Status confusions_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &RECIPE, parameters);
}

const double *confusions_get(const Parameters *parameters, const Assets *assets) {
  return bundle_get(assets_get(assets, &RECIPE, parameters), "totals", NULL);
}
