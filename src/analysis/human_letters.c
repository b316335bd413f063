#include "analysis/human_letters.h"

#include <math.h>

#include "base/text.h"
#include "stats/correlation.h"
#include "stats/internal.h"

static const char *const *human_labels(const Human *human) {
  return (const char *const *)human->items->pdata;
}

static int row_of(const Human *human, const Ensemble *ensemble, const Cell *cell, int item) {
  return text_find(cell->forms ? cell->forms[item] : item_labels(ensemble)[item],
                   human_labels(human));
}

Status human_check_letters(const Human *human, const Ensemble *ensemble, bool common_only) {
  REQUIRE(!human->repeated,
          "%s:%d: the letter '%s' is duplicated; trials need a participant column "
          "(--participant-column), and conditions a filter (--where)",
          human->path, human->repeated_line, human->repeated);
  int other_case = 0, twice = -1;
  for (int row = 0; row < human->item_count; row++) {
    const char *label = human_labels(human)[row];
    const int item = text_find(label, item_labels(ensemble));
    REQUIRE(item >= 0 || common_only,
            "%s:%d: unknown letter '%s'; --common-letters leaves such letters out", human->path,
            human->lines[row], label);
    if (item >= 0 && text_find(item_labels(ensemble)[item], human_labels(human)) != row)
      other_case++, twice = row;
  }
  /* A whole second alphabet is another condition, but a few letters in both cases are slips. */
  REQUIRE(twice < 0 || 4 * other_case > human->item_count,
          "%s:%d: the letter '%s' is duplicated, in another case", human->path, human->lines[twice],
          human_labels(human)[twice]);
  g_autoptr(GString) missing = g_string_new(NULL);
  for (int item = 0; item < item_count(ensemble); item++)
    if (row_of(human, ensemble, cell_at(ensemble, 0), item) < 0)
      g_string_append_printf(missing, " '%s'", item_labels(ensemble)[item]);
  REQUIRE(!missing->len || common_only, "%s: missing letter%s; --common-letters compares the rest",
          human->path, missing->str);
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
  g_autoptr(GArray) measures = g_array_new(FALSE, FALSE, sizeof(double));
  for (size_t at = 0; at < (size_t)human->participants * human->item_count;
       at += human->item_count) {
    g_autofree double *times = line_up(human->own_times + at, rows, items);
    g_autofree double *delayed =
        line_up(human->own_delayed ? human->own_delayed + at : NULL, rows, items);
    g_autofree double *measure = measure_of(times, delayed, items);
    g_array_append_vals(measures, measure, items);
  }
  const Internal agreement =
      internal_correlation((double *)measures->data, human->participants, items);
  return sqrt(ensemble_reliability(agreement.r, agreement.usable_runs));
}

HumanProfile human_profile(const Human *human, const Ensemble *ensemble, const Cell *cell) {
  const int items = item_count(ensemble);
  g_autofree int *rows = g_new0(int, items);
  for (int item = 0; item < items; item++) rows[item] = row_of(human, ensemble, cell, item);
  HumanProfile profile = {line_up(human->times, rows, items), line_up(human->delayed, rows, items),
                          NULL, noise_ceiling(human, rows, items)};
  profile.measure = measure_of(profile.times, profile.delayed, items);
  return profile;
}

void human_profile_clear(HumanProfile *profile) {
  g_free(profile->times);
  g_free(profile->delayed);
  g_free(profile->measure);
}
