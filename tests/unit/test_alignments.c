/* The ideal listener's sums, against every path through the channel and against its sampler. */
#include "check.h"
#include "cohort/listeners/forward.h"
#include "cohort/run/stages.h"
#include "with_mpi.h"

enum { WORDS = 40, PHONES = 4, LONGEST = 5, MOST_HEARD = 5 };
static const double DELETION = 0.2, INSERTION = 0.15;

typedef struct {
  int starts[WORDS + 1], sounds[WORDS * LONGEST];
  Vocabulary vocabulary;
  Channel *channel;
} World;

static World *world_create(void) {
  World *self = g_new0(World, 1);
  Random random = seeded(0);
  for (int word = 0; word < WORDS; word++) {
    self->starts[word + 1] = self->starts[word] + 1 + random_below(&random, LONGEST);
    for (int at = self->starts[word]; at < self->starts[word + 1]; at++)
      self->sounds[at] = random_below(&random, PHONES);
  }
  self->vocabulary = (Vocabulary){
      .word_count = WORDS, .phone_count = PHONES, .starts = self->starts, .sounds = self->sounds};
  const double chances[] = {.7, .2, .1, 0, .05, .8, .05, .1, 0, 0, 1, 0, .3, .1, .1, .5};
  self->channel = channel_create(chances, PHONES, DELETION, INSERTION);
  return self;
}

static void world_destroy(World *self) {
  channel_destroy(self->channel);
  g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_destroy)

static void score_words(const World *world, Range words, const Heard *heard, int count,
                        float *scores) {
  Forward *forward = NULL;
  assert_ok(forward_create(world->channel, &world->vocabulary, words, &forward));
  assert_ok(forward_score(forward, heard, count, scores));
  forward_destroy(forward);
}

static double score_word(const World *world, int word, Heard heard) {
  return alignments_score(world->channel, word_phones(&world->vocabulary, word),
                          word_length(&world->vocabulary, word), heard);
}

/* Follows each choice that the channel can make with the phones and sounds that are left. */
static double enumerate(const Channel *channel, const int *phones, int length, Heard heard) {
  if (!heard.count && !heard.ended) return 1;
  double sum = 0;
  const Heard rest = {heard.sounds + 1, heard.count - 1, heard.ended};
  if (heard.count) sum += INSERTION / PHONES * enumerate(channel, phones, length, rest);
  if (!length) return heard.count ? sum : 1 - INSERTION;
  sum += (1 - INSERTION) * DELETION * enumerate(channel, phones + 1, length - 1, heard);
  if (heard.count)
    sum += (1 - INSERTION) * (1 - DELETION) *
           channel->chances[phones[0] * PHONES + heard.sounds[0].phone] *
           enumerate(channel, phones + 1, length - 1, rest);
  return sum;
}

TEST(scores_are_sums_over_every_path_on_any_share_of_the_words) {
  enum { STIMULI = 19, COUNT = STIMULI * MOST_HEARD * 2, SPLIT = 13 };
  g_autoptr(World) world = world_create();
  Random random = seeded(1);
  Sound sounds[STIMULI][MOST_HEARD];
  Heard heard[COUNT];
  int count = 0;
  for (int s = 0; s < STIMULI; s++)
    for (int t = 0; t <= s % MOST_HEARD; t++) {
      sounds[s][t] = (Sound){.phone = random_below(&random, PHONES)};
      heard[count++] = (Heard){sounds[s], t + 1, false};
      heard[count++] = (Heard){sounds[s], t + 1, true};
    }
  float all[COUNT][WORDS], some[COUNT][WORDS - SPLIT];
  score_words(world, (Range){0, WORDS}, heard, count, all[0]);
  score_words(world, (Range){SPLIT, WORDS - SPLIT}, heard, count, some[0]);
  score_words(world, (Range){WORDS, 0}, heard, count, some[0]);
  for (int i = 0; i < count; i++) {
    assert_memory_equal(all[i] + SPLIT, some[i], sizeof some[i]);
    for (int word = 0; word < WORDS; word++) {
      const int *phones = word_phones(&world->vocabulary, word);
      const int length = word_length(&world->vocabulary, word);
      const double empty = enumerate(world->channel, phones, length, (Heard){sounds[0], 0, true});
      const double right = log(enumerate(world->channel, phones, length, heard[i]) / (1 - empty));
      assert_near(all[i][word], right, 2e-6);
      assert_near(score_word(world, word, heard[i]), right, 1e-12);
    }
  }
}

