#include "analysis/fits/human_profile.h"

#include <math.h>

#include "base/text.h"
#include "stats/reliability.h"

static const char *const *human_labels(const Human *human) {
  return (const char *const *)human->items->pdata;
}

/* As text_find, but quick for a label that is there as written. */
static int find(const char *label, const TextIndex *index, const char *const *labels) {
  const int exact = text_index_find(index, label);
  return exact >= 0 ? exact : text_find(label, labels);
}

static int *rows_of(const Human *human, const Ensemble *ensemble, const Cell *cell) {
  g_autoptr(TextIndex) index = text_index_of(human_labels(human));
  int *rows = g_new0(int, item_count(ensemble) + 1);
  for (int item = 0; item < item_count(ensemble); item++)
    rows[item] = find(cell_item_form(ensemble, cell, item), index, human_labels(human));
  return rows;
}

static Status check_known(const Human *human, const Ensemble *ensemble, bool common_only) {
  const char *noun = item_noun(ensemble);
  g_autoptr(TextIndex) index = text_index_of(human_labels(human));
  int other_case = 0, twice = -1;
  for (int row = 0; row < human->item_count; row++) {
    const char *label = human_labels(human)[row];
    const int item = find(label, ensemble->item_of, item_labels(ensemble));
    REQUIRE(item >= 0 || common_only,
            "%s:%d: unknown %s '%s'; --common-letters leaves such %ss out", human->path,
            human->lines[row], noun, label, noun);
    if (item < 0 || find(item_labels(ensemble)[item], index, human_labels(human)) == row) continue;
    other_case++;
    twice = row;
  }
  /* A whole second alphabet is another condition, but a few letters in both cases are slips. */
  REQUIRE(twice < 0 || 4 * other_case > human->item_count,
          "%s:%d: the %s '%s' is duplicated, in another case", human->path, human->lines[twice],
          noun, human_labels(human)[twice]);
  return PERCEPT_OK;
}

Status human_check_items(const Human *human, const Ensemble *ensemble, bool common_only) {
  enum { LONGEST_LIST = 300 };
  const char *noun = item_noun(ensemble);
  REQUIRE(!human->repeated,
          "%s:%d: the %s '%s' is duplicated; trials need a participant column "
          "(--participant-column), and conditions a filter (--where)",
          human->path, human->repeated_line, noun, human->repeated);
  TRY(check_known(human, ensemble, common_only));
  g_autofree int *rows = rows_of(human, ensemble, cell_at(ensemble, 0));
  g_autoptr(GString) missing = g_string_new(NULL);
  for (int item = 0; item < item_count(ensemble) && missing->len < LONGEST_LIST; item++)
    if (rows[item] < 0) g_string_append_printf(missing, " '%s'", item_labels(ensemble)[item]);
  REQUIRE(!missing->len || common_only, "%s: missing %s%s%s; --common-letters compares the rest",
          human->path, noun, missing->str, missing->len < LONGEST_LIST ? "" : " ...");
  return PERCEPT_OK;
}

static double *line_up(const double *values, const int *rows, int items) {
  double *lined = values ? g_new(double, items) : NULL;
  for (int i = 0; lined && i < items; i++) lined[i] = rows[i] < 0 ? NAN : values[rows[i]];
  return lined;
}

/* The paper's section 2.3: what delayed naming, which is articulation alone, leaves unexplained. */
static double *measure_of(const double *times, const double *delayed, int items) {
  return delayed ? regression_residuals(times, &delayed, 1, items)
                 : g_memdup2(times, items * sizeof(double));
}

static double noise_ceiling(const Human *human, const int *rows, int items) {
  if (!human->own_times) return NAN;
  g_autoptr(RunValues) measures = run_values_create();
  for (size_t at = 0; at < (size_t)human->participants * human->item_count;
       at += human->item_count) {
    g_autofree double *times = line_up(human->own_times + at, rows, items);
    g_autofree double *delayed =
        line_up(human->own_delayed ? human->own_delayed + at : NULL, rows, items);
    g_autofree double *measure = measure_of(times, delayed, items);
    run_values_add(measures, (RunEntries){items, NULL, measure});
  }
  return sqrt(reliability_of_means(measures).reliability);
}

HumanProfile human_profile(const Human *human, const Ensemble *ensemble, const Cell *cell) {
  const int items = item_count(ensemble);
  g_autofree int *rows = rows_of(human, ensemble, cell);
  HumanProfile profile = {.times = line_up(human->times, rows, items),
                          .delayed = line_up(human->delayed, rows, items),
                          .noise_ceiling = noise_ceiling(human, rows, items)};
  profile.measure = measure_of(profile.times, profile.delayed, items);
  return profile;
}

void human_profile_clear(HumanProfile *profile) {
  g_free(profile->times);
  g_free(profile->delayed);
  g_free(profile->measure);
}
