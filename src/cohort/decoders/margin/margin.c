/* The `margin` decoder: the paper's single layer, solved directly. A word starts as the sum of its
   own whitened states. Each round scores it on every state, adds the worst offenders to its working
   set, and solves that small problem, until no other state comes near its own. */
#include <math.h>

#include "base/memory.h"
#include "cohort/decoders/learner.h"
#include "cohort/decoders/margin/dual.h"
#include "cohort/decoders/margin/rivals.h"

/* On the decoder's scale, where the margins are at +1 and -1. Noisy states stand for others, and
   must keep the margin. Clean ones recur exactly, so a threshold just under +1 serves, and their
   rivals may come as high as 0.5. */
static const double NEAR_MARGIN = 0.9, NOISY_ENOUGH = 0.75, CLEAN_ENOUGH = -0.5;
enum { MOST_ROUNDS = 24 };

typedef struct {
  int index; /* in the block */
  GArray *examples;
  Rivals rivals;
} OpenWord;

typedef struct {
  const Learner *learner;
  const WordBlock *block;
  Screen *screen;
  Dual *dual;
  OpenWord *open_words; /* those not yet solved, by slot */
  int count;
  float *weights, *biases; /* on whitened states, by slot */
  double enough;           /* how far under 0 every rival must be */
} Solver;

static int word_of(const Solver *solver, int slot) {
  return solver->block->words[solver->open_words[slot].index];
}

static int own_row_count(const Solver *solver, const OpenWord *open) {
  return solver->block->lengths[open->index] * solver->learner->copies;
}

static int own_row(const Solver *solver, const OpenWord *open, int i) {
  const int length = solver->block->lengths[open->index];
  return i / length * prefix_count(solver->learner->tree) +
         solver->block->prefixes[open->index][i % length];
}

/* No decoder can tell twins apart, so the word may be active for both. */
static bool is_twin_of_own(const Solver *solver, const OpenWord *open, int row) {
  const int *twins = solver->learner->twins;
  if (!twins) return false;
  const int twin = twins[row % prefix_count(solver->learner->tree)];
  for (int d = 0; d < solver->block->lengths[open->index]; d++)
    if (twins[solver->block->prefixes[open->index][d]] == twin) return true;
  return false;
}

/* Moves the weights from whitened states to the field's own, and into the layer and the screen. */
static void install(const Solver *solver) {
  const Learner *learner = solver->learner;
  const size_t stride = learner->layer->stride;
  int words[BLOCK_WORDS];
  whitening_fold(learner->whitening, solver->weights, solver->count);
  for (int slot = 0; slot < solver->count; slot++) {
    const int word = word_of(solver, slot);
    words[slot] = word;
    memcpy(word_weights(learner->layer, word), solver->weights + slot * stride,
           stride * sizeof(float));
    word_levels(learner->layer, word)->zero =
        (float)(word_score(learner->layer, word, learner->whitening->mean) - solver->biases[slot]);
  }
  screen_load(solver->screen, words, solver->count);
}

static Status find_rivals(const Solver *solver, bool first_round) {
  const States *states = solver->learner->states;
  Screen *screen = solver->screen;
  for (int slot = 0; slot < solver->count; slot++) {
    const double zero = word_levels(solver->learner->layer, word_of(solver, slot))->zero;
    const double below = MAX(NEAR_MARGIN, solver->enough + screen_slack(screen, states, slot));
    screen->cutoffs[slot] =
        first_round ? INT_MIN : screen_cutoff(screen, states, slot, zero - below);
    solver->open_words[slot].rivals.count = 0;
  }
  for (int row = 0; row < states->count; row += SCREEN_ROWS) {
    const Hit *hits = NULL;
    const int found =
        screen_range(screen, states, (Range){row, MIN(SCREEN_ROWS, states->count - row)}, &hits);
    for (const Hit *hit = hits; hit < hits + found; hit++) {
      OpenWord *open = &solver->open_words[hit->word];
      if (block_wants(solver->learner, solver->block, open->index, hit->row)) continue;
      if (is_twin_of_own(solver, open, hit->row)) continue;
      rivals_add(&open->rivals, (Rival){hit->row, hit->sum}, &screen->cutoffs[hit->word]);
    }
    TRY(stages_poll(solver->learner->stages, -1));
  }
  for (int slot = 0; slot < solver->count; slot++)
    rivals_trim(&solver->open_words[slot].rivals, &screen->cutoffs[slot]);
  return PERCEPT_OK;
}

static bool add_example(OpenWord *open, int row, float target) {
  for (guint i = 0; i < open->examples->len; i++)
    if (g_array_index(open->examples, Example, i).row == row) return false;
  if (open->examples->len == LARGEST_WORKING_SET) return false;
  g_array_append_vals(open->examples, &(Example){row, target, 0}, 1);
  return true;
}