TEST(a_long_stimulus_does_not_underflow) {
  enum { LENGTH = 2000, SPLIT = 31 };
  g_autoptr(World) world = world_create();
  static Sound sounds[LENGTH];
  const Heard heard = {sounds, LENGTH, true};
  float all[WORDS], some[WORDS - SPLIT];
  score_words(world, (Range){0, WORDS}, &heard, 1, all);
  score_words(world, (Range){SPLIT, WORDS - SPLIT}, &heard, 1, some);
  assert_memory_equal(all + SPLIT, some, sizeof some);
  for (int word = 0; word < WORDS; word++)
    assert_near(all[word], score_word(world, word, heard), 1e-3);

  /* A word of one phone: it is dropped in one of LENGTH + 1 places, or is one of the sounds. */
  const double added = INSERTION / PHONES, gaps = pow(1 - INSERTION, 2);
  const double ways = (LENGTH + 1) * DELETION + LENGTH * (1 - DELETION) * 0.7 / added;
  const double right = LENGTH * log(added) + log(gaps * ways / (1 - gaps * DELETION));
  assert_near(alignments_score(world->channel, &(int){0}, 1, heard), right, 1e-9);
}

/* Among tokens of the channel, words that are given the chance p were spoken that often. */
TEST(beliefs_are_calibrated_on_the_channels_own_tokens) {
  enum { TOKENS = 20000, BINS = 5 };
  g_autoptr(World) world = world_create();
  g_autoptr(GArray) token = g_array_new(FALSE, FALSE, sizeof(int));
  Random random = seeded(2);
  double surplus[2][BINS] = {0}, variance[2][BINS] = {0};
  for (int i = 0; i < TOKENS; i++) {
    const int spoken = i % WORDS;
    channel_transmit(world->channel, word_phones(&world->vocabulary, spoken),
                     word_length(&world->vocabulary, spoken), &random, token);
    g_autofree Sound *sounds = g_new0(Sound, token->len);
    for (guint t = 0; t < token->len; t++) sounds[t].phone = g_array_index(token, int, t);
    /* At the end, and after two phones if the token has as many. */
    for (int ended = token->len < 2; ended <= true; ended++) {
      const Heard heard = {sounds, ended ? (int)token->len : 2, ended};
      double chances[WORDS], total = 0;
      for (int word = 0; word < WORDS; word++) {
        chances[word] = exp(score_word(world, word, heard));
        total += chances[word];
      }
      for (int word = 0; word < WORDS; word++) {
        const double p = chances[word] / total;
        const int bin = MIN(BINS - 1, (int)(sqrt(p) * BINS));
        surplus[ended][bin] += (word == spoken) - p;
        variance[ended][bin] += p * (1 - p);
      }
    }
  }
  for (int ended = false; ended <= true; ended++)
    for (int bin = 0; bin < BINS; bin++)
      assert_near(surplus[ended][bin], 0, 3.5 * sqrt(variance[ended][bin]));
}

int main(void) {
  start_mpi();
  assert_ok(stages_start_petsc(MPI_COMM_WORLD));
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(scores_are_sums_over_every_path_on_any_share_of_the_words),
      cmocka_unit_test(a_long_stimulus_does_not_underflow),
      cmocka_unit_test(beliefs_are_calibrated_on_the_channels_own_tokens)};
  const int failed = cmocka_run_group_tests(tests, NULL, NULL);
  petsc_finish();
  finish_mpi();
  return failed;
}
