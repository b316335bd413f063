#include "cohort/speech.h"

#include <math.h>

#include "base/text.h"
#include "cohort/confusions.h"
#include "cohort/draws.h"
#include "cohort/listener.h"
#include "cohort/simulation.h"
#include "lexicon/sentences.h"
#include "lexicon/source.h"

/* Appends each sentence whose words are all known. Returns how many were left out. */
static int look_up(const char *text, const Vocabulary *vocabulary, GArray *tokens,
                   char **first_unknown) {
  g_autofree char *copy = g_strdup(text);
  int left_out = 0;
  for (Lines in = lines_of(copy); lines_next(&in);) {
    const guint before = tokens->len;
    g_autofree char *unknown = sentence_look_up(in.line, vocabulary_find, vocabulary, tokens);
    if (tokens->len > before) g_array_append_vals(tokens, &(int){UTTERANCE_END}, 1);
    if (unknown && !left_out++ && first_unknown)
      *first_unknown = g_strdup_printf("'%s' on line %d", unknown, in.number);
  }
  return left_out;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *value = parameter(parameters, "sentences");
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_autofree char *unknown = NULL;
  TRY(assets_read_value(assets, value, &path, &text));
  g_autoptr(Vocabulary) whole = vocabulary_select(parameters, assets, NAN, (RunKey){0, 0});
  g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(int));
  const int left_out = look_up(text, whole, tokens, &unknown);
  int sentences = 0, phones = 0;
  for (const int *token = (int *)tokens->data;
       tokens->len && token < (int *)tokens->data + tokens->len; token++)
    *token == UTTERANCE_END ? sentences++ : (phones += word_length(whole, *token));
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
  score->found += percept->boundary, score->right += percept->boundary && score->truth->data[at];
  return PERCEPT_OK;
}

/* The same rule with the true cohorts, where a word ends exactly when no word goes on so. */
static void listen_exactly(const PrefixTree *tree, Score *score) {
  for (int s = 0; s < (int)score->utterances->ends->len; s++) {
    const Range sounds = sequence_at(score->utterances, s);
    for (int position = 0, prefix = -1; position < sounds.count; position++) {
      const int phone =
          g_array_index(score->utterances->sounds, Sound, sounds.first + position).phone;
      prefix = prefix < 0 ? -1 : prefix_child(tree, prefix, phone);
      score_percept(&(Percept){s, position, .boundary = position > 0 && prefix < 0}, score);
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

/* An utterance past the listener's limit is cut between two words. */
static void pronounce(const Simulation *simulation, const GArray *tokens, Sequences *utterances,
                      GByteArray *truth) {
  const Vocabulary *vocabulary = simulation->vocabulary;
  const double *confusions = confusions_get(simulation->run->parameters, simulation->run->assets);
  Random random = random_stream(simulation->run->key, DRAW_SUBSTITUTIONS, 2);
  for (guint t = 0, length = 0; t < tokens->len; t++) {
    const int word = g_array_index(tokens, int, t);
    if (length && (word == UTTERANCE_END || length + LONGEST_WORD > LONGEST_SEQUENCE))
      sequences_end(utterances), length = 0;
    for (int i = 0; word != UTTERANCE_END && i < word_length(vocabulary, word); i++, length++) {
      const int heard = confusions_hear(confusions, vocabulary->phone_count,
                                        vocabulary->sounds[vocabulary->starts[word] + i], &random);
      sequences_add_phones(utterances, &heard, 1);
      g_byte_array_append(truth, &(guint8){i == 0 && length > 0}, 1);
    }
  }
}

Status simulation_hear_speech(Simulation *simulation, Bundle *record) {
  const Run *run = simulation->run;
  const char *text = bundle_get(assets_get(run->assets, &RECIPE, run->parameters), "text", NULL);
  g_autoptr(GArray) tokens =
      text ? g_array_new(FALSE, FALSE, sizeof(int)) : g_array_ref(simulation->vocabulary->tokens);
  if (text) look_up(text, simulation->vocabulary, tokens, NULL);
  g_auto(Sequences) utterances = sequences_create();
  g_autoptr(GByteArray) truth = g_byte_array_new();
  pronounce(simulation, tokens, &utterances, truth);
  bundle_add_int(record, "speech_utterances", (int)utterances.ends->len);
  if (!utterances.ends->len) return PERCEPT_OK;

  Score model = {&utterances, truth, 0, 0}, exact = model;
  const Listener listener = {simulation->topology,
                             simulation->field,
                             simulation->layer,
                             &simulation->stages,
                             simulation_noise(simulation, "test_noise", DRAW_SPEECH_NOISE),
                             true,
                             false,
                             score_percept,
                             &model};
  TRY(listener_hear(&listener, &utterances));
  listen_exactly(simulation->tree, &exact);
  record_score(&model, "speech", record);
  record_score(&exact, "exact_listener", record);
  return PERCEPT_OK;
}
