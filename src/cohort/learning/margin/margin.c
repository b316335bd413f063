#include "cohort/learning/margin/margin.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/learning/margin/working_set.h"

/* On the decoder's scale, where the margins are at +1 and -1. Noisy states stand for others, and
   must keep the margin. Clean ones recur exactly, so a threshold just under +1 serves, and their
   rivals may come as high as 0.5. */
static const double NEAR_MARGIN = 0.9, NOISY_ENOUGH = 0.75, CLEAN_ENOUGH = -0.5;
/* Many times the usual error of an estimate, which is far less than its slack. */
static const double NEAR_ZERO = 0.1;
/* How far a clean threshold lies under the lowest of a word's own scores. */
static const float BELOW_FLOOR = 0.02F;
enum { MOST_ROUNDS = 24 };

/* A word keeps a slot of the screen until it is proved, and then the next word takes its place. */
typedef struct {
  Learner *learner;
  const Guides *guides;
  Screen *screen;
  Dual *dual;
  WorkingSet *sets[BLOCK_WORDS]; /* the first `count` are in use */
  int count;
  float *weights; /* on whitened states, by slot */
  double enough;  /* how far under 0 every rival must be */
  /* Few states leave directions empty, in which whitening would magnify the coarse copy's rounding
     into answers to anything new. The weights are then made of the exact states. */
  bool from_exact_states;
} Solver;

static int word_of(const Solver *solver, int slot) { return solver->sets[slot]->word.number; }

static Status take_words(Solver *solver) {
  while (solver->learner->left && solver->count < BLOCK_WORDS) {
    WorkingSet *set = solver->sets[solver->count++];
    set->word = learner_take(solver->learner);
    TRY(working_set_start(set, solver->learner, solver->guides));
    TRY(stages_poll(solver->learner->stages, learner_progress(solver->learner)));
  }
  return PERCEPT_OK;
}

/* The weights on whitened states or, from exact states, the state that whitens to them. */
static void add_up_examples(const Solver *solver, const WorkingSet *set, float scale, float *sum) {
  const int stride = solver->learner->layer->stride;
  float total = 0;
  memset(sum, 0, stride * sizeof(float));
  for (const Example *example = set->examples; example < set->examples + set->count; example++) {
    const float share = scale * example->weight;
    if (share == 0) continue;
    if (solver->from_exact_states)
      kernels.add_scaled(sum, share, states_row(solver->learner->states, example->row), stride);
    else
      coarse_kernels()->add_scaled(sum, share, whitened_row(solver->guides->whitened, example->row),
                                   stride);
    total += share;
  }
  if (solver->from_exact_states)
    kernels.add_scaled(sum, 1 - total, solver->guides->whitening->mean, stride);
}

/* Solves each working set, and moves the weights from whitened states to the field's own, and into
   the layer and the screen. */
static Status solve(const Solver *solver) {
  const OutputLayer *layer = solver->learner->layer;
  const Whitening *whitening = solver->guides->whitening;
  const size_t stride = layer->stride;
  int words[BLOCK_WORDS];
  float biases[BLOCK_WORDS];
  for (int slot = 0; slot < solver->count; slot++) {
    WorkingSet *set = solver->sets[slot];
    const Solution solution = dual_solve(solver->dual, set->examples, set->count);
    add_up_examples(solver, set, solution.scale, solver->weights + slot * stride);
    biases[slot] = solution.bias;
    TRY(stages_poll(solver->learner->stages, -1));
  }
  if (solver->from_exact_states) whitening_apply(whitening, solver->weights, solver->count);
  whitening_fold(whitening, solver->weights, solver->count);
  for (int slot = 0; slot < solver->count; slot++) {
    const int word = word_of(solver, slot);
    words[slot] = word;
    memcpy(word_weights(layer, word), solver->weights + slot * stride, stride * sizeof(float));
    Thresholds *thresholds = word_thresholds(layer, word);
    thresholds->zero = (float)(word_score(layer, word, whitening->mean) - biases[slot]);
    thresholds->threshold = (float)(thresholds->zero - solver->enough);
  }
  screen_load_for(solver->screen, words, solver->count, solver->learner->states);
  return PERCEPT_OK;
}

