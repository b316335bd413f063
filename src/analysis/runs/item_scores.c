#include "analysis/runs/item_scores.h"

#include <math.h>

#include "analysis/runs/columns.h"
#include "analysis/runs/trial_runs.h"
#include "base/memory.h"
#include "base/text.h"
#include "kernels/kernels.h"

static void item_destroy(ItemScores *self) {
  g_free(self->label);
  g_free(self->spoken);
  g_hash_table_unref(self->stimuli);
  for (int r = 0; r < SCORE_ROWS; r++) {
    g_free(self->of_candidates.rows[r]);
    g_free(self->of_roles.rows[r]);
  }
  for (int role = 0; role < MOST_CHOICE_ROLES; role++) g_free(self->role_words[role]);
  g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ItemScores, item_destroy)

static void cell_scores_destroy(void *scores) {
  CellScores *self = scores;
  g_ptr_array_unref(self->items);
  text_index_destroy(self->item_of);
  candidates_destroy(self->candidates);
  g_free(self);
}

/* Makes `mean` the mean of both, in which `more` has the given share. */
static void blend_rows(ScoreRows *mean, const ScoreRows *more, float share) {
  if (mean->options != more->options) return;
  for (int r = 0; r < SCORE_ROWS; r++) {
    if (!mean->rows[r] && more->rows[r])
      mean->rows[r] = aligned_new(float, round_up(mean->options, LANES));
    for (int i = 0; mean->rows[r] && i < mean->options; i++)
      mean->rows[r][i] += share * ((more->rows[r] ? more->rows[r][i] : 0) - mean->rows[r][i]);
  }
}

static void count_stimulus(void *stimulus, void *trials, void *stimuli) {
  const int before = GPOINTER_TO_INT(g_hash_table_lookup(stimuli, stimulus));
  g_hash_table_insert(stimuli, g_strdup(stimulus),
                      GINT_TO_POINTER(before + GPOINTER_TO_INT(trials)));
}

/* Takes `added`. */
static Status add_item(CellScores *self, ItemScores *added) {
  const guint place = text_index_add(self->item_of, added->label);
  if (place == self->items->len) {
    g_ptr_array_add(self->items, added);
    return PERCEPT_OK;
  }
  g_autoptr(ItemScores) more = added;
  ItemScores *item = self->items->pdata[place];
  for (int role = 0; role < MOST_CHOICE_ROLES; role++) {
    REQUIRE(!g_strcmp0(item->role_words[role], more->role_words[role]),
            "the item '%s' has trials that name different words; for responses, give each its own "
            "name in the column item",
            item->label);
    item->unlearnt[role] |= more->unlearnt[role];
  }
  item->trials += more->trials;
  blend_rows(&item->of_candidates, &more->of_candidates, (float)more->trials / (float)item->trials);
  blend_rows(&item->of_roles, &more->of_roles, (float)more->trials / (float)item->trials);
  g_hash_table_foreach(more->stimuli, count_stimulus, item->stimuli);
  return PERCEPT_OK;
}

/* Moves the items of `part` into the whole. */
static Status absorb(CellScores *whole, CellScores *part) {
  whole->candidates_differ |=
      part->candidates_differ || !candidates_same(whole->candidates, part->candidates);
  whole->lacks_scores |= part->lacks_scores;
  whole->lacks_ideal |= part->lacks_ideal;
  if (whole->candidates_differ) g_clear_pointer(&whole->candidates, candidates_destroy);
  if (whole->candidates && !whole->candidates->log_frequencies)
    whole->candidates->log_frequencies = g_steal_pointer(&part->candidates->log_frequencies);
  while (part->items->len) TRY(add_item(whole, g_ptr_array_steal_index_fast(part->items, 0)));
  return PERCEPT_OK;
}

static CellScores *kept_scores(const Cell *cell, guint index) {
  return (CellScores *)g_bytes_get_data(cell->kept->pdata[index], NULL);
}

const CellScores *item_scores_of(const Cell *cell) { return kept_scores(cell, 0); }

/* Leaves the cell with one CellScores. */
static Status gather_parts(Cell *cell) {
  for (; cell->kept->len > 1; g_ptr_array_remove_index(cell->kept, 1))
    TRY(absorb(kept_scores(cell, 0), kept_scores(cell, 1)));
  return PERCEPT_OK;
}

