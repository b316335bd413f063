#include "analysis/fits/join.h"

#include <math.h>

#include "analysis/fits/matching.h"

static double *people_by_row(const Join *self, const double *of_items) {
  double *values = of_items ? g_new(double, self->rows + 1) : NULL;
  for (int row = 0; values && row < self->rows; row++)
    values[row] = self->item_of_row[row] < 0 ? NAN : of_items[self->item_of_row[row]];
  return values;
}

/* The letter paper's section 2.3: what delayed naming, which is articulation alone, leaves
   unexplained. */
static double *measure_of(const double *times, const double *delayed, int rows) {
  return delayed ? regression_residuals(times, &delayed, 1, rows)
                 : g_memdup2(times, (rows + 1) * sizeof(double));
}

static double *mean_of_part(const Join *self, const RunValues *own, int part, int parts,
                            bool others) {
  if (!own) return NULL;
  const int items = self->people->item_count;
  g_autofree double *means = g_new0(double, items);
  g_autofree int *counts = g_new0(int, items);
  for (int participant = 0; participant < run_count(own); participant++) {
    if ((participant % parts == part) == others) continue;
    const RunEntries entries = run_entries(own, participant);
    for (int i = 0; i < entries.count; i++) {
      means[entries.items[i]] += entries.values[i];
      counts[entries.items[i]]++;
    }
  }
  for (int i = 0; i < items; i++) means[i] = counts[i] ? means[i] / counts[i] : NAN;
  return people_by_row(self, means);
}

double *join_measure_of(const Join *self, int part, int parts, bool others) {
  g_autofree double *times = mean_of_part(self, self->people->own_times, part, parts, others);
  g_autofree double *delayed = mean_of_part(self, self->people->own_delayed, part, parts, others);
  return measure_of(times, delayed, self->rows);
}

/* The mean over the runs for each of the model's items, and the number of values behind it. */
static double *item_means(const Ensemble *ensemble, const Cell *cell, const char *output,
                          double *weights) {
  const int items = item_count(ensemble);
  if (g_strcmp0(output, ensemble->measure) != 0) return cell_means(cell, output, items, weights);
  g_autofree Spread *spreads = run_values_spreads(cell->values, items);
  for (int i = 0; i < items; i++) weights[i] = spreads[i].n;
  return spread_means(spreads, items);
}

/* A row's value is the mean over all the items that match it. NULL if no row has one. */
static double *model_by_row(const Ensemble *ensemble, const Join *self, const GArray *matches,
                            const char *output) {
  g_autofree double *weights = g_new0(double, item_count(ensemble) + 1);
  g_autofree double *means = item_means(ensemble, self->cell, output, weights);
  g_autofree double *totals = g_new0(double, self->rows + 1);
  g_autofree double *values = g_new0(double, self->rows + 1);
  for (guint m = 0; means && m < matches->len; m++) {
    const Match match = g_array_index(matches, Match, m);
    if (weights[match.item] == 0) continue;
    totals[match.row] += weights[match.item];
    values[match.row] +=
        (means[match.item] - values[match.row]) * (weights[match.item] / totals[match.row]);
  }
  for (int row = 0; row < self->rows; row++)
    if (totals[row] == 0) values[row] = NAN;
  return spread_of(values, self->rows, 1).n ? g_steal_pointer(&values) : NULL;
}

/* Words take the frequencies of the people's table, if it has any. A pseudoword's counts as 0. */
static double *log_frequencies(const Ensemble *ensemble, const Join *self, const GArray *matches,
                               const double *of_letters) {
  const Items *items = ensemble->items;
  double *values = NULL;
  if (!items->label) {
    values = of_letters ? g_memdup2(of_letters, self->rows * sizeof(double))
                        : model_by_row(ensemble, self, matches, items->frequency);
    for (int row = 0; values && row < self->rows; row++) values[row] = log(values[row]);
  } else if (self->people->log_frequencies) {
    values = people_by_row(self, self->people->log_frequencies);
  } else if (items->log_frequency) {
    values = model_by_row(ensemble, self, matches, items->log_frequency);
  } else {
    values = model_by_row(ensemble, self, matches, items->frequency);
    for (int row = 0; values && row < self->rows; row++) values[row] = log1p(values[row]);
  }
  for (int row = 0; values && self->is_word && row < self->rows; row++)
    if (!(self->is_word[row] > 0)) values[row] = 0;
  return values;
}

