#include "cohort/measures/speech.h"

#include "cohort/listeners/listener.h"
#include "cohort/listeners/parse.h"

double speech_size(const Parameters *parameters, const Assets *assets) {
  /* At each phone. A softmax keeps its fields for as long as the longest word. */
  const int fields = parameter_is(parameters, "decoder", "softmax") ? 12 : 4;
  const bool parses = parameter_is(parameters, "speech_rule", "best_parse");
  return utterances_size(parameters, assets) * (parses ? fields : 1);
}

int speech_utterance_count(const Run *run, const Vocabulary *vocabulary) {
  g_auto(Utterances) utterances = utterances_create(run, vocabulary);
  return sequence_count(&utterances.heard);
}

typedef struct {
  const Sequences *utterances;
  int *parse;
} Segmenter;

static Status note_boundary(const Percept *percept, void *context) {
  const Segmenter *self = context;
  const int at = sequence_at(self->utterances, percept->sequence).first + percept->position;
  self->parse[at] = percept->boundary ? UNKNOWN_WORD : WORD_GOES_ON;
  return PERCEPT_OK;
}

/* The paper's rule finds boundaries, and names no words. */
static Status segment_by_network(CohortNetwork *network, InputNoise noise,
                                 const Sequences *utterances, int **parse) {
  *parse = g_new0(int, utterances->sounds->len);
  const Listener listener = {.network = network,
                             .noise = noise,
                             .segment = true,
                             .report = note_boundary,
                             .context = &(Segmenter){utterances, *parse}};
  return listener_hear(&listener, utterances);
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

static Score score_parse(const Utterances *utterances, const int *parse) {
  const int *truth = (const int *)utterances->truth->data;
  Score score = {0};
  for (int s = 0; s < sequence_count(&utterances->heard); s++) {
    const Range sounds = sequence_at(&utterances->heard, s);
    for (int at = sounds.first; at < sounds.first + sounds.count; at++) {
      const bool real = truth[at] != WORD_GOES_ON, found = parse[at] != WORD_GOES_ON;
      score.words += real;
      score.learnt += truth[at] >= 0;
      score.named += truth[at] >= 0 && parse[at] == truth[at];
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
  const Run *run = network->run;
  g_auto(Utterances) utterances = utterances_create(run, network->vocabulary);
  const Sequences *heard = &utterances.heard;
  const int count = sequence_count(heard);
  bundle_add_int(record, "speech_utterances", count);
  if (count + utterances.left_out)
    bundle_add_double(record, "speech_utterances_given", count + utterances.left_out);
  if (!count) return PERCEPT_OK;

  const bool parses = parameter_is(run->parameters, "speech_rule", "best_parse");
  const InputNoise noise = test_noise(run, DRAW_SPEECH_NOISE);
  g_autofree int *found = NULL;
  g_autofree int *exact =
      parses ? parse_by_tree(network, heard) : segment_by_tree(network->tree, heard);
  TRY(parses ? parse_by_network(network, noise, heard, &found)
             : segment_by_network(network, noise, heard, &found));
  const Score score = score_parse(&utterances, found);
  record_score(score, "speech", parses, record);
  record_score(score_parse(&utterances, exact), "exact_listener", parses, record);
  if (!parameter_is(run->parameters, "test_corpus", "none"))
    bundle_add_double(record, "speech_words_learnt", score.learnt / score.words);
  return PERCEPT_OK;
}
