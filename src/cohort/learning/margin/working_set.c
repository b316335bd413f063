#include "cohort/learning/margin/working_set.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "base/memory.h"

/* With fewer, many long words need a second round. */
enum { RIVALS_FOR_A_PHONE = 6 };

bool is_rival(const Learner *learner, const Twins *twins, const Word *word, int row) {
  if (word_wants(learner, word, row)) return false;
  const int prefix = prefix_of_row(learner, row);
  for (int d = 0; twins->has_twin[prefix] && d < word->length; d++)
    if (twins->first[word->prefixes[d]] == twins->first[prefix]) return false;
  return true;
}

bool working_set_add(WorkingSet *set, int row, float target) {
  for (int i = 0; i < set->count; i++)
    if (set->examples[i].row == row) return false;
  if (set->count == LARGEST_WORKING_SET) return false;
  set->examples[set->count++] = (Example){.row = row, .target = target};
  return true;
}

void working_set_prune(WorkingSet *set) {
  if (set->count <= 4 * RIVALS) return;
  for (int i = set->count - 1; i >= 0; i--)
    if (set->examples[i].weight == 0) set->examples[i] = set->examples[--set->count];
}

/* The sum of the word's clean states, whitened. */
static Coarse *own_direction(const Word *word, const Guides *guides) {
  const int stride = guides->whitening->stride;
  g_autofree float *sum = aligned_new(float, stride);
  for (int d = 0; d < word->length; d++)
    coarse_kernels()->add_scaled(sum, 1, whitened_row(guides->whitened, word->prefixes[d]), stride);
  Coarse *direction = memory_aligned(coarse_bytes(stride));
  coarse_kernels()->round(direction, sum, stride);
  return direction;
}

/* Adds the candidates that lie furthest in the word's own direction. Returns how many. */
static int add_nearest(WorkingSet *set, const Guides *guides, const int *rows, int count,
                       int wanted) {
  g_autofree Coarse *direction = own_direction(&set->word, guides);
  g_autofree const Coarse **states = g_new(const Coarse *, count + 1);
  g_autofree float *scores = g_new(float, count + 1);
  for (int i = 0; i < count; i++) states[i] = whitened_row(guides->whitened, rows[i]);
  coarse_kernels()->dots(scores, direction, states, count, guides->whitening->stride);
  g_autofree float *shuffled = g_memdup2(scores, count * sizeof(float));
  const float least =
      count > wanted ? gsl_stats_float_select(shuffled, 1, count, count - wanted) : -INFINITY;
  int added = 0;
  for (int i = 0; i < count && added < wanted; i++) {
    if (scores[i] < least) continue;
    set->examples[set->count++] = (Example){.row = rows[i], .target = -1};
    added++;
  }
  return added;
}

/* A word with few neighbours would otherwise answer to much that is no word. */
static void add_strangers(WorkingSet *set, const Learner *learner, const Twins *twins, int wanted) {
  const int64_t prefixes = prefix_count(learner->tree);
  for (int i = 0; i < 2 * RIVALS && wanted > 0; i++) {
    const int row = (int)(i * prefixes / 2 / RIVALS);
    if (is_rival(learner, twins, &set->word, row)) wanted -= working_set_add(set, row, -1);
  }
}

Status working_set_start(WorkingSet *set, const Learner *learner, const Guides *guides) {
  const Word *word = &set->word;
  g_autoptr(GArray) neighbours = g_array_new(FALSE, FALSE, sizeof(int));
  TRY(neighbours_of_word(guides->neighbours, word->number, neighbours));
  int *rows = (int *)neighbours->data, count = 0;
  for (guint i = 0; i < neighbours->len; i++)
    if (is_rival(learner, guides->twins, word, rows[i])) rows[count++] = rows[i];

  set->rounds = 0;
  set->count = 0;
  for (int i = 0; i < MIN(own_row_count(learner, word), own_rows_in_a_round(word)); i++)
    set->examples[set->count++] = (Example){.row = own_row(learner, word, i), .target = 1};
  const int wanted = CLAMP(RIVALS_FOR_A_PHONE * word->length, RIVALS, 4 * RIVALS);
  const int added = add_nearest(set, guides, rows, count, wanted);
  add_strangers(set, learner, guides->twins, RIVALS - added);
  return PERCEPT_OK;
}