static const char *name_in_use(const Ensemble *ensemble, const char *name) {
  const Items *items = ensemble->items;
  for (int t = 0; name && t < MOST_REPLACED; t++) {
    if (g_strcmp0(items->for_sound[t].name, name) != 0) continue;
    for (int c = 0; c < cell_count(ensemble); c++)
      if (g_hash_table_contains(cell_at(ensemble, c)->tallies, items->for_sound[t].replacement))
        return items->for_sound[t].replacement;
  }
  return name;
}

static void add_baseline(const Ensemble *ensemble, Join *self, const GArray *matches,
                         const double *frequencies) {
  self->length =
      model_by_row(ensemble, self, matches, name_in_use(ensemble, ensemble->items->length));
  self->is_word = model_by_row(ensemble, self, matches, ensemble->items->is_word);
  self->log_frequency = log_frequencies(ensemble, self, matches, frequencies);
  self->baseline = g_ptr_array_new_with_free_func(g_free);
  if (self->length) g_ptr_array_add(self->baseline, self->length);
  if (self->log_frequency) g_ptr_array_add(self->baseline, self->log_frequency);
  if (self->is_word) g_ptr_array_add(self->baseline, self->is_word);
  const GPtrArray *covariates = self->people->covariates;
  for (guint c = 0; c < covariates->len; c++)
    g_ptr_array_add(self->baseline, people_by_row(self, covariates->pdata[c]));
}

static Join join_one(const Joins *all, const Cell *cell, int group, const double *frequencies) {
  const Ensemble *ensemble = all->ensemble;
  const GroupTimes *people = &all->people->of_group[group];
  g_auto(Matching) matching = match_items(ensemble, cell, people);
  Join self = {.cell = cell,
               .group = group,
               .people = people,
               .rows = matching.rows,
               .matched = matching.matched,
               .item_of_row = g_steal_pointer(&matching.item_of_row)};
  self.times = people_by_row(&self, people->times);
  self.delayed = people_by_row(&self, people->delayed);
  self.measure = measure_of(self.times, self.delayed, self.rows);
  add_baseline(ensemble, &self, matching.matches, frequencies);
  for (int p = 0; p < all->predictor_count; p++)
    self.predictors[p] = model_by_row(ensemble, &self, matching.matches, all->names[p]);
  return self;
}

static void name_predictors(Joins *self, bool measure_alone) {
  const Items *items = self->ensemble->items;
  for (const char *const *name = items->predictors; !measure_alone && *name; name++)
    self->names[self->own_count++] = name_in_use(self->ensemble, *name);
  if (!self->own_count) self->names[self->own_count++] = self->ensemble->measure;
  self->predictor_count = self->own_count;
  for (const char *const *name = items->ideal_predictors; !measure_alone && *name; name++)
    self->names[self->predictor_count++] = name_in_use(self->ensemble, *name);
}

Status joins_create(const Ensemble *ensemble, const PeopleTimes *people, JoinOptions options,
                    Joins **created) {
  const int groups = people->groups.rows.count;
  for (int g = 0; !ensemble->items->label && g < groups; g++)
    TRY(check_every_item(ensemble, &people->of_group[g], people->table->path, options.common_only));
  Joins *self = *created = g_new(Joins, 1);
  *self = (Joins){.ensemble = ensemble, .people = people, .count = cell_count(ensemble) * groups};
  name_predictors(self, options.measure_alone);
  self->joins = g_new(Join, self->count + 1);
  for (int j = 0; j < self->count; j++)
    self->joins[j] = join_one(self, cell_at(ensemble, j / groups), j % groups, options.frequencies);
  return PERCEPT_OK;
}

void joins_destroy(Joins *self) {
  if (!self) return;
  for (Join *join = self->joins; join < self->joins + self->count; join++) {
    g_free(join->item_of_row);
    g_free(join->times);
    g_free(join->delayed);
    g_free(join->measure);
    g_ptr_array_unref(join->baseline);
    for (int p = 0; p < self->predictor_count; p++) g_free(join->predictors[p]);
  }
  g_free(self->joins);
  g_free(self);
}

bool joins_match_any(const Joins *self) {
  for (int j = 0; j < self->count; j++)
    if (self->joins[j].matched) return true;
  return false;
}

bool *joins_common_rows(const Joins *self, int group, int predictor) {
  const int rows = self->joins[group].rows;
  bool *common = memset(g_new(bool, rows + 1), true, rows);
  for (int j = group; j < self->count; j += self->people->groups.rows.count) {
    const double *values = self->joins[j].predictors[predictor];
    for (int row = 0; values && row < rows; row++) common[row] &= !isnan(values[row]);
  }
  return common;
}

void join_add_columns(const Joins *self, const Join *join, Sheet *sheet) {
  cell_add_columns(self->ensemble, join->cell, "", sheet);
  groups_add_columns(&self->people->groups, join->group, sheet);
}