/* Adds the own states that fall short to the working set. Returns whether any that is new is on the
   wrong side. */
static bool review_own(const Solver *solver, int slot, bool first_round) {
  OpenWord *open = &solver->open_words[slot];
  const Learner *learner = solver->learner;
  Levels *levels = word_levels(learner->layer, word_of(solver, slot));
  const int count = own_row_count(solver, open), length = solver->block->lengths[open->index];
  int room = MAX(length, 2 * RIVALS);
  bool offends = false;
  levels->floor = INFINITY;
  for (int i = 0; i < count; i++) {
    const int row = own_row(solver, open, i);
    const double score = first_round ? levels->zero
                                     : word_score(learner->layer, word_of(solver, slot),
                                                  states_row(learner->states, row));
    levels->floor = MIN(levels->floor, (float)score);
    if (score - levels->zero >= NEAR_MARGIN || !room || !add_example(open, row, 1)) continue;
    offends |= score - levels->zero < fabs(solver->enough);
    room--;
  }
  return offends;
}

/* The same for the rivals. The screen and the rescoring together bound every other state's score.
 */
static bool review_rivals(const Solver *solver, int slot, bool first_round) {
  OpenWord *open = &solver->open_words[slot];
  const Learner *learner = solver->learner;
  const int word = word_of(solver, slot);
  Levels *levels = word_levels(learner->layer, word);
  const double slack = screen_slack(solver->screen, learner->states, slot),
               limit = levels->zero - solver->enough;
  double ceiling =
      screen_estimate(solver->screen, learner->states, slot, solver->screen->cutoffs[slot]) + slack;
  bool offends = false;
  for (const Rival *rival = open->rivals.best; rival < open->rivals.best + open->rivals.count;
       rival++) {
    double score = screen_estimate(solver->screen, learner->states, slot, rival->sum) + slack;
    if (score > limit && !first_round)
      score = word_score(learner->layer, word, states_row(learner->states, rival->row));
    ceiling = MAX(ceiling, score);
    offends |= add_example(open, rival->row, -1) && score > limit;
  }
  levels->ceiling = nextafterf((float)ceiling, INFINITY);
  return offends;
}

static void drop_idle_examples(GArray *examples) {
  for (guint i = examples->len; i-- > 0;)
    if (g_array_index(examples, Example, i).weight == 0) g_array_remove_index_fast(examples, i);
}

/* Solves again for the words that have new offenders, and lets the others go. */
static Status learn(Solver *solver, int round) {
  const size_t stride = solver->learner->layer->stride;
  int kept = 0;
  for (int slot = 0; slot < solver->count; slot++) {
    GArray *examples = solver->open_words[slot].examples;
    if (examples->len > 4 * RIVALS) drop_idle_examples(examples);
    const bool own = review_own(solver, slot, round == 0);
    const bool rivals = review_rivals(solver, slot, round == 0);
    if (round > 0 && (round == MOST_ROUNDS || (!own && !rivals))) continue;
    solver->biases[kept] = dual_solve(solver->dual, (Example *)examples->data, (int)examples->len,
                                      solver->weights + kept * stride);
    solver->open_words[kept++] = solver->open_words[slot];
    TRY(stages_poll(solver->learner->stages, -1));
  }
  solver->count = kept;
  return PERCEPT_OK;
}

Status train_margin(const Learner *learner, const WordBlock *block) {
  const size_t stride = learner->layer->stride;
  g_autoptr(Screen) screen = screen_create(learner->layer);
  g_autoptr(Dual) dual = dual_create(learner->whitened, (int)stride);
  g_autoptr(GPtrArray) working_sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autofree OpenWord *open_words = g_new0(OpenWord, block->count);
  g_autofree float *weights = aligned_new(float, stride * block->count);
  float biases[BLOCK_WORDS] = {0};
  Solver solver = {.learner = learner,
                   .block = block,
                   .screen = screen,
                   .dual = dual,
                   .open_words = open_words,
                   .count = block->count,
                   .weights = weights,
                   .biases = biases,
                   .enough = learner->copies > 1 ? NOISY_ENOUGH : CLEAN_ENOUGH};
  for (int slot = 0; slot < block->count; slot++) {
    open_words[slot] =
        (OpenWord){.index = slot, .examples = g_array_new(FALSE, FALSE, sizeof(Example))};
    g_ptr_array_add(working_sets, open_words[slot].examples);
    for (int i = 0; i < own_row_count(&solver, &open_words[slot]); i++)
      kernels.add_scaled(weights + slot * stride, 1,
                         learner->whitened + own_row(&solver, &open_words[slot], i) * stride,
                         (int)stride);
  }
  for (int round = 0; solver.count; round++) {
    install(&solver);
    TRY(find_rivals(&solver, round == 0));
    TRY(learn(&solver, round));
  }
  return PERCEPT_OK;
}
