/* How often a graded listener names the lexicon's words: heard right, and through the channel. */
#include "cohort/input/channel.h"
#include "cohort/input/confusions.h"
#include "cohort/listeners/graded.h"
#include "cohort/listeners/spoken_words.h"
#include "cohort/measures/courses.h"
#include "cohort/measures/measures.h"

enum { TOKENS_AT_ONCE = 1 << 15 };

static void record_clean_shares(const Courses *courses, int count, Bundle *record) {
  double named = 0, named_with_prior = 0, untimed = 0;
  for (int s = 0; s < count; s++) {
    named += graded_names(courses->listener, courses->tops[s], courses->named[s]);
    named_with_prior +=
        graded_names(courses->listener, courses->responses[s].word, courses->named[s]);
    untimed += isnan(courses->responses[s].time) != 0;
  }
  bundle_add_double(record, "clean_identification_accuracy", named / count);
  bundle_add_double(record, "clean_accuracy_with_prior", named_with_prior / count);
  bundle_add_double(record, "clean_share_without_rt", untimed / count);
}

static void record_recognition_points(const Courses *courses, int count, Bundle *record) {
  g_autofree float *points = g_new(float, count);
  for (int s = 0; s < count; s++) {
    const Response *response = &courses->responses[s];
    const int word = courses->named[s];
    points[word] =
        graded_names(courses->listener, response->word, word) ? (float)response->time : NAN;
  }
  bundle_add(record, "recognition_point", points, count * sizeof(float));
}

/* Recognition points have the test's noise. Without any, one hearing serves for all. */
static Status test_clean_words(Listener *listener, Bundle *record) {
  const CohortNetwork *network = listener->network;
  const int count = network->vocabulary->word_count;
  g_autofree int *order = g_new0(int, count);
  g_auto(Sequences) words = words_in_sequences(network->vocabulary, order);
  g_autofree const char **spellings = g_new(const char *, count);
  for (int s = 0; s < count; s++) spellings[s] = network->vocabulary->words[order[s]];
  const bool timed = network->options.test.word_results, noisy = network->options.test.noise > 0;
  const Courses each_word = {listener, .role_count = 1, .spellings = spellings, .named = order};
  g_auto(Courses) clean = each_word, in_noise = each_word;
  clean.ends_only = !timed || noisy;
  in_noise.noise = test_noise(network, DRAW_TRIAL_NOISE);
  TRY(courses_follow(&clean, &words));
  record_clean_shares(&clean, count, record);
  if (timed && noisy) TRY(courses_follow(&in_noise, &words));
  if (timed) record_recognition_points(noisy ? &in_noise : &clean, count, record);
  return PERCEPT_OK;
}

typedef struct {
  int word;
  bool changed;
} Token;

typedef struct {
  const Listener *listener;
  const Token *tokens; /* that are being heard */
  double count, named, changed, changed_named;
} Tally;

static Status name_token(const Percept *percepts, int count, void *context) {
  Tally *self = context;
  const Token token = self->tokens[percepts->sequence];
  const bool named =
      graded_names(self->listener, percepts[count - 1].ended->belief->top.word, token.word);
  self->count++;
  self->named += named;
  self->changed += token.changed;
  self->changed_named += token.changed && named;
  return PERCEPT_OK;
}

/* Those from the number `first` on, with the ones that start alike together. */
static Sequences draw_tokens(const CohortNetwork *network, const Channel *channel, int64_t first,
                             int count, Token *tokens) {
  const Vocabulary *vocabulary = network->vocabulary;
  g_auto(Sequences) unsorted = sequences_create(vocabulary->phones);
  g_autofree Token *drawn = g_new(Token, count);
  g_autoptr(GArray) heard = g_array_new(FALSE, FALSE, sizeof(int));
  for (int t = 0; t < count; t++) {
    Random random = random_stream(network->run->test_key, DRAW_TEST_TOKENS, first + t);
    const int word = (int)((first + t) % vocabulary->word_count);
    drawn[t] = (Token){word, channel_transmit(channel, word_phones(vocabulary, word),
                                              word_length(vocabulary, word), &random, heard)};
    for (guint i = 0; i < heard->len; i++)
      sequences_add_phone(&unsorted, g_array_index(heard, int, i));
    sequences_end(&unsorted);
  }
  g_autofree int *places = g_new(int, count);
  const Sequences sorted = sequences_sorted(&unsorted, places);
  for (int t = 0; t < count; t++) tokens[places[t]] = drawn[t];
  return sorted;
}

static Status test_tokens(Listener *listener, const Channel *channel, const char *prefix,
                          Bundle *record) {
  const CohortNetwork *network = listener->network;
  const int words = network->vocabulary->word_count;
  const int64_t total = (int64_t)identification_tokens(network->options.test.tokens, words) * words;
  g_autofree Token *tokens = g_new(Token, TOKENS_AT_ONCE);
  Tally tally = {listener, tokens};
  Listening listening = {.noise = test_noise(network, DRAW_TEST_NOISE),
                         .silence = SILENCE_AT_END,
                         .judged = JUDGE_ENDS,
                         .report = name_token,
                         .context = &tally};
  for (int64_t first = 0; first < total; first += TOKENS_AT_ONCE) {
    g_auto(Sequences) heard =
        draw_tokens(network, channel, first, (int)MIN(TOKENS_AT_ONCE, total - first), tokens);
    TRY(listener_hear(listener, &heard, listening));
    listening.noise.first_index += (uint64_t)ROWS_PER_SOUND * heard.sounds->len;
  }
  g_autofree char *of_all = g_strconcat(prefix, "identification_accuracy", NULL);
  g_autofree char *of_changed = g_strconcat(prefix, "changed_identification_accuracy", NULL);
  bundle_add_double(record, of_all, tally.named / tally.count);
  bundle_add_double(record, of_changed, tally.changed ? tally.changed_named / tally.changed : NAN);
  if (!listener->has_field) return PERCEPT_OK;
  bundle_add_double(record, "identification_tokens", tally.count);
  bundle_add_double(record, "changed_identification_tokens", tally.changed);
  return PERCEPT_OK;
}

Status identification_test(CohortNetwork *network, Bundle *record) {
  g_autoptr(Listener) model = softmax_listener_create(network);
  TRY(test_clean_words(model, record));
  g_autoptr(Channel) channel =
      channel_in_test(network->channel, confusions_get(network->run, IN_TESTS));
  TRY(test_tokens(model, channel, "", record));
  bundle_add_int(record, "unsettled_states", network->unsettled_in_training + model->unsettled);
  if (!ideal_hears_the_test(network)) return PERCEPT_OK;
  g_autoptr(Listener) ideal = NULL;
  TRY(ideal_listener_create(network, channel, &ideal));
  return test_tokens(ideal, channel, "ideal_", record);
}
