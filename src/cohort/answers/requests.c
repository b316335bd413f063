#include "cohort/answers/requests.h"

#include <unistd.h>

#include "base/text.h"
#include "cohort/input/playlist.h"
#include "lexicon/sentences.h"

typedef struct {
  const Request *request;
  const Vocabulary *vocabulary;
  Bundle *input;
  Sequences checked;
  Dictionary *dictionary;
  bool lacked_word; /* why the last sentence failed */
} Reader;

typedef Status (*LineReader)(Reader *in, const char *line);

static void reader_clear(Reader *in) { sequences_clear(&in->checked); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

/* An option's values, composed as the text of a file is. */
static Status option_texts(const Request *request, const char *option, GStrv *texts) {
  size_t count = 0;
  g_autofree const char **values = bundle_texts(request->options, option, &count);
  *texts = g_new0(char *, count + 1);
  for (size_t i = 0; i < count; i++)
    TRY(text_decode("the command line", values[i], strlen(values[i]), &(*texts)[i]));
  return PERCEPT_OK;
}

/* Takes over the text. */
static void add_note(const Reader *in, char *note) {
  bundle_add_text(in->input, "notes", note);
  g_free(note);
}

static Status add_phones(Reader *in, const char *phones) {
  TRY(sequences_read(&in->checked, phones));
  bundle_add_text(in->input, "sequences", phones);
  return PERCEPT_OK;
}

static Status add_word(Reader *in, const char *spelling) {
  g_autofree char *folded = text_fold_trimmed(spelling);
  const int word = vocabulary_find(folded, in->vocabulary);
  if (word >= 0) return add_phones(in, in->vocabulary->pronunciations[word]);
  const GPtrArray *pronunciations = dictionary_find(in->dictionary, spelling);
  REQUIRE(pronunciations, "'%s' is not in the model's lexicon; give its phones with --phones",
          spelling);
  add_note(in, g_strdup_printf(
                   "'%s' is in the lexicon, but not among the %d words that the model learnt.",
                   spelling, in->vocabulary->word_count));
  return add_phones(in, pronunciations->pdata[0]);
}

static Status add_sentence(Reader *in, const char *line) {
  g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(int));
  g_autofree char *unknown = sentence_look_up(line, vocabulary_find, in->vocabulary, words);
  in->lacked_word = !words->len;
  REQUIRE(!unknown, "the model has not learnt '%s'", unknown);
  g_autoptr(GString) phones = g_string_new(NULL);
  for (guint w = 0; w < words->len; w++)
    g_string_append_printf(phones, "%s ",
                           in->vocabulary->pronunciations[g_array_index(words, int, w)]);
  return add_phones(in, phones->str);
}

static Status add_each(Reader *in, const char *option, LineReader add) {
  g_auto(GStrv) values = NULL;
  TRY(option_texts(in->request, option, &values));
  for (char **value = values; *value; value++) TRY(add(in, *value));
  return PERCEPT_OK;
}

/* As in a study, sentences with unknown words are left out and counted. */
static Status add_file(Reader *in, const char *path, LineReader add) {
  g_autofree char *text = NULL;
  g_autofree char *first_reason = NULL;
  int left_out = 0, comments = 0;
  TRY(text_read(path, &text));
  const char *name = g_str_equal(path, "-") ? "standard input" : path;
  for (Lines lines = lines_of(text); lines_next(&lines);) {
    comments += sentence_is_comment(lines.line);
    if (sentence_is_comment(lines.line)) continue;
    in->lacked_word = false;
    const Status status = add(in, lines.line);
    if (status == PERCEPT_OK) continue;
    error_prefix("%s:%d: ", name, lines.number);
    if (!in->lacked_word) return status;
    if (!first_reason) first_reason = g_strdup(error_message());
    left_out++;
  }
  REQUIRE(sequence_count(&in->checked), "%s",
          left_out ? first_reason : "there is nothing to hear: the input is empty");
  if (comments)
    add_note(in, g_strdup_printf("%s: comment lines, which start with '# ': %d.", name, comments));
  if (left_out)
    add_note(in, g_strdup_printf("Left out %d sentences, such as %s", left_out, first_reason));
  return PERCEPT_OK;
}

static Status add_files(Reader *in, const char *option, LineReader add) {
  g_autofree const char **paths = bundle_texts(in->request->options, option, NULL);
  for (const char **path = paths; *path; path++) TRY(add_file(in, *path, add));
  return PERCEPT_OK;
}

static Status add_recordings(const Reader *in, const char *option, Playlist *playlist) {
  g_autofree const char **paths = bundle_texts(in->request->options, option, NULL);
  const Ear *ear = playlist->ear;
  for (const char **path = paths; *path; path++) {
    REQUIRE(ear, "%s has no ear, so it takes phones and not --%s; train one with ear: english",
            in->request->path, option);
    REQUIRE(!sequence_count(&in->checked),
            "give recordings or written phones, but not both at once");
    SoundFile file = {.path = *path, .is_posteriors = g_str_equal(option, "posteriors")};
    TRY(sound_file_check(playlist->assets, *path, ear->phones, &file));
    TRY(playlist_add(playlist, &file, NO_OWN_MASKER));
    if (fingerprint_find(&file.fingerprint, ear->fingerprints, ear->recording_count) >= 0)
      add_note(in, g_strdup_printf("The ear learnt from %s, so it is no test.", *path));
  }
  return PERCEPT_OK;
}

Status requests_read(const Request *request, const CohortNetwork *network, Bundle *input) {
  const Vocabulary *vocabulary = network->vocabulary;
  const Run *run = network->run;
  g_auto(Reader) in = {.request = request,
                       .vocabulary = vocabulary,
                       .dictionary = network->dictionary,
                       .input = input,
                       .checked = sequences_create(vocabulary->phones)};
  TRY(add_each(&in, "word", add_word));
  TRY(add_each(&in, "phones", add_phones));
  TRY(add_each(&in, "sentence", add_sentence));
  TRY(add_files(&in, "sequences", add_phones));
  TRY(add_files(&in, "sentences", add_sentence));
  g_auto(Playlist) playlist = {run->parameters, run->assets, network->ear, input,
                               .only_stated = true};
  TRY(add_recordings(&in, "audio", &playlist));
  TRY(add_recordings(&in, "posteriors", &playlist));
  if (sequence_count(&in.checked) || playlist_count(input)) return PERCEPT_OK;
  REQUIRE(!isatty(STDIN_FILENO),
          "%s is a cohort model; give it --word, --phones, --sequences or --audio", request->path);
  return add_file(&in, "-", add_phones);
}
