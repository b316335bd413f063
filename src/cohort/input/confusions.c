#include "cohort/input/confusions.h"

#include <math.h>

#include "cohort/words/vocabulary.h"
#include "lexicon/input.h"
#include "stats/correlation.h"
#include "tables/matrix_table.h"

static const char *const KEYS[] = {
    [IN_TRAINING] = "train_confusions", [IN_TESTS] = "phone_confusions"};

Status confusions_read(const Parameters *parameters, Assets *assets, ConfusionUse use,
                       const char *const *phones, Bundle *product) {
  if (parameter_is(parameters, KEYS[use], "none")) return PERCEPT_OK;
  const size_t count = g_strv_length((char **)phones);
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_autofree double *totals = NULL;
  size_t listed = 0;
  TRY(input_read(parameters, assets, KEYS[use], &path, &text));
  TRY(matrix_table_parse(path, text, (int)count, phone_find, phones, &totals));
  for (size_t spoken = 0; spoken < count; spoken++) {
    double *row = totals + spoken * count, total = 0;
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
    listed += total > 0;
    for (size_t heard = spoken; use == IN_TESTS && total == 0 && heard < count; heard++)
      row[heard] = 1;
  }
  bundle_add(product, "confusions", totals, count * count * sizeof(double));
  assets_note(assets, "%s %s: rows for %zu of %zu phones; the others %s.",
              use == IN_TESTS ? "Confusions" : "Training confusions",
              parameter_text(parameters, KEYS[use]), listed, count,
              use == IN_TESTS ? "are always heard right" : "follow confusion_rate");
  return PERCEPT_OK;
}

static Status read_for_training(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autofree const char **phones = vocabulary_phones(parameters, assets);
  return confusions_read(parameters, assets, IN_TRAINING, phones, product);
}

static Status read_for_tests(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autofree const char **phones = vocabulary_phones(parameters, assets);
  return confusions_read(parameters, assets, IN_TESTS, phones, product);
}

static const Recipe RECIPES[] = {
    [IN_TRAINING] = {"training confusions", LEXICON_KEYS " train_confusions", read_for_training},
    [IN_TESTS] = {"confusions", LEXICON_KEYS " phone_confusions", read_for_tests}};

Status confusions_prepare(const Parameters *parameters, Assets *assets) {
  TRY(assets_prepare(assets, &RECIPES[IN_TRAINING], parameters));
  return assets_prepare(assets, &RECIPES[IN_TESTS], parameters);
}

const double *confusions_get(const Run *run, ConfusionUse use) {
  return bundle_get(assets_get(run->assets, &RECIPES[use], run->parameters), "confusions", NULL);
}
