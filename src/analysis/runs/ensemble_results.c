/* Gathers the runs of result files into an ensemble. */
#include "analysis/runs/item_outputs.h"
#include "analysis/runs/pooling.h"
#include "analysis/runs/sources.h"
#include "base/text.h"

enum { MOST_CODES = 1 << 26 };

typedef struct {
  Ensemble *ensemble;
  const Sources *sources;
  Pool *pool;
  const Model *model; /* with the items that are wanted */
  Model of_trials;
  GPtrArray *item_tallies, *pair_tallies; /* names of outputs */
  Results *results;
  const Cell *coded_cell;
  GArray *item_of_code; /* item + 1, as known for that cell */
  int trained_on;       /* the most items that a run has left out for that */
} Reader;

static void add_name(GPtrArray *names, const char *name) {
  if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
    g_ptr_array_add(names, (char *)name);
}

static void choose_tallies(Reader *self) {
  const Items *items = self->model->items;
  const bool times = self->sources->for_human_times;
  add_name(self->item_tallies, items->frequency);
  const char *const baseline[] = {items->length, items->log_frequency, items->is_word};
  for (size_t b = 0; times && b < G_N_ELEMENTS(baseline); b++)
    add_name(self->item_tallies, baseline[b]);
  for (int p = 0; times && p < MOST_PREDICTORS; p++) {
    add_name(self->item_tallies, items->predictors[p]);
    add_name(self->item_tallies, items->ideal_predictors[p]);
  }
  for (int t = 0; times && t < MOST_REPLACED; t++)
    add_name(self->item_tallies, items->for_sound[t].replacement);
  const char *const pairs[] = {items->pairs.confusions,
                               items->pairs.template_confusions,
                               items->pairs.naive_template_confusions,
                               items->pairs.untrained_confusions,
                               items->pairs.hidden_distances,
                               items->pairs.input_distances};
  for (size_t p = 0; self->sources->for_human_matrices && p < G_N_ELEMENTS(pairs); p++)
    add_name(self->pair_tallies, pairs[p]);
}

static GStrv spellings_of(const char *first, const char *others) {
  g_autofree char *joined = g_strconcat(first, "|", others, NULL);
  return others[0] ? g_strsplit(joined, "|", -1) : g_strdupv((char *[]){(char *)first, NULL});
}

/* Numbers a run's items by their labels, and tells the cell their spellings. */
static Status match_labels(Reader *self, int job, Cell *cell, int count, int *numbers) {
  const Items *items = self->model->items;
  g_autoptr(GPtrArray) needed = g_ptr_array_new();
  add_name(needed, items->label);
  if (self->sources->for_human_times) add_name(needed, items->spelling);
  if (self->sources->for_human_times) add_name(needed, items->other_spellings);
  g_ptr_array_add(needed, NULL);
  g_autoptr(Bundle) texts = NULL;
  TRY(results_record(self->results, job, (const char *const *)needed->pdata, &texts));
  size_t labelled = 0, spelt = 0, with_others = 0;
  g_autofree const char **labels = bundle_texts(texts, items->label, &labelled);
  g_autofree const char **spellings =
      items->spelling ? bundle_texts(texts, items->spelling, &spelt) : NULL;
  g_autofree const char **others =
      items->other_spellings ? bundle_texts(texts, items->other_spellings, &with_others) : NULL;
  REQUIRE(labelled == (size_t)count, "a run has %d values of %s, but %zu of %s", count,
          self->ensemble->measure, labelled, items->label);
  for (size_t i = 0; i < labelled; i++) {
    numbers[i] = ensemble_item(self->ensemble, labels[i]);
    if (i < spelt && !cell_item_names(cell, numbers[i]))
      cell_name_item(cell, numbers[i],
                     spellings_of(spellings[i], i < with_others ? others[i] : ""));
  }
  return PERCEPT_OK;
}

/* Texts are slow to read, so a run's labels are read only if it has a code that is new. */
static Status match_items(Reader *self, int job, const Bundle *record, Cell *cell, int count,
                          int *numbers) {
  const char *code = self->model->items->code;
  const bool coded = code && bundle_count(record, code, sizeof(int)) == (size_t)count;
  const int *codes = coded ? bundle_get(record, code, NULL) : NULL;
  GArray *known = self->item_of_code;
  if (cell != self->coded_cell) g_array_set_size(known, 0);
  self->coded_cell = cell;
  int matched = 0;
  while (codes && matched < count && (guint)codes[matched] < known->len) {
    numbers[matched] = g_array_index(known, int, codes[matched]) - 1;
    if (numbers[matched] < 0) break;
    matched++;
  }
  if (matched == count) return PERCEPT_OK;
  TRY(match_labels(self, job, cell, count, numbers));
  for (int i = 0; codes && i < count; i++) {
    if (codes[i] < 0 || codes[i] >= MOST_CODES) continue;
    if ((guint)codes[i] >= known->len) g_array_set_size(known, codes[i] + 1);
    g_array_index(known, int, codes[i]) = numbers[i] + 1;
  }
  return PERCEPT_OK;
}

static void name_forms(const Reader *self, int job, Cell *cell) {
  const Study *study = self->results->study;
  const Parameters parameters = design_parameters(study, job / design_runs(study));
  for (int item = 0; item < item_count(self->ensemble); item++) {
    GStrv forms = g_new0(char *, 2);
    forms[0] = self->model->items->shown_as(&parameters, item_labels(self->ensemble)[item]);
    cell_name_item(cell, item, forms);
  }
}

/* With NaN for the items that were trained on. */
static double *test_values(Reader *self, const Bundle *record, const char *name, int *count) {
  double *values = item_output_values(self->model, record, name, count);
  int marked = 0;
  g_autofree bool *trained_on = items_trained_on(self->model, record, &marked);
  for (int i = 0; marked && i < *count; i++)
    if (trained_on[i]) values[i] = NAN;
  self->trained_on = MAX(self->trained_on, marked);
  return values;
}

