/* The `margin` decoder: the paper's single layer, solved directly. A word starts as the sum of its
   own whitened states. Each round scores it on every state, adds the worst offenders to its working
   set, and solves that small problem, until no other state comes near its own. */
#include <math.h>

#include "base/memory.h"
#include "cohort/dual.h"
#include "cohort/learner.h"
#include "cohort/rivals.h"

/* On the decoder's scale, where the margins are at +1 and -1. Clean states recur exactly, so they
   need only be on the right side; noisy ones stand for others, and must keep the margin. */
static const double NEAR_MARGIN = 0.9, CLEAN_ENOUGH = 0.1, NOISY_ENOUGH = 0.75;
/* A threshold that clean training chooses lies just under +1, so rivals may come higher still. */
static const double UNDER_CHOSEN_THRESHOLD = -0.5;
enum { MOST_ROUNDS = 24 };

typedef struct {
  int index; /* in the block */
  GArray *examples;
  Rivals rivals;
  bool has_twin; /* some other prefix shares a state with one of its own */
} Pupil;

typedef struct {
  const Learner *learner;
  const WordBlock *block;
  Screen *screen;
  Dual *dual;
  Pupil *pupils; /* those still learning, by slot */
  int count;
  float *weights, *biases; /* on whitened states, by slot */
  double enough;           /* how far under 0 every rival must be */
} Class;

static int word_of(const Class *class, int slot) {
  return class->block->words[class->pupils[slot].index];
}

static int own_row_count(const Class *class, const Pupil *pupil) {
  return class->block->lengths[pupil->index] * class->learner->copies;
}

static int own_row(const Class *class, const Pupil *pupil, int i) {
  const int length = class->block->lengths[pupil->index];
  return i / length * prefix_count(class->learner->tree) +
         class->block->prefixes[pupil->index][i % length];
}

/* No decoder can tell twins apart, so the word is left active for both. */
static bool is_twin_of_own(const Class *class, const Pupil *pupil, int row) {
  const int *twins = class->learner->twins;
  if (!twins) return false;
  const int twin = twins[row % prefix_count(class->learner->tree)];
  for (int d = 0; d < class->block->lengths[pupil->index]; d++)
    if (twins[class->block->prefixes[pupil->index][d]] == twin) return true;
  return false;
}

/* Moves the weights from whitened states to the field's own, and into the layer and the screen. */
static void install(const Class *class) {
  const Learner *learner = class->learner;
  const size_t stride = learner->layer->stride;
  int words[BLOCK_WORDS];
  whitening_fold(learner->whitening, class->weights, class->count);
  for (int slot = 0; slot < class->count; slot++) {
    const int word = words[slot] = word_of(class, slot);
    memcpy(word_weights(learner->layer, word), class->weights + slot * stride,
           stride * sizeof(float));
    word_levels(learner->layer, word)->zero =
        (float)(word_score(learner->layer, word, learner->whitening->mean) - class->biases[slot]);
  }
  screen_load(class->screen, words, class->count);
}

static Status find_rivals(const Class *class, bool first_round) {
  const States *states = class->learner->states;
  Screen *screen = class->screen;
  for (int slot = 0; slot < class->count; slot++) {
    const double zero = word_levels(class->learner->layer, word_of(class, slot))->zero;
    const double below = MAX(NEAR_MARGIN, class->enough + screen_slack(screen, states, slot));
    screen->cutoffs[slot] =
        first_round ? INT_MIN : screen_cutoff(screen, states, slot, zero - below);
    class->pupils[slot].rivals.count = 0;
  }
  for (int row = 0; row < states->count; row += SCREEN_ROWS) {
    const Hit *hits = NULL;
    const int found =
        screen_range(screen, states, (Range){row, MIN(SCREEN_ROWS, states->count - row)}, &hits);
    for (const Hit *hit = hits; hit < hits + found; hit++) {
      Pupil *pupil = &class->pupils[hit->word];
      if (block_wants(class->learner, class->block, pupil->index, hit->row)) continue;
      if (is_twin_of_own(class, pupil, hit->row))
        pupil->has_twin = true;
      else
        rivals_add(&pupil->rivals, (Rival){hit->row, hit->sum}, &screen->cutoffs[hit->word]);
    }
    TRY(stages_poll(class->learner->stages, -1));
  }
  for (int slot = 0; slot < class->count; slot++)
    rivals_trim(&class->pupils[slot].rivals, &screen->cutoffs[slot]);
  return PERCEPT_OK;
}

static bool add_example(Pupil *pupil, int row, float target) {
  for (guint i = 0; i < pupil->examples->len; i++)
    if (g_array_index(pupil->examples, Example, i).row == row) return false;
  if (pupil->examples->len == LARGEST_WORKING_SET) return false;
  g_array_append_vals(pupil->examples, &(Example){row, target, 0}, 1);
  return true;
}

