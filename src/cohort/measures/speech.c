#include "cohort/input/confusions.h"
#include "cohort/listeners/graded.h"
#include "cohort/listeners/parse.h"
#include "cohort/measures/measures.h"
#include "cohort/measures/recorded_speech.h"

/* The paper's rule finds boundaries, and names no words. */
static Status note_boundaries(const Percept *percepts, int count, void *parse) {
  for (int i = 0; i < count; i++)
    ((int *)parse)[percepts[i].sound] = percepts[i].boundary ? UNKNOWN_WORD : WORD_GOES_ON;
  return PERCEPT_OK;
}

/* The same rule with the true cohorts, where a word ends exactly when no word goes on so. */
static int *segment_by_tree(const PrefixTree *tree, const Sequences *utterances) {
  int *parse = g_new0(int, utterances->sounds->len);
  for (int s = 0; s < sequence_count(utterances); s++) {
    const Range sounds = sequence_at(utterances, s);
    for (int at = sounds.first, prefix = -1; at < sounds.first + sounds.count; at++) {
      const int phone = sound_at(utterances, at).phone;
      prefix = prefix < 0 ? -1 : prefix_child(tree, prefix, phone);
      parse[at] = prefix < 0 ? UNKNOWN_WORD : WORD_GOES_ON;
      if (prefix < 0) prefix = prefix_child(tree, AT_REST, phone);
    }
  }
  return parse;
}

typedef struct {
  double real, found, right;   /* boundaries within utterances */
  double words, learnt, named; /* that were spoken */
} Score;

/* From a graded listener, any pronunciation of the word will do. */
static bool names(const Listener *listener, int answer, int spoken) {
  return listener->has_beliefs ? graded_names(listener, answer, spoken) : answer == spoken;
}

static Score score_parse(const Listener *listener, const Utterances *utterances, const int *parse) {
  const int *truth = (const int *)utterances->truth->data;
  Score score = {0};
  for (int s = 0; s < sequence_count(&utterances->heard); s++) {
    const Range sounds = sequence_at(&utterances->heard, s);
    for (int at = sounds.first; at < sounds.first + sounds.count; at++) {
      const bool real = truth[at] != WORD_GOES_ON, found = parse[at] != WORD_GOES_ON;
      score.words += real;
      score.learnt += truth[at] >= 0;
      score.named += truth[at] >= 0 && names(listener, parse[at], truth[at]);
      if (at == sounds.first) continue;
      score.real += real;
      score.found += found;
      score.right += real && found;
    }
  }
  return score;
}

static void record_score(Score score, const char *listener, bool names_words, Bundle *record) {
  const double values[] = {score.right / score.found, score.right / score.real,
                           2 * score.right / (score.found + score.real), score.named / score.words};
  const char *const measures[] = {"precision", "recall", "f_score", "word_accuracy"};
  for (size_t m = 0; m < G_N_ELEMENTS(measures) - !names_words; m++) {
    g_autofree char *name = g_strconcat(listener, "_", measures[m], NULL);
    bundle_add_double(record, name, values[m]);
  }
}

Status speech_test(CohortNetwork *network, Bundle *record) {
  if (network->ear && network->options.test.has_corpus)
    return recorded_speech_test(network, record);
  g_autoptr(Channel) channel =
      network->channel && network->options.test.mishears_speech
          ? channel_in_test(network->channel, confusions_get(network->run, IN_TESTS))
          : NULL;
  g_auto(Utterances) utterances = utterances_create(network->run, network->vocabulary, channel);
  const Sequences *heard = &utterances.heard;
  const int count = sequence_count(heard);
  bundle_add_int(record, "speech_utterances", count);
  if (count + utterances.left_out)
    bundle_add_double(record, "speech_utterances_given", count + utterances.left_out);
  if (!count) return PERCEPT_OK;

  const bool parses = network->options.test.parses;
  const InputNoise noise = test_noise(network, DRAW_SPEECH_NOISE);
  g_autoptr(Listener) listener = NULL;
  TRY(listener_create(network, &listener));
  g_autofree int *exact =
      parses ? parse_by_tree(listener, heard) : segment_by_tree(network->tree, heard);
  g_autofree int *found = parses ? NULL : g_new0(int, heard->sounds->len);
  const Listening segmenting = {noise, .segment = true, .report = note_boundaries,
                                .context = found};
  TRY(parses ? parse_by_listener(listener, noise, heard, &found)
             : listener_hear(listener, heard, segmenting));
  const Score score = score_parse(listener, &utterances, found);
  record_score(score, "speech", parses, record);
  record_score(score_parse(listener, &utterances, exact), "exact_listener", parses, record);
  if (network->options.test.has_corpus)
    bundle_add_double(record, "speech_words_learnt", score.learnt / score.words);
  return PERCEPT_OK;
}