static void tally(Reader *self, const Bundle *record, const GPtrArray *names, Cell *cell,
                  RunEntries places) {
  for (guint i = 0; i < names->len; i++) {
    int count = 0;
    g_autofree double *values = test_values(self, record, names->pdata[i], &count);
    places.values = values;
    if (count == places.count) cell_tally(cell, names->pdata[i], places);
  }
}

/* Leaves each item once, with the mean of its values. Returns how many there are. */
static int average_repeats(int *items, double *values, int count, int item_count) {
  g_autofree double *sums = g_new0(double, item_count);
  g_autofree int *counts = g_new0(int, item_count);
  g_autofree bool *seen = g_new0(bool, item_count);
  int distinct = 0;
  for (int i = 0; i < count; i++) {
    const int item = items[i];
    if (!seen[item]) items[distinct++] = item;
    seen[item] = true;
    if (isnan(values[i])) continue;
    sums[item] += values[i];
    counts[item]++;
  }
  for (int i = 0; i < distinct; i++) values[i] = sums[items[i]] / counts[items[i]];
  return distinct;
}

static Status add_run(int job, const Bundle *record, void *context) {
  Reader *self = context;
  const Items *items = self->model->items;
  int count = 0, controls = 0;
  g_autofree double *values = test_values(self, record, self->ensemble->measure, &count);
  if (!values) return PERCEPT_OK;
  RunName name;
  Cell *cell = pool_cell(self->pool, job, &name);
  g_autofree int *numbers = g_new(int, count);
  for (int i = 0; i < count; i++) numbers[i] = i;
  if (items->label) TRY(match_items(self, job, record, cell, count, numbers));
  if (items->shown_as && !cell_runs(cell)) name_forms(self, job, cell);
  g_autofree double *control = item_output_values(self->model, record, items->control, &controls);
  RunEntries run = {count, numbers, values};
  tally(self, record, self->item_tallies, cell, run);
  if (items->may_repeat)
    run.count = average_repeats(numbers, values, count, item_count(self->ensemble));
  TRY_AT(cell_add_run(self->ensemble, cell, name, run, controls == count ? control : NULL),
         "%s: run %d: ", self->results->path, name.number);
  if (self->pair_tallies->len)
    tally(self, record, self->pair_tallies, cell, (RunEntries){.count = count * count});
  return PERCEPT_OK;
}

/* Files name their letters in the case that they drew. */
static bool same_but_for_case(const char *const *one, const char *const *other) {
  int i = 0;
  for (; one[i] && other[i]; i++)
    if (text_find(one[i], other) != i) return false;
  return !one[i] && !other[i];
}

/* The first file settles the model and, on a dense axis, the items. */
static Status check_kind(Reader *self) {
  const Results *results = self->results;
  const Model *model = results->study->model;
  const char *first = self->sources->paths[0];
  REQUIRE(!self->model || self->model->name == model->name, "%s and %s come from different models",
          first, results->path);
  const Items *items = self->sources->of_trials ? model->items->of_trials : model->items;
  Ensemble *ensemble = self->ensemble;
  g_autofree const char **labels = bundle_texts(results->labels, items->axis, NULL);
  if (!self->model) {
    self->of_trials = model_of_trials(model);
    self->model = self->sources->of_trials ? &self->of_trials : model;
    ensemble->items = items;
    if (!ensemble->measure) ensemble->measure = items->measure;
    choose_tallies(self);
    for (int i = 0; labels[i]; i++) ensemble_item(ensemble, labels[i]);
  }
  REQUIRE(items->label || same_but_for_case(labels, item_labels(ensemble)),
          "%s and %s have different %ss", first, results->path, items_noun(items));
  return PERCEPT_OK;
}

static Status add_file(Reader *self) {
  TRY(check_kind(self));
  pool_begin_file(self->pool, self->results);
  if (!self->results->finished_count) return PERCEPT_OK;
  TRY(item_output_check(self->model, self->results, self->ensemble->measure));
  g_autoptr(GPtrArray) needed = g_ptr_array_new();
  item_output_need(self->model, self->ensemble->measure, needed);
  item_output_need(self->model, self->model->items->control, needed);
  item_output_need(self->model, self->model->items->code, needed);
  for (guint i = 0; i < self->item_tallies->len; i++)
    item_output_need(self->model, self->item_tallies->pdata[i], needed);
  g_ptr_array_extend(needed, self->pair_tallies, NULL, NULL);
  g_ptr_array_add(needed, NULL);
  return results_each_record(self->results, (const char *const *)needed->pdata, add_run, self);
}

Status ensemble_read_results(Ensemble *ensemble, const Sources *sources) {
  g_autoptr(Pool) pool = pool_create(sources->notes);
  g_autoptr(GPtrArray) item_tallies = g_ptr_array_new();
  g_autoptr(GPtrArray) pair_tallies = g_ptr_array_new();
  g_autoptr(GArray) item_of_code = g_array_new(FALSE, TRUE, sizeof(int));
  Reader reader = {.ensemble = ensemble,
                   .sources = sources,
                   .pool = pool,
                   .item_tallies = item_tallies,
                   .pair_tallies = pair_tallies,
                   .item_of_code = item_of_code};
  for (const char *const *path = sources->paths; *path; path++) {
    g_autoptr(Results) results = NULL;
    TRY(sources->open_results(*path, &results));
    reader.results = results;
    TRY(add_file(&reader));
  }
  note_trained_on(reader.trained_on, sources->notes);
  return pool_finish(pool, ensemble);
}
