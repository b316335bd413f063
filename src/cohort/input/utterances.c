#include "cohort/input/utterances.h"

#include "base/text.h"
#include "cohort/ear/ear.h"
#include "cohort/input/confusions.h"
#include "cohort/run/draws.h"
#include "lexicon/input.h"
#include "lexicon/sentences.h"

/* Appends each sentence whose words are all known. Returns how many were left out. */
static int look_up(const char *text, const Vocabulary *vocabulary, GArray *tokens,
                   char **first_unknown, int *comments) {
  g_autofree char *copy = g_strdup(text);
  int left_out = 0;
  for (Lines in = lines_of(copy); lines_next(&in);) {
    *comments += sentence_is_comment(in.line);
    if (sentence_is_comment(in.line)) continue;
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

static Status read_sentences(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *value = parameter(parameters, "sentences");
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_autofree char *unknown = NULL;
  TRY(input_read(parameters, assets, "sentences", &path, &text));
  g_autoptr(Vocabulary) whole = vocabulary_whole(parameters, assets);
  g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(int));
  int comments = 0;
  const int left_out = look_up(text, whole, tokens, &unknown, &comments);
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
  if (comments)
    assets_note(assets, "Sentences %s: comment lines, which start with '# ': %d.", value->text,
                comments);
  bundle_add_text(product, "text", text);
  bundle_add_int(product, "phones", phones);
  return PERCEPT_OK;
}

static Status read_corpus(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autoptr(Lexicon) corpus = lexicon_create();
  TRY(test_corpus_read(parameters, assets, parameter(parameters, "test_corpus"), corpus));
  g_autofree const char **labels = vocabulary_phones(parameters, assets);
  g_autoptr(TextIndex) phones = text_index_of(labels);
  g_autoptr(GArray) sounds = g_array_new(FALSE, FALSE, sizeof(int));
  bundle_add_int(product, "starts", 0);
  for (guint word = 0; word < corpus->pronunciations->len; word++) {
    g_autofree char *lacking =
        pronunciation_spell_out(corpus->pronunciations->pdata[word], phones, sounds);
    REQUIRE(!lacking,
            "it has the phone '%s', which the lexicon lacks; phone_map can fold it into another",
            lacking);
    bundle_add_text(product, "pronunciations", corpus->pronunciations->pdata[word]);
    bundle_add_int(product, "starts", (int)sounds->len);
  }
  bundle_add(product, "sounds", sounds->data, sounds->len * sizeof(int));
  bundle_add(product, "tokens", corpus->tokens->data, corpus->tokens->len * sizeof(int));
  bundle_add_int(product, "phones", corpus->phone_tokens);
  return PERCEPT_OK;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *corpus = parameter(parameters, "test_corpus");
  const bool has_sentences = !parameter_is(parameters, "sentences", "none");
  if (g_str_equal(corpus->text, "none"))
    return has_sentences ? read_sentences(parameters, assets, product) : PERCEPT_OK;
  if (has_sentences) return value_blame(corpus, BAD_INPUT("give either this or sentences"));
  if (ear_wanted(parameters)) return PERCEPT_OK; /* it is heard as sound */
  return value_blame(corpus, read_corpus(parameters, assets, product));
}

static const Recipe RECIPE = {"utterances", LEXICON_KEYS " sentences test_corpus ear recordings",
                              build};

Status utterances_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &RECIPE, parameters);
}

double utterances_size(const Parameters *parameters, const Assets *assets) {
  return bundle_int(assets_get(assets, &RECIPE, parameters), "phones");
}

/* What is to be spoken: tokens of words whose phones are as in a Vocabulary. */
typedef struct {
  const int *tokens, *starts, *sounds;
  size_t count;
  const int *learnt_as; /* for each word, or NULL if they are the vocabulary's own */
} Script;

/* How a word's phones reach the listener. */
typedef struct {
  const Channel *channel;   /* or NULL */
  const double *confusions; /* in its place, or NULL */
  int phones;
  Random random;
} Speaker;

static void say_word(Speaker *speaker, const int *phones, int length, GArray *heard) {
  if (speaker->channel) {
    channel_transmit(speaker->channel, phones, length, &speaker->random, heard);
    return;
  }
  g_array_set_size(heard, length);
  for (int i = 0; i < length; i++)
    g_array_index(heard, int, i) =
        confusions_hear(speaker->confusions, speaker->phones, phones[i], &speaker->random);
}

static void speak(Utterances *self, const Script *script, Speaker *speaker) {
  g_autoptr(GArray) heard = g_array_new(FALSE, FALSE, sizeof(int));
  int length = 0;
  for (size_t t = 0; t < script->count; t++) {
    const int word = script->tokens[t];
    if (length && (word == UTTERANCE_END || length + LONGEST_WORD > LONGEST_SEQUENCE)) {
      sequences_end(&self->heard);
      length = 0;
    }
    if (word == UTTERANCE_END) continue;
    const int learnt = script->learnt_as ? script->learnt_as[word] : word;
    const int first = script->starts[word];
    say_word(speaker, script->sounds + first, script->starts[word + 1] - first, heard);
    for (guint i = 0; i < heard->len; i++) {
      sequences_add_phone(&self->heard, g_array_index(heard, int, i));
      g_array_append_vals(self->truth, &(int){i ? WORD_GOES_ON : learnt}, 1);
      length++;
    }
  }
}

/* A test corpus is spoken whole, with the words that were not learnt. */
static void speak_corpus(Utterances *self, const Bundle *corpus, Speaker *speaker,
                         const Vocabulary *vocabulary) {
  size_t words = 0;
  g_autofree const char **pronunciations = bundle_texts(corpus, "pronunciations", &words);
  g_autoptr(TextIndex) word_of = vocabulary_by_pronunciation(vocabulary);
  g_autofree int *learnt_as = g_new0(int, words);
  for (size_t w = 0; w < words; w++) learnt_as[w] = text_index_find(word_of, pronunciations[w]);
  const Script script = {.tokens = bundle_get(corpus, "tokens", NULL),
                         .starts = bundle_get(corpus, "starts", NULL),
                         .sounds = bundle_get(corpus, "sounds", NULL),
                         .count = bundle_count(corpus, "tokens", sizeof(int)),
                         .learnt_as = learnt_as};
  speak(self, &script, speaker);
}

Utterances utterances_create(const Run *run, const Vocabulary *vocabulary, const Channel *channel) {
  Speaker speaker = {channel, confusions_get(run, IN_TESTS), vocabulary->phone_count,
                     random_stream(run->test_key, DRAW_SUBSTITUTIONS, 2)};
  const Bundle *product = assets_get(run->assets, &RECIPE, run->parameters);
  Utterances self = {.heard = sequences_create(vocabulary->phones),
                     .truth = g_array_new(FALSE, FALSE, sizeof(int))};
  if (bundle_get(product, "tokens", NULL)) {
    speak_corpus(&self, product, &speaker, vocabulary);
    return self;
  }
  const char *text = bundle_get(product, "text", NULL);
  g_autoptr(GArray) tokens =
      text ? g_array_new(FALSE, FALSE, sizeof(int)) : g_array_ref(vocabulary->tokens);
  self.left_out =
      text ? look_up(text, vocabulary, tokens, NULL, &(int){0}) : vocabulary->stretches_left_out;
  const Script script = {.tokens = (const int *)tokens->data,
                         .starts = vocabulary->starts,
                         .sounds = vocabulary->sounds,
                         .count = tokens->len};
  speak(&self, &script, &speaker);
  return self;
}

void utterances_clear(Utterances *self) {
  sequences_clear(&self->heard);
  g_array_unref(self->truth);
}
