/* The `perceptron` decoder: the paper's rule with the output thresholded at 0, and no bias.

       dW = eta F (Target - [F . W > 0])

   From zero weights, eta only scales the result, so it is 1. Errors are rare, so a stretch of rows
   is screened at once, and only a word that errs in it is taken through the rest row by row. The
   weights are those of the plain rule. */
#include "base/memory.h"
#include "cohort/learning/exact/learner.h"

typedef struct {
  const Learner *learner;
  Screen *screen;
  int batch;
  Word words[BLOCK_WORDS]; /* by slot */
  bool erred[BLOCK_WORDS];
  int *place;     /* of each row in the epoch's order */
  float *stretch; /* the states of the present stretch, each read when it is first needed */
  int *stretch_rows;
} Epoch;

static const float *stretch_state(const Epoch *epoch, int i, int row) {
  float *state = epoch->stretch + (size_t)i * epoch->learner->layer->stride;
  if (epoch->stretch_rows[i] != row) states_read(epoch->learner->states, row, state);
  epoch->stretch_rows[i] = row;
  return state;
}

/* Applies the rule to one word, for the batches of `rows` from the one that holds `first_error`. */
static void replay(const Epoch *epoch, int slot, const int *rows, int count, int first_error) {
  const Learner *learner = epoch->learner;
  const int word = epoch->screen->words[slot];
  for (int first = first_error / epoch->batch * epoch->batch; first < count;
       first += epoch->batch) {
    const int end = MIN(count, first + epoch->batch);
    int errors[LARGEST_DECODER_BATCH];
    for (int i = first; i < end; i++)
      errors[i] = word_wants(learner, &epoch->words[slot], rows[i]) -
                  word_is_active(learner->layer, word, stretch_state(epoch, i, rows[i]));
    for (int i = first; i < end; i++)
      if (errors[i])
        kernels.add_scaled(word_weights(learner->layer, word), (float)errors[i],
                           stretch_state(epoch, i, rows[i]), learner->layer->stride);
  }
  screen_reload(epoch->screen, slot);
  screen_aim(epoch->screen, learner->states, slot);
}

/* A word's own states in the order of the epoch, so that a stretch finds its misses at once. */
typedef struct {
  int place, slot;
} OwnState;

static int sooner_first(const void *a, const void *b) {
  return ((const OwnState *)a)->place - ((const OwnState *)b)->place;
}

static GArray *list_own_states(const Epoch *epoch) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(OwnState));
  for (int slot = 0; slot < epoch->screen->count; slot++)
    for (int i = 0; i < own_row_count(epoch->learner, &epoch->words[slot]); i++) {
      const int row = own_row(epoch->learner, &epoch->words[slot], i);
      g_array_append_vals(list, &(OwnState){epoch->place[row], slot}, 1);
    }
  g_array_sort(list, sooner_first);
  g_array_append_vals(list, &(OwnState){INT_MAX, 0}, 1);
  return list;
}

static Status run_epoch(Epoch *epoch, const int *order) {
  const Learner *learner = epoch->learner;
  const States *states = learner->states;
  Screen *screen = epoch->screen;
  const int stretch = epoch->batch * MAX(1, LARGEST_DECODER_BATCH / 4 / epoch->batch);
  for (int i = 0; i < states->count; i++) epoch->place[order[i]] = i;
  g_autoptr(GArray) own_states = list_own_states(epoch);
  const OwnState *next = (const OwnState *)own_states->data;
  for (int at = 0; at < states->count; at += stretch) {
    const int count = MIN(stretch, states->count - at);
    int first_error[BLOCK_WORDS] = {0};
    for (int slot = 0; slot < screen->count; slot++) first_error[slot] = count;
    const Hit *hits = NULL;
    const int found = screen_rows(screen, states, order + at, count, &hits);
    for (const Hit *hit = hits; hit < hits + found; hit++) {
      const int i = epoch->place[hit->row] - at;
      if (i < first_error[hit->word] && !word_wants(learner, &epoch->words[hit->word], hit->row) &&
          screen_confirm(screen, states, hit))
        first_error[hit->word] = i;
    }
    for (; next->place < at + count; next++)
      if (!word_is_active(learner->layer, screen->words[next->slot],
                          states_row(states, order[next->place])))
        first_error[next->slot] = MIN(first_error[next->slot], next->place - at);
    for (int slot = 0; slot < screen->count; slot++) {
      if (first_error[slot] == count) continue;
      replay(epoch, slot, order + at, count, first_error[slot]);
      epoch->erred[slot] = true;
    }
    TRY(stages_poll(learner->stages, -1));
  }
  return PERCEPT_OK;
}

static Status learn_block(const Learner *learner, const Word *block, int count) {
  g_autoptr(Screen) screen = screen_create(learner->layer);
  g_autofree int *place = g_new(int, learner->states->count);
  g_autofree float *stretch =
      aligned_new(float, (size_t)LARGEST_DECODER_BATCH * learner->layer->stride);
  int stretch_rows[LARGEST_DECODER_BATCH];
  for (int i = 0; i < LARGEST_DECODER_BATCH; i++) stretch_rows[i] = -1;
  Epoch epoch = {.learner = learner,
                 .screen = screen,
                 .batch = learner->options->batch,
                 .place = place,
                 .stretch = stretch,
                 .stretch_rows = stretch_rows};
  int words[BLOCK_WORDS];
  memcpy(epoch.words, block, count * sizeof(Word));
  /* A word that gets through an epoch without error never changes again. */
  for (int e = 0; count && e < learner->options->epochs; e++) {
    for (int slot = 0; slot < count; slot++) words[slot] = epoch.words[slot].number;
    screen_load(screen, words, count, FINE);
    for (int slot = 0; slot < count; slot++) {
      screen_aim(screen, learner->states, slot);
      epoch.erred[slot] = false;
    }
    g_autofree int *order = epoch_order(learner, e);
    TRY(run_epoch(&epoch, order));
    count = 0;
    for (int slot = 0; slot < screen->count; slot++)
      if (epoch.erred[slot]) epoch.words[count++] = epoch.words[slot];
  }
  return PERCEPT_OK;
}

Status perceptron_train(CohortNetwork *network) { return train_in_blocks(network, learn_block); }
