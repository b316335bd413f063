#include "cohort/readout/speech.h"

#include <math.h>

#include "base/text.h"
#include "cohort/input/confusions.h"
#include "cohort/readout/listener.h"
#include "lexicon/input.h"
#include "lexicon/sentences.h"

/* Appends each sentence whose words are all known. Returns how many were left out. */
static int look_up(const char *text, const Vocabulary *vocabulary, GArray *tokens,
                   char **first_unknown) {
  g_autofree char *copy = g_strdup(text);
  int left_out = 0;
  for (Lines in = lines_of(copy); lines_next(&in);) {
    const guint before = tokens->len;
    g_autofree char *unknown = sentence_look_up(in.line, vocabulary_find, vocabulary, tokens);
    if (tokens->len > before) g_array_append_vals(tokens, &(int){UTTERANCE_END}, 1);
    if (!unknown) continue;
    if (first_unknown && !left_out)
      *first_unknown = g_strdup_printf("'%s' on line %d", unknown, in.number);
    left_out++;
  }
  return left_out;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *value = parameter(parameters, "sentences");
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_autofree char *unknown = NULL;
  TRY(input_read(parameters, assets, "sentences", &path, &text));
  g_autoptr(Vocabulary) whole = vocabulary_whole(parameters, assets);
  g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(int));
  const int left_out = look_up(text, whole, tokens, &unknown);
  int sentences = 0, phones = 0;
  for (guint t = 0; t < tokens->len; t++) {
    const int word = g_array_index(tokens, int, t);
    if (word == UTTERANCE_END)
      sentences++;
    else
      phones += word_length(whole, word);
  }
  REQUIRE(sentences, "%s: no sentence has all of its words in the lexicon%s%s", path,
          unknown ? "; the first that it lacks is " : "", unknown ? unknown : "");
  assets_note(
      assets,
      "Sentences %s: %d read. Left out: %d with a word that the lexicon lacks%s%s. A smaller "
      "lexicon_size leaves out more; see speech_utterances.",
      value->text, sentences + left_out, left_out, unknown ? ", such as " : "",
      unknown ? unknown : "");
  bundle_add_text(product, "text", text);
  bundle_add_int(product, "phones", phones);
  return PERCEPT_OK;
}

static const Recipe RECIPE = {"sentences", LEXICON_KEYS " sentences", build};

Status speech_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &RECIPE, parameters);
}

double speech_size(const Parameters *parameters, const Assets *assets) {
  return bundle_int(assets_get(assets, &RECIPE, parameters), "phones");
}

/* Boundaries within utterances. */
typedef struct {
  const Sequences *utterances;
  const GByteArray *truth; /* for each sound, whether a word ends before it */
  double found, right;
} Score;

static Status score_percept(const Percept *percept, void *context) {
  Score *score = context;
  const int at = sequence_at(score->utterances, percept->sequence).first + percept->position;
  score->found += percept->boundary;
  score->right += percept->boundary && score->truth->data[at];
  return PERCEPT_OK;
}

/* The same rule with the true cohorts, where a word ends exactly when no word goes on so. */
static void listen_exactly(const PrefixTree *tree, Score *score) {
  for (int s = 0; s < sequence_count(score->utterances); s++) {
    const Range sounds = sequence_at(score->utterances, s);
    for (int position = 0, prefix = -1; position < sounds.count; position++) {
      const int phone = sound_at(score->utterances, sounds.first + position).phone;
      prefix = prefix < 0 ? -1 : prefix_child(tree, prefix, phone);
      score_percept(
          &(Percept){.sequence = s, .position = position, .boundary = position > 0 && prefix < 0},
          score);
      if (prefix < 0) prefix = prefix_child(tree, AT_REST, phone);
    }
  }
}

static void record_score(const Score *score, const char *listener, Bundle *record) {
  double real = 0;
  for (guint i = 0; i < score->truth->len; i++) real += score->truth->data[i];
  const double values[] = {score->right / score->found, score->right / real,
                           2 * score->right / (score->found + real)};
  const char *const measures[] = {"precision", "recall", "f_score"};
  for (int m = 0; m < 3; m++) {
    g_autofree char *name = g_strconcat(listener, "_", measures[m], NULL);
    bundle_add_double(record, name, values[m]);
  }
}

/* The study's sentences, or else the corpus. Returns how many utterances had to be left out. One
   that is past the listener's limit is cut between two words. */
static int pronounce(const Run *run, const Vocabulary *vocabulary, Sequences *utterances,
                     GByteArray *truth) {
  const char *text = bundle_get(assets_get(run->assets, &RECIPE, run->parameters), "text", NULL);
  g_autoptr(GArray) tokens =
      text ? g_array_new(FALSE, FALSE, sizeof(int)) : g_array_ref(vocabulary->tokens);
  const int left_out =
      text ? look_up(text, vocabulary, tokens, NULL) : vocabulary->stretches_left_out;
  const double *confusions = confusions_get(run->parameters, run->assets);
  Random random = random_stream(run->test_key, DRAW_SUBSTITUTIONS, 2);
  int length = 0;
  for (guint t = 0; t < tokens->len; t++) {
    const int word = g_array_index(tokens, int, t);
    if (length && (word == UTTERANCE_END || length + LONGEST_WORD > LONGEST_SEQUENCE)) {
      sequences_end(utterances);
      length = 0;
    }
    if (word == UTTERANCE_END) continue;
    for (int i = 0; i < word_length(vocabulary, word); i++) {
      const int spoken = vocabulary->sounds[vocabulary->starts[word] + i];
      sequences_add_phone(utterances,
                          confusions_hear(confusions, vocabulary->phone_count, spoken, &random));
      g_byte_array_append(truth, &(guint8){i == 0 && length > 0}, 1);
    }
    length += word_length(vocabulary, word);
  }
  return left_out;
}

int speech_utterance_count(const Run *run, const Vocabulary *vocabulary) {
  g_auto(Sequences) utterances = sequences_create(vocabulary->phones);
  g_autoptr(GByteArray) truth = g_byte_array_new();
  pronounce(run, vocabulary, &utterances, truth);
  return sequence_count(&utterances);
}

Status speech_test(CohortNetwork *network, Bundle *record) {
  g_auto(Sequences) utterances = sequences_create(network->vocabulary->phones);
  g_autoptr(GByteArray) truth = g_byte_array_new();
  const int left_out = pronounce(network->run, network->vocabulary, &utterances, truth);
  const int heard = sequence_count(&utterances);
  bundle_add_int(record, "speech_utterances", heard);
  if (heard + left_out) bundle_add_double(record, "speech_utterances_given", heard + left_out);
  if (!heard) return PERCEPT_OK;

  Score model = {.utterances = &utterances, .truth = truth};
  Score exact = model;
  const Listener listener = {.network = network,
                             .noise = test_noise(network->run, DRAW_SPEECH_NOISE),
                             .segment = true,
                             .report = score_percept,
                             .context = &model};
  TRY(listener_hear(&listener, &utterances));
  listen_exactly(network->tree, &exact);
  record_score(&model, "speech", record);
  record_score(&exact, "exact_listener", record);
  return PERCEPT_OK;
}