/* Adds the own states that fall short to the working set. Returns whether any that is new is on the
   wrong side. */
static bool review_own(const Class *class, int slot, bool first_round) {
  Pupil *pupil = &class->pupils[slot];
  const Learner *learner = class->learner;
  Levels *levels = word_levels(learner->layer, word_of(class, slot));
  const int count = own_row_count(class, pupil), length = class->block->lengths[pupil->index];
  int room = MAX(length, 2 * RIVALS);
  bool offends = false;
  levels->floor = INFINITY;
  for (int i = 0; i < count; i++) {
    const int row = own_row(class, pupil, i);
    const double score = first_round ? levels->zero
                                     : word_score(learner->layer, word_of(class, slot),
                                                  states_row(learner->states, row));
    levels->floor = MIN(levels->floor, (float)score);
    if (score - levels->zero >= NEAR_MARGIN || !room || !add_example(pupil, row, 1)) continue;
    offends |= score - levels->zero < fabs(class->enough);
    room--;
  }
  return offends;
}

/* The same for the rivals. The screen and the rescoring together bound every other state's score.
 */
static bool review_rivals(const Class *class, int slot, bool first_round) {
  Pupil *pupil = &class->pupils[slot];
  const Learner *learner = class->learner;
  const int word = word_of(class, slot);
  Levels *levels = word_levels(learner->layer, word);
  const double slack = screen_slack(class->screen, learner->states, slot),
               limit = levels->zero - class->enough;
  double ceiling =
      screen_estimate(class->screen, learner->states, slot, class->screen->cutoffs[slot]) + slack;
  bool offends = false;
  for (const Rival *rival = pupil->rivals.best; rival < pupil->rivals.best + pupil->rivals.count;
       rival++) {
    double score = screen_estimate(class->screen, learner->states, slot, rival->sum) + slack;
    if (score > limit && !first_round)
      score = word_score(learner->layer, word, states_row(learner->states, rival->row));
    ceiling = MAX(ceiling, score);
    offends |= add_example(pupil, rival->row, -1) && score > limit;
  }
  levels->ceiling = pupil->has_twin ? INFINITY : nextafterf((float)ceiling, INFINITY);
  return offends;
}

static void drop_idle_examples(GArray *examples) {
  for (guint i = examples->len; i-- > 0;)
    if (g_array_index(examples, Example, i).weight == 0) g_array_remove_index_fast(examples, i);
}

/* Solves again for the words that have new offenders, and lets the others go. */
static Status learn(Class *class, int round) {
  const size_t stride = class->learner->layer->stride;
  int kept = 0;
  for (int slot = 0; slot < class->count; slot++) {
    GArray *examples = class->pupils[slot].examples;
    if (examples->len > 4 * RIVALS) drop_idle_examples(examples);
    const bool own = review_own(class, slot, round == 0),
               rivals = review_rivals(class, slot, round == 0);
    if (round > 0 && (round == MOST_ROUNDS || (!own && !rivals))) continue;
    class->biases[kept] = dual_solve(class->dual, (Example *)examples->data, (int)examples->len,
                                     class->weights + kept * stride);
    class->pupils[kept++] = class->pupils[slot];
    TRY(stages_poll(class->learner->stages, -1));
  }
  class->count = kept;
  return PERCEPT_OK;
}

Status train_margin(const Learner *learner, const WordBlock *block) {
  const size_t stride = learner->layer->stride;
  g_autoptr(Screen) screen = screen_create(learner->layer);
  g_autoptr(Dual) dual = dual_create(learner->whitened, (int)stride);
  g_autoptr(GPtrArray) working_sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autofree Pupil *pupils = g_new0(Pupil, block->count);
  g_autofree float *weights = aligned_new(float, block->count *stride);
  const bool chosen = has_tight_thresholds(learner->parameters);
  float biases[BLOCK_WORDS] = {0};
  Class class = {learner,
                 block,
                 screen,
                 dual,
                 pupils,
                 block->count,
                 weights,
                 biases,
                 learner->copies > 1 ? NOISY_ENOUGH
                 : chosen            ? UNDER_CHOSEN_THRESHOLD
                                     : CLEAN_ENOUGH};
  for (int slot = 0; slot < block->count; slot++) {
    pupils[slot] = (Pupil){slot, .examples = g_array_new(FALSE, FALSE, sizeof(Example))};
    g_ptr_array_add(working_sets, pupils[slot].examples);
    for (int i = 0; i < own_row_count(&class, &pupils[slot]); i++)
      kernels.add_scaled(weights + slot * stride, 1,
                         learner->whitened + own_row(&class, &pupils[slot], i) * stride,
                         (int)stride);
  }
  for (int round = 0; class.count; round++) {
    install(&class);
    TRY(find_rivals(&class, round == 0));
    TRY(learn(&class, round));
  }
  return PERCEPT_OK;
}
