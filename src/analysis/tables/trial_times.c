#include "analysis/tables/trial_times.h"

#include "analysis/runs/item_outputs.h"
#include "analysis/runs/trial_runs.h"
#include "analysis/tables/tables.h"
#include "base/text.h"
#include "stats/held_out.h"

enum { LENGTH, FREQUENCY, LEXICALITY, BASELINES, LISTENERS = 2 };
typedef enum { WORDS, PSEUDOWORDS, ALL_ITEMS, KINDS } Kind;
static const char *const KIND_NAMES[KINDS] = {"words", "pseudowords", "all"};
static const char *const LISTENER_NAMES[LISTENERS] = {"model", "ideal"};

typedef struct {
  const Human *human;
  TextIndex *as_written, *folded; /* the people's items */
  bool matched;
} Matcher;

static const char *const *measures_of(const TrialOutputs *outputs, int listener) {
  return listener ? outputs->ideal_measures : outputs->measures;
}

static void need(const TrialOutputs *outputs, GPtrArray *names) {
  g_ptr_array_add(names, (char *)outputs->length);
  g_ptr_array_add(names, (char *)outputs->log_frequency);
  g_ptr_array_add(names, (char *)outputs->correct);
  for (int listener = 0; listener < LISTENERS; listener++)
    for (int m = 0; m < TRIAL_MEASURES; m++)
      g_ptr_array_add(names, (char *)measures_of(outputs, listener)[m]);
}

static int find_item(const Matcher *self, const char *item) {
  const int exact = text_index_find(self->as_written, item);
  g_autofree char *folded = exact < 0 ? text_fold(item) : NULL;
  return exact < 0 ? text_index_find(self->folded, folded) : exact;
}

/* Trials of other items are given a place past the people's. */
static Status add_run(Ensemble *ensemble, Cell *cell, const Model *model, const Bundle *record,
                      void *context) {
  Matcher *self = context;
  const TrialOutputs *outputs = &ensemble->items->trials;
  size_t trials = 0;
  int count = 0;
  g_autofree const char **items = bundle_texts(record, outputs->item, &trials);
  g_autofree int *places = g_new0(int, trials);
  for (size_t t = 0; t < trials; t++) {
    const int item = find_item(self, items[t]);
    self->matched |= item >= 0;
    places[t] = item < 0 ? self->human->item_count : item;
  }
  g_autofree double *lengths = item_output_values(model, record, outputs->length, &count);
  /* The ideal listener's times may all be missing, so its entropy tells whether it was there. */
  g_autofree double *ideal = trial_values(model, record, outputs->ideal_measures[1]);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  need(outputs, names);
  for (guint n = 0; lengths && n < names->len; n++) {
    const char *name = names->pdata[n];
    g_autofree double *values = item_output_values(model, record, name, &count);
    const bool is_time =
        name == outputs->measures[0] || (ideal && name == outputs->ideal_measures[0]);
    for (int t = 0; t < count; t++) {
      if (name == outputs->correct) values[t] = !isnan(values[t]); /* whether it is a word */
      if (is_time && isnan(values[t])) values[t] = lengths[t] + 1;
    }
    cell_tally(cell, name, (RunEntries){count, places, values});
  }
  return PERCEPT_OK;
}

/* One cell's values for each of the people's items; NULL for those that its decoder lacks. */
typedef struct {
  int count;
  double *baselines[BASELINES];
  double *measures[LISTENERS][TRIAL_MEASURES];
} Columns;