/* Scores the words on every state. */
static Status find_rivals(const Solver *solver) {
  const Learner *learner = solver->learner;
  const States *states = learner->states;
  Screen *screen = solver->screen;
  for (int slot = 0; slot < solver->count; slot++) {
    const double zero = word_thresholds(learner->layer, word_of(solver, slot))->zero;
    const double below = MAX(NEAR_MARGIN, solver->enough + screen_slack(screen, states, slot));
    screen->cutoffs[slot] = screen_cutoff(screen, states, slot, zero - below);
    solver->sets[slot]->rivals.count = 0;
  }
  for (int row = 0; row < states->count; row += SCREEN_ROWS) {
    const Hit *hits = NULL;
    const int found =
        screen_range(screen, states, (Range){row, MIN(SCREEN_ROWS, states->count - row)}, &hits);
    for (const Hit *hit = hits; hit < hits + found; hit++) {
      WorkingSet *set = solver->sets[hit->word];
      if (is_rival(learner, solver->guides->twins, &set->word, hit->row))
        rivals_add(&set->rivals, (Rival){hit->row, hit->sum}, &screen->cutoffs[hit->word]);
    }
    TRY(stages_poll(learner->stages, -1));
  }
  for (int slot = 0; slot < solver->count; slot++)
    rivals_trim(&solver->sets[slot]->rivals, &screen->cutoffs[slot]);
  return PERCEPT_OK;
}

/* Adds the own states that fall short to the working set. Returns whether any that is new is on the
   wrong side. */
static bool review_own(const Solver *solver, int slot) {
  WorkingSet *set = solver->sets[slot];
  const Learner *learner = solver->learner;
  Thresholds *thresholds = word_thresholds(learner->layer, set->word.number);
  int room = own_rows_in_a_round(&set->word);
  bool offends = false;
  thresholds->floor = INFINITY;
  for (int i = 0; i < own_row_count(learner, &set->word); i++) {
    const int row = own_row(learner, &set->word, i);
    const double score =
        word_score(learner->layer, set->word.number, states_row(learner->states, row));
    thresholds->floor = MIN(thresholds->floor, (float)score);
    if (score - thresholds->zero >= NEAR_MARGIN || !room || !working_set_add(set, row, 1)) continue;
    offends |= score - thresholds->zero < fabs(solver->enough);
    room--;
  }
  return offends;
}

/* The same for the rivals. The screen and the rescoring bound every other state's score. */
static bool review_rivals(const Solver *solver, int slot) {
  WorkingSet *set = solver->sets[slot];
  const Learner *learner = solver->learner;
  const Screen *screen = solver->screen;
  Thresholds *thresholds = word_thresholds(learner->layer, set->word.number);
  const double slack = screen_slack(screen, learner->states, slot);
  const double limit = thresholds->zero - solver->enough;
  double ceiling = screen_estimate(screen, learner->states, slot, screen->cutoffs[slot]) + slack;
  double highest = -INFINITY;
  bool offends = false;
  for (int i = 0; i < set->rivals.count; i++) {
    const Rival rival = set->rivals.best[i];
    double score = screen_estimate(screen, learner->states, slot, rival.sum) + slack;
    if (score > limit || score - slack > thresholds->zero - NEAR_ZERO) {
      score = word_score(learner->layer, set->word.number, states_row(learner->states, rival.row));
      highest = MAX(highest, score);
    }
    ceiling = MAX(ceiling, score);
    offends |= working_set_add(set, rival.row, -1) && score > limit;
  }
  thresholds->ceiling = nextafterf((float)ceiling, INFINITY);
  thresholds->rival = nextafterf((float)highest, INFINITY);
  return offends;
}

