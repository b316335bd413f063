#include "cohort/network/screen.h"

#include <math.h>

#include "base/memory.h"

/* Covers the single-precision rounding of the norms themselves, many times over. */
static const double SLACK_FACTOR = 1.01, SLACK_FLOOR = 1e-5;
/* The most of the gap between a word's usual score and its threshold that slack may take. */
static const double MOST_OF_HEADROOM = 0.4;
enum { SAMPLED_WORDS = 32, ROUGH_FROM_STATES = 2000 };

Screen *screen_create(const OutputLayer *layer) {
  Screen *self = g_new0(Screen, 1);
  self->layer = layer;
  self->cutoffs = aligned_new(int, BLOCK_WORDS);
  self->packed = aligned_new(
      int8_t, (size_t)MIN(BLOCK_WORDS, round_up(layer->words.count, PACKED_WORDS)) * layer->stride);
  return self;
}

void screen_destroy(Screen *self) {
  if (!self) return;
  g_free(self->cutoffs);
  g_free(self->packed);
  g_free(self->hits);
  g_free(self->rough_states);
  g_free(self);
}

void screen_reload(Screen *self, int slot) {
  self->roundings[slot] = screen_kernels()->round_weights(
      self->packed, slot, word_weights(self->layer, self->words[slot]), self->layer->stride,
      self->rough);
}

void screen_load(Screen *self, const int *words, int count, Fineness fineness) {
  self->count = count;
  self->rough = fineness == ROUGH && screen_kernels()->rough_is_faster;
  if (self->rough && !self->rough_states)
    self->rough_states = aligned_new(uint8_t, (size_t)SCREEN_ROWS * self->layer->stride);
  for (int slot = 0; slot < BLOCK_WORDS; slot++) self->cutoffs[slot] = INT_MAX;
  for (int slot = 0; slot < count; slot++) {
    self->words[slot] = words[slot];
    screen_reload(self, slot);
  }
}

/* Judged by a few of the words, each on one state. */
static bool rough_slack_is_small(Screen *self, const int *words, int count, const States *states) {
  screen_load(self, words, MIN(count, SAMPLED_WORDS), ROUGH);
  double slack = 0, headroom = 0;
  for (int slot = 0; slot < self->count; slot++) {
    const int row = (int)((int64_t)states->count * slot / self->count);
    slack += screen_slack(self, states, slot);
    headroom -= word_margin(self->layer, self->words[slot], states_row(states, row));
  }
  return slack < MOST_OF_HEADROOM * headroom;
}

void screen_load_for(Screen *self, const int *words, int count, const States *states) {
  const bool rough =
      states->count >= ROUGH_FROM_STATES && rough_slack_is_small(self, words, count, states);
  screen_load(self, words, count, rough ? ROUGH : FINE);
}

static double sum_unit(const Screen *self, int slot) {
  return (double)self->roundings[slot].scale * (self->rough ? ROUGH_STEP : 1) / TOP_STATE_CODE;
}

double screen_estimate(const Screen *self, const States *states, int slot, int sum) {
  return sum_unit(self, slot) * sum + (double)states->centre * self->roundings[slot].error_sum;
}

double screen_slack(const Screen *self, const States *states, int slot) {
  const Rounding *weights = &self->roundings[slot];
  const double error = self->rough ? states->worst.rough_error : states->worst.error;
  const double length = states->worst.length + (self->rough ? states->worst.error + error : 0);
  return SLACK_FACTOR * (error * weights->length + length * weights->error) +
         SLACK_FLOOR * (length + 1) * weights->length;
}

int screen_cutoff(const Screen *self, const States *states, int slot, double score) {
  const double sum = (score - screen_estimate(self, states, slot, 0)) / sum_unit(self, slot);
  return (int)fmin(fmax(floor(sum), INT_MIN), INT_MAX);
}

void screen_aim(Screen *self, const States *states, int slot) {
  const double threshold = word_thresholds(self->layer, self->words[slot])->threshold;
  self->cutoffs[slot] =
      screen_cutoff(self, states, slot, threshold - screen_slack(self, states, slot));
}

static bool is_active(const OutputLayer *layer, const States *states, int row, int word,
                      double least_score) {
  return least_score > word_thresholds(layer, word)->threshold ||
         word_is_active(layer, word, states_row(states, row));
}

bool screen_confirm(const Screen *self, const States *states, const Hit *hit) {
  const int slot = hit->word;
  const double least =
      screen_estimate(self, states, slot, hit->sum) - screen_slack(self, states, slot);
  return is_active(self->layer, states, hit->row, self->words[slot], least);
}

int screen_rows(Screen *self, const States *states, const int *rows, int count, const Hit **hits) {
  if (!self->hits) self->hits = g_new(Hit, SCREEN_ROWS * BLOCK_WORDS);
  *hits = self->hits;
  petsc_event_begin(EVENT_SCREEN);
  const ScreenWords words = {.packed = self->packed,
                             .cutoffs = self->cutoffs,
                             .count = round_up(self->count, LANES),
                             .rough_states = self->rough ? self->rough_states : NULL};
  const int found = screen_kernels()->screen(states->rounded->data, self->layer->stride, rows,
                                             count, words, self->hits);
  petsc_event_end(EVENT_SCREEN, 2.0 * count * self->count * self->layer->stride);
  return found;
}

int screen_range(Screen *self, const States *states, Range rows, const Hit **hits) {
  int listed[SCREEN_ROWS];
  for (int i = 0; i < rows.count; i++) listed[i] = rows.first + i;
  return screen_rows(self, states, listed, rows.count, hits);
}

Status screen_search(Screen *self, Search search, Stages *stages) {
  const States *states = search.states;
  const int end = search.rows.first + search.rows.count;
  double slacks[BLOCK_WORDS];
  for (int slot = 0; slot < self->count; slot++) {
    screen_aim(self, states, slot);
    slacks[slot] = screen_slack(self, states, slot);
  }
  for (int row = search.rows.first; row < end; row += SCREEN_ROWS) {
    const Hit *hits = NULL;
    const int found = screen_range(self, states, (Range){row, MIN(SCREEN_ROWS, end - row)}, &hits);
    for (const Hit *hit = hits; hit < hits + found; hit++) {
      const double estimate = screen_estimate(self, states, hit->word, hit->sum);
      const double slack = slacks[hit->word];
      const Pair pair = {hit->row, self->words[hit->word], estimate - slack, estimate + slack};
      if (search.unconfirmed || is_active(self->layer, states, pair.row, pair.word, pair.least))
        search.visit(pair, search.context);
    }
    TRY(stages_poll(stages, -1));
  }
  return PERCEPT_OK;
}

Status layer_search(const OutputLayer *layer, Search search, Stages *stages) {
  g_autoptr(Screen) screen = screen_create(layer);
  const int end = layer->words.first + layer->words.count;
  for (int word = layer->words.first; word < end;) {
    int words[BLOCK_WORDS], count = 0;
    for (; word < end && count < BLOCK_WORDS; word++)
      if (!search.skip || !search.skip(word_thresholds(layer, word))) words[count++] = word;
    screen_load_for(screen, words, count, search.states);
    if (count) TRY(screen_search(screen, search, stages));
  }
  return PERCEPT_OK;
}