/* Fills the two rows from `first` with one listener's scores. */
static void set_listener(ScoreRows *self, int first, const double *scores) {
  const int width = round_up(self->options, LANES);
  double lowest = INFINITY;
  for (int i = 0; i < self->options; i++)
    if (isfinite(scores[i]) && scores[i] < lowest) lowest = scores[i];
  if (isinf(lowest)) return;
  self->rows[first] = aligned_new(float, width);
  for (int i = 0; i < self->options; i++) {
    self->rows[first][i] = (float)(isfinite(scores[i]) ? scores[i] : lowest);
    if (scores[i] != -INFINITY) continue;
    if (!self->rows[first + 1]) self->rows[first + 1] = aligned_new(float, width);
    self->rows[first + 1][i] = 1;
  }
}

typedef struct {
  const Results *results; /* the file in hand */
  const TextIndex *wanted;
  GPtrArray *roles;
} Reader;

enum {
  ITEM,
  HEARD,
  SPOKEN,
  SCORES,
  IDEAL_SCORES,
  STEP_TRIAL,
  ROLE,
  ROLE_WORD,
  STEP_SCORE,
  STEP_PROBABILITY,
  STEP_IDEAL_PROBABILITY,
  COLUMNS
};

static const char *output_name(const Items *items, int column) {
  const char *const names[COLUMNS] = {[ITEM] = items->trials.item,
                                      [HEARD] = items->responses.heard,
                                      [SPOKEN] = items->responses.spoken,
                                      [SCORES] = items->responses.scores,
                                      [IDEAL_SCORES] = items->responses.ideal_scores,
                                      [STEP_TRIAL] = items->trials.step_trial,
                                      [ROLE] = items->trials.role,
                                      [ROLE_WORD] = items->responses.role_word,
                                      [STEP_SCORE] = items->trials.score,
                                      [STEP_PROBABILITY] = items->trials.probability,
                                      [STEP_IDEAL_PROBABILITY] = items->trials.ideal_probability};
  return names[column];
}

static void begin_file(const Results *results, GPtrArray *names, void *reader) {
  const Items *items = results->study->model->items;
  ((Reader *)reader)->results = results;
  for (int c = 0; c < COLUMNS; c++)
    if (output_name(items, c)) g_ptr_array_add(names, (char *)output_name(items, c));
  candidates_need(items, names);
}

/* One run's outputs; a column is empty if the model or the run lacks it. */
typedef struct {
  Column of[COLUMNS];
} RunColumns;

