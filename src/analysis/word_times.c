#include "analysis/word_times.h"

#include <math.h>

#include "base/text.h"
#include "stats/correlation.h"

enum { UNIQUENESS, RECOGNITION, COHORT, LENGTH, FREQUENCY, MEASURES, PREDICTORS = LENGTH };
static const char *const PREDICTOR_NAMES[] = {"uniqueness_point", "recognition_point",
                                              "mean_log_cohort_size"};

typedef struct {
  const Study *study;
  const Human *human;
  Sheet *sheet;
  GHashTable *item_of; /* folded spelling -> item + 1 */
  int cell, matched;
  double *sums, *counts; /* MEASURES x items */
} Comparer;

static void print_cell(Comparer *self) {
  const size_t items = self->human->item_count;
  for (size_t i = 0; i < MEASURES * items; i++) self->sums[i] /= self->counts[i];
  double *frequencies = self->sums + FREQUENCY * items;
  for (size_t i = 0; i < items; i++)
    frequencies[i] = log1p(self->human->frequencies ? self->human->frequencies[i] : frequencies[i]);
  const double *controls[] = {self->sums + LENGTH * items, frequencies};
  const int control_count = spread_of(frequencies, (int)items, 1).n ? 2 : 1;
  for (size_t p = 0; p < PREDICTORS; p++) {
    const Correlation plain = pearson(self->sums + p * items, self->human->times, (int)items);
    const Correlation partial = partial_correlation(self->sums + p * items, self->human->times,
                                                    controls, control_count, (int)items);
    design_add_columns(self->study, self->cell, self->sheet);
    sheet_text(self->sheet, "predictor", PREDICTOR_NAMES[p]);
    sheet_number(self->sheet, "n", plain.n, 0);
    sheet_number(self->sheet, "human_correlation", plain.r, 3);
    sheet_number(self->sheet, "p", plain.p, 4);
    sheet_text(self->sheet, "controls", control_count > 1 ? "length and frequency" : "length");
    sheet_number(self->sheet, "partial_n", partial.n, 0);
    sheet_number(self->sheet, "partial_correlation", partial.r, 3);
    sheet_number(self->sheet, "partial_low", partial.low, 3);
    sheet_number(self->sheet, "partial_high", partial.high, 3);
    sheet_number(self->sheet, "partial_p", partial.p, 4);
    sheet_end_row(self->sheet);
  }
  memset(self->sums, 0, 2 * (size_t)MEASURES * items * sizeof(double));
}

static void credit(Comparer *self, const char *spelling, const double *values) {
  g_autofree char *folded = text_fold(spelling);
  const int item = GPOINTER_TO_INT(g_hash_table_lookup(self->item_of, folded)) - 1;
  for (size_t m = 0, at = item; item >= 0 && m < MEASURES; m++, at += self->human->item_count)
    if (!isnan(values[m])) self->sums[at] += values[m], self->counts[at]++;
  self->matched += item >= 0;
}

static Status add_run(int job, const Bundle *record, void *context) {
  Comparer *self = context;
  const int cell = job / design_runs(self->study);
  if (cell != self->cell && self->cell >= 0) print_cell(self);
  self->cell = cell;
  size_t words = 0;
  g_autofree const char **spellings = bundle_texts(record, "word", &words);
  g_autofree const char **homophones = bundle_texts(record, "homophones", NULL);
  const int *lengths = bundle_get(record, "word_length", NULL),
            *unique = bundle_get(record, "uniqueness_point", NULL);
  const int *sizes = bundle_get(record, "cohort_size", NULL);
  const float *recognised = bundle_get(record, "recognition_point", NULL),
              *frequencies = bundle_get(record, "word_frequency", NULL);
  for (size_t w = 0; w < words; w++) {
    double values[MEASURES] = {unique[w], recognised[w], 0, lengths[w], frequencies[w]};
    for (int i = 0; i < lengths[w]; i++) values[COHORT] += log(*sizes++) / lengths[w];
    credit(self, spellings[w], values);
    g_auto(GStrv) others = g_strsplit(homophones[w], "|", -1);
    for (char **other = others; *other; other++) credit(self, *other, values);
  }
  return PERCEPT_OK;
}

Status word_times_print(Results *results, const Human *human, bool csv, FILE *out) {
  static const char *const needed[] = {"word",
                                       "homophones",
                                       "word_length",
                                       "word_frequency",
                                       "uniqueness_point",
                                       "recognition_point",
                                       "cohort_size",
                                       NULL};
  for (const char *const *name = needed; *name; name++)
    REQUIRE(dataset_has(results->dataset, *name),
            "%s has no results for each word; run it with word_results: yes", results->path);
  g_autoptr(GHashTable) item_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (int i = human->item_count - 1; i >= 0; i--)
    g_hash_table_insert(item_of, text_fold(human->items->pdata[i]), GINT_TO_POINTER(i + 1));
  const size_t size = (size_t)MEASURES * human->item_count;
  g_autofree double *sums = g_new0(double, 2 * size);
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  Comparer self = {results->study, human, sheet, item_of, -1, 0, sums, sums + size};
  TRY(results_each_record(results, needed, add_run, &self));
  REQUIRE(self.matched, "none of the words in %s is in %s", human->path, results->path);
  print_cell(&self);
  return PERCEPT_OK;
}