/* Keeps the words that have new offenders, and lets the others go. */
static void review(Solver *solver) {
  int finished[BLOCK_WORDS], kept = 0;
  for (int slot = 0; slot < solver->count; slot++) {
    WorkingSet *set = solver->sets[slot];
    working_set_prune(set);
    const bool own = review_own(solver, slot), rivals = review_rivals(solver, slot);
    set->rounds++;
    if ((own || rivals) && set->rounds < MOST_ROUNDS) {
      solver->sets[slot] = solver->sets[kept];
      solver->sets[kept++] = set;
    } else {
      finished[slot - kept] = set->word.number;
    }
  }
  learner_finish(solver->learner, finished, solver->count - kept);
  solver->count = kept;
}

static Status learn_words(Learner *learner, const Guides *guides) {
  const size_t stride = learner->layer->stride;
  g_autoptr(Screen) screen = screen_create(learner->layer);
  g_autofree Dual *dual = dual_create(guides->whitened, (int)stride);
  g_autofree WorkingSet *sets = g_new(WorkingSet, BLOCK_WORDS);
  g_autofree float *weights = aligned_new(float, stride *MIN(BLOCK_WORDS, learner->left));
  const bool few_states = learner->states->count < 2 * (int)stride;
  Solver solver = {.learner = learner,
                   .guides = guides,
                   .screen = screen,
                   .dual = dual,
                   .weights = weights,
                   .enough = learner->options->copies > 1 ? NOISY_ENOUGH : CLEAN_ENOUGH,
                   .from_exact_states = few_states};
  for (int slot = 0; slot < BLOCK_WORDS; slot++) solver.sets[slot] = &sets[slot];
  while (learner->left || solver.count) {
    TRY(take_words(&solver));
    TRY(solve(&solver));
    TRY(find_rivals(&solver));
    review(&solver);
  }
  return PERCEPT_OK;
}

Status margin_train(CohortNetwork *network) {
  g_auto(Learner) learner = {0};
  TRY(learner_begin(&learner, network, covariance_sample));
  if (network->restored_words == network->vocabulary->word_count) return PERCEPT_OK;
  const Whitening *whitening = learner.training.whitening;
  g_autoptr(SharedRows) whitened = NULL;
  TRY(whitened_create(whitening, network->states, &network->stages, &whitened));

  stages_enter(&network->stages, STAGE_TRAIN);
  g_autoptr(Neighbours) neighbours = NULL;
  TRY(neighbours_create(network->topology, network->tree, network->targets, &neighbours));
  const Guides guides = {whitening, whitened, neighbours, network->twins};
  return learner_end(&learner, learn_words(&learner, &guides));
}

/* Clean states recur exactly, so a threshold just under a word's own scores loses nothing, and best
   keeps it silent on sequences that are no word. */
static float clean_threshold(const Thresholds *thresholds) {
  const float between = (thresholds->floor + thresholds->ceiling) / 2;
  return MAX(thresholds->floor - BELOW_FLOOR,
             thresholds->floor > thresholds->ceiling ? between : thresholds->zero);
}

/* Clean training may leave rivals above the decoder's own 0. Zero then rises to clear them. */
static float zero_above_rivals(const Thresholds *thresholds) {
  return thresholds->floor > thresholds->rival ? MAX(thresholds->zero, thresholds->rival)
                                               : thresholds->zero;
}

Status margin_choose_thresholds(CohortNetwork *network) {
  const OutputLayer *layer = network->layer;
  for (int i = 0; i < layer->words.count; i++) {
    Thresholds *thresholds = &layer->thresholds[i];
    layer->clean_thresholds[i] = clean_threshold(thresholds);
    if (network->options.learning.copies == 1) thresholds->zero = zero_above_rivals(thresholds);
    /* Training's ceiling leaves out the twins of a word's own states, so it proves nothing of them.
     */
    const Word word = targets_word(network->targets, layer->words.first + i);
    for (int depth = 0; depth < word.length; depth++)
      if (network->twins->has_twin[word.prefixes[depth]]) thresholds->ceiling = INFINITY;
  }
  return PERCEPT_OK;
}