static void run_columns_clear(RunColumns *self) {
  for (int c = 0; c < COLUMNS; c++) column_clear(&self->of[c]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunColumns, run_columns_clear)

static RunColumns run_columns(const Results *results, const Bundle *record) {
  const Model *model = results->study->model;
  RunColumns self = {0};
  for (int c = 0; c < COLUMNS; c++) {
    const char *name = output_name(model->items, c);
    const Output *output = name ? model_output(model, name) : NULL;
    if (output) self.of[c] = column_with_texts(record, results->labels, output);
  }
  return self;
}

static void score_candidates(ScoreRows *rows, const RunColumns *run, size_t trial,
                             const Candidates *candidates) {
  const int options = candidates->count;
  g_autofree double *scores = g_new(double, options);
  rows->options = options;
  for (int listener = 0; listener < 2; listener++) {
    const Column *column = &run->of[listener ? IDEAL_SCORES : SCORES];
    for (int i = 0; i < options; i++)
      scores[i] = column_number(column, trial * options + candidates->places[i]);
    set_listener(rows, listener ? IDEAL_SCORE : MODEL_SCORE, scores);
  }
}

/* Both probabilities have the same prior, which the model's score lacks. */
static double ideal_step_score(const RunColumns *run, size_t step) {
  const double prior = log(column_number(&run->of[STEP_PROBABILITY], step)) -
                       column_number(&run->of[STEP_SCORE], step);
  return log(column_number(&run->of[STEP_IDEAL_PROBABILITY], step)) - (isfinite(prior) ? prior : 0);
}

static Status number_role(Reader *reader, const char *name, guint *role) {
  if (g_ptr_array_find_with_equal_func(reader->roles, name, g_str_equal, role)) return PERCEPT_OK;
  *role = reader->roles->len;
  REQUIRE(*role < MOST_CHOICE_ROLES, "for responses, the trials may have at most %d roles",
          MOST_CHOICE_ROLES);
  g_ptr_array_add(reader->roles, g_strdup(name));
  return PERCEPT_OK;
}

/* A role's last step, among those from `first` up to `end`, gives its score. */
static Status score_roles(Reader *reader, const RunColumns *run, size_t first, size_t end,
                          ItemScores *item) {
  const char *spoken_role = reader->results->study->model->items->responses.spoken_role;
  double scores[MOST_CHOICE_ROLES], ideal[MOST_CHOICE_ROLES];
  for (int role = 0; role < MOST_CHOICE_ROLES; role++) scores[role] = ideal[role] = NAN;
  for (size_t step = first; step < end; step++) {
    const char *name = column_text(&run->of[ROLE], step);
    const char *word = column_text(&run->of[ROLE_WORD], step);
    guint role = 0;
    TRY(number_role(reader, name, &role));
    scores[role] = column_number(&run->of[STEP_SCORE], step);
    ideal[role] = ideal_step_score(run, step);
    item->unlearnt[role] = isnan(scores[role]);
    if (!item->role_words[role]) item->role_words[role] = g_strdup(word);
    if (!item->spoken && !g_strcmp0(name, spoken_role)) item->spoken = g_strdup(word);
  }
  item->of_roles.options = MOST_CHOICE_ROLES;
  set_listener(&item->of_roles, MODEL_SCORE, scores);
  set_listener(&item->of_roles, IDEAL_SCORE, ideal);
  return PERCEPT_OK;
}

static Status add_trial(Reader *reader, const RunColumns *run, size_t trial, size_t first_step,
                        size_t end_step, CellScores *scores) {
  const char *label = column_text(&run->of[ITEM], trial);
  g_autofree char *folded = text_fold(label);
  if (text_index_find(reader->wanted, folded) < 0) return PERCEPT_OK;
  g_autoptr(ItemScores) item = g_new(ItemScores, 1);
  *item = (ItemScores){.label = g_strdup(label),
                       .trials = 1,
                       .stimuli = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  const Column *stimuli = &run->of[run->of[SPOKEN].count ? SPOKEN : HEARD];
  const char *stimulus = stimuli->count ? column_text(stimuli, trial) : NULL;
  if (stimulus && (stimulus[0] || !run->of[SPOKEN].count))
    count_stimulus((char *)stimulus, GINT_TO_POINTER(1), item->stimuli);
  if (!scores->lacks_scores) score_candidates(&item->of_candidates, run, trial, scores->candidates);
  TRY(score_roles(reader, run, first_step, end_step, item));
  /* Without roles, an item is the very thing that was shown. */
  const bool has_roles = reader->results->study->model->items->responses.spoken_role;
  if (!item->spoken) item->spoken = g_strdup(has_roles ? "" : label);
  return add_item(scores, g_steal_pointer(&item));
}

static Status add_run(Ensemble *ensemble G_GNUC_UNUSED, Cell *cell, const Model *model,
                      const Bundle *record, void *context) {
  Reader *reader = context;
  g_auto(RunColumns) run = run_columns(reader->results, record);
  const size_t trials = run.of[ITEM].count;
  CellScores *scores = g_new(CellScores, 1);
  *scores = (CellScores){.items = g_ptr_array_new_with_free_func((GDestroyNotify)item_destroy),
                         .item_of = text_index_create(),
                         .candidates = candidates_of_run(reader->results, record),
                         .lacks_ideal = !column_has_numbers(&run.of[IDEAL_SCORES]) &&
                                        !column_has_numbers(&run.of[STEP_IDEAL_PROBABILITY])};
  scores->lacks_scores = !scores->candidates || !column_has_numbers(&run.of[SCORES]) ||
                         run.of[SCORES].count != trials * scores->candidates->count;
  g_ptr_array_add(cell->kept,
                  g_bytes_new_with_free_func(scores, sizeof *scores, cell_scores_destroy, scores));
  g_autofree bool *trained_on = trials_trained_on(model, record);
  for (size_t trial = 0, first = 0, end = 0; trial < trials; trial++, first = end) {
    while (column_number(&run.of[STEP_TRIAL], end) == (double)trial + 1) end++;
    if (!trained_on || !trained_on[trial]) TRY(add_trial(reader, &run, trial, first, end, scores));
  }
  return gather_parts(cell);
}

Status item_scores_read(Ensemble *ensemble, const Sources *sources, const TextIndex *wanted,
                        GPtrArray *roles) {
  Reader reader = {.wanted = wanted, .roles = roles};
  TRY(ensemble_read_trials(
      ensemble, sources,
      &(TrialReader){.begin_file = begin_file, .add_run = add_run, .context = &reader}));
  for (int c = 0; c < cell_count(ensemble); c++) TRY(gather_parts(cell_at(ensemble, c)));
  return PERCEPT_OK;
}