static void columns_clear(Columns *self) {
  for (int b = 0; b < BASELINES; b++) g_free(self->baselines[b]);
  for (int listener = 0; listener < LISTENERS; listener++)
    for (int m = 0; m < TRIAL_MEASURES; m++) g_free(self->measures[listener][m]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

/* The people's table's frequencies, if it has any, and else those of the model's prior. */
static double *log_frequencies(const Cell *cell, const TrialOutputs *outputs, const Human *human,
                               const double *lexicality) {
  const int count = human->item_count;
  g_autofree double *priors = cell_means(cell, outputs->log_frequency, count, NULL);
  double *values = g_new0(double, count + 1);
  for (int i = 0; i < count; i++) {
    if (!(lexicality[i] > 0)) continue;
    values[i] = human->frequencies ? log1p(human->frequencies[i]) : priors ? priors[i] : 0;
  }
  return values;
}

static Columns columns_of(const Cell *cell, const TrialOutputs *outputs, const Human *human) {
  const int count = human->item_count;
  Columns self = {.count = count};
  self.baselines[LENGTH] = cell_means(cell, outputs->length, count, NULL);
  self.baselines[LEXICALITY] = cell_means(cell, outputs->correct, count, NULL);
  self.baselines[FREQUENCY] = log_frequencies(cell, outputs, human, self.baselines[LEXICALITY]);
  for (int listener = 0; listener < LISTENERS; listener++)
    for (int m = 0; m < TRIAL_MEASURES; m++)
      self.measures[listener][m] = cell_means(cell, measures_of(outputs, listener)[m], count, NULL);
  return self;
}

/* The times of the items of a kind that have every value, so that all rows rest on the same. */
static double *times_of_kind(const Columns *columns, const Human *human, Kind kind) {
  double *times = g_memdup2(human->times, columns->count * sizeof(double));
  for (int i = 0; i < columns->count; i++) {
    bool kept = kind == ALL_ITEMS || (columns->baselines[LEXICALITY][i] > 0) == (kind == WORDS);
    for (int b = 0; b < BASELINES; b++) kept &= !isnan(columns->baselines[b][i]);
    for (int listener = 0; listener < LISTENERS; listener++)
      for (int m = 0; m < TRIAL_MEASURES; m++)
        kept &= !columns->measures[listener][m] || !isnan(columns->measures[listener][m][i]);
    if (!kept) times[i] = NAN;
  }
  return times;
}

/* The rows of one cell and kind of item. */
typedef struct {
  Sheet *sheet;
  const Ensemble *ensemble;
  const Cell *cell;
  const Columns *columns;
  Kind kind;
  const double *times, *baseline_errors;
} Rows;

static void add_gain(Sheet *sheet, const char *column, Interval gain) {
  sheet_estimate(sheet, column, column, gain.value, gain.low, gain.high, 3);
}

static void add_row(const Rows *rows, const char *name, double *const *predictors, int count,
                    bool in_baseline) {
  static const Correlation none = {.r = NAN, .p = NAN, .low = NAN, .high = NAN};
  const int items = rows->columns->count;
  const double *all[BASELINES + TRIAL_MEASURES];
  memcpy(all, rows->columns->baselines, sizeof rows->columns->baselines);
  memcpy(all + BASELINES, predictors, count * sizeof *predictors);
  g_autofree double *alone = held_out_errors(rows->times, all + BASELINES, count, items);
  g_autofree double *together = held_out_errors(rows->times, all, BASELINES + count, items);
  const Correlation plain = count == 1 ? pearson(predictors[0], rows->times, items) : none;
  cell_add_columns(rows->ensemble, rows->cell, "", rows->sheet);
  sheet_text(rows->sheet, "items", KIND_NAMES[rows->kind]);
  sheet_text(rows->sheet, "predictor", name);
  sheet_end_labels(rows->sheet);
  sheet_number(rows->sheet, "n", spread_of(rows->times, items, 1).n, 0);
  add_correlation(rows->sheet, "human", interval_of(plain));
  sheet_number(rows->sheet, "p", plain.p, 4);
  add_gain(rows->sheet, "held_out_r2", held_out_gain(rows->times, alone, NULL, items));
  add_gain(rows->sheet, "gain",
           in_baseline ? interval_of(none)
                       : held_out_gain(rows->times, together, rows->baseline_errors, items));
  sheet_end_row(rows->sheet);
}

static void add_rows(const Rows *rows, const Model *model) {
  const Columns *columns = rows->columns;
  add_row(rows, "length", &columns->baselines[LENGTH], 1, true);
  if (rows->kind == WORDS) add_row(rows, "log_frequency", &columns->baselines[FREQUENCY], 1, true);
  add_row(rows, "baseline", columns->baselines, BASELINES, true);
  for (int listener = 0; listener < LISTENERS; listener++) {
    double *present[TRIAL_MEASURES];
    int count = 0;
    for (int m = 0; m < TRIAL_MEASURES; m++) {
      if (!columns->measures[listener][m]) continue;
      const char *output = measures_of(&model->items->trials, listener)[m];
      add_row(rows, model_output(model, output)->column, &columns->measures[listener][m], 1, false);
      present[count++] = columns->measures[listener][m];
    }
    if (count > 1) add_row(rows, LISTENER_NAMES[listener], present, count, false);
  }
}

static void add_cell(Sheet *sheet, const Ensemble *ensemble, const Cell *cell, const Model *model,
                     const Human *human) {
  g_auto(Columns) columns = columns_of(cell, &model->items->trials, human);
  int kinds_present = 0;
  for (Kind kind = WORDS; kind < KINDS; kind++) {
    g_autofree double *times = times_of_kind(&columns, human, kind);
    if (!spread_of(times, columns.count, 1).n || (kind == ALL_ITEMS && kinds_present < 2)) continue;
    kinds_present++;
    g_autofree double *errors =
        held_out_errors(times, (const double *const *)columns.baselines, BASELINES, columns.count);
    const Rows rows = {.sheet = sheet,
                       .ensemble = ensemble,
                       .cell = cell,
                       .columns = &columns,
                       .kind = kind,
                       .times = times,
                       .baseline_errors = errors};
    add_rows(&rows, model);
  }
}

static const Model *model_with(const Model *const *models, const Items *items) {
  while ((*models)->items != items) models++;
  return *models;
}

Status print_trial_times(const Sources *sources, const HumanOptions *options, const char *text,
                         bool csv, FILE *out, bool *matched) {
  g_autoptr(Human) human = NULL;
  TRY(human_parse_with_nonwords(options, text, &human));
  g_autoptr(TextIndex) as_written = text_index_of((const char *const *)human->items->pdata);
  g_autoptr(TextIndex) folded = human_folded_items(human);
  Matcher matcher = {.human = human, .as_written = as_written, .folded = folded};
  g_autoptr(Ensemble) ensemble = ensemble_create(NULL, TRANSFORM_NONE);
  TRY(ensemble_read_trials(ensemble, sources,
                           &(TrialReader){.need = need, .add_run = add_run, .context = &matcher}));
  *matched = matcher.matched;
  if (!matcher.matched) return PERCEPT_OK;
  human_describe(human, sources->notes);
  fputs("The times are fitted to the trials; --table predictors takes all learnt words instead.\n",
        sources->notes);
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int c = 0; c < cell_count(ensemble); c++)
    add_cell(sheet, ensemble, cell_at(ensemble, c), model_with(sources->models, ensemble->items),
             human);
  return PERCEPT_OK;
}
