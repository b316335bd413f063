/* Turns words, sentences and written phones into sequences of sounds. */
#include "analysis/decode_input.h"

#include "base/text.h"
#include "lexicon/sentences.h"

typedef struct {
  const Vocabulary *vocabulary;
  Bundle *input;
  GHashTable *numbers; /* of the phones */
  int sounds, ended;
  Dataset *file;
  char *dictionary;       /* read on the first word that the model has not learnt */
  GHashTable *pronounced; /* its folded spellings -> phones */
} Reader;

static Status find_phone(const Reader *in, const char *label, int *phone) {
  *phone = GPOINTER_TO_INT(g_hash_table_lookup(in->numbers, label)) - 1;
  if (*phone >= 0 || (*phone = text_find(label, in->vocabulary->phones)) >= 0) return PERCEPT_OK;
  g_autoptr(GString) unstressed = g_string_new(NULL);
  TRY(phone_append(&(PhoneRules){0}, label, unstressed));
  return phone_find(unstressed->len ? unstressed->str : label, in->vocabulary->phones, phone);
}

/* A phone, an even blend "B+P", or "B+P:0.3" with the share of the second. */
static Status parse_sound(const Reader *in, const char *token, Sound *sound) {
  *sound = (Sound){0};
  if (!strchr(token + 1, '+') || g_hash_table_contains(in->numbers, token))
    return find_phone(in, token, &sound->phone);
  g_autofree char *first = g_strdup(token);
  char *second = strchr(first + 1, '+'), *colon = strrchr(second, ':');
  double share = 0.5;
  *second++ = '\0';
  if (colon && text_to_number(g_strdelimit(colon + 1, ",", '.'), &share)) *colon = '\0';
  REQUIRE(share >= 0 && share <= 1, "the share in the blend '%s' must be from 0 to 1", token);
  sound->blend = (float)share;
  TRY(find_phone(in, first, &sound->phone));
  return find_phone(in, second, &sound->other);
}

static Status add_sounds(Reader *in, const char *phones) {
  g_autofree char *copy = g_strdup(phones);
  char *rest = copy;
  for (const char *token = NULL; (token = text_token(&rest)); in->sounds++) {
    Sound sound;
    TRY(parse_sound(in, token, &sound));
    bundle_add(in->input, "sounds", &sound, sizeof sound);
    bundle_add_text(in->input, "labels",
                    sound.blend > 0 ? token : in->vocabulary->phones[sound.phone]);
  }
  return PERCEPT_OK;
}

static Status end_sequence(Reader *in) {
  REQUIRE(in->sounds > in->ended, "there is nothing to hear");
  REQUIRE(in->sounds - in->ended <= LONGEST_SEQUENCE,
          "a sequence of %d phones is over the limit of %d", in->sounds - in->ended,
          LONGEST_SEQUENCE);
  bundle_add_int(in->input, "ends", in->ended = in->sounds);
  return PERCEPT_OK;
}

static Status add_phones(Reader *in, const char *line) {
  TRY(add_sounds(in, line));
  return end_sequence(in);
}

static Status read_dictionary(Reader *in) {
  TRY(dataset_read_all(in->file, "dictionary", VALUE_BYTE, &(size_t){0}, &in->dictionary));
  REQUIRE(g_utf8_validate(in->dictionary, -1, NULL), "the model's dictionary is damaged");
  for (Lines lines = lines_of(in->dictionary); lines_next(&lines);) {
    g_autofree char *folded = text_fold(strsep(&lines.line, "\t"));
    if (!g_hash_table_contains(in->pronounced, folded))
      g_hash_table_insert(in->pronounced, g_steal_pointer(&folded), lines.line);
  }
  return PERCEPT_OK;
}

static Status add_word(Reader *in, const char *spelling) {
  g_autofree char *folded = text_fold(spelling);
  const char *plain = text_trim(folded);
  const int word = vocabulary_find(plain, in->vocabulary);
  if (word >= 0) return add_phones(in, in->vocabulary->pronunciations[word]);
  if (!in->dictionary) TRY(read_dictionary(in));
  const char *phones = g_hash_table_lookup(in->pronounced, plain);
  REQUIRE(phones, "'%s' is not in the model's lexicon; give its phones with --phones", spelling);
  g_autofree char *note =
      g_strdup_printf("'%s' is in the lexicon, but not among the %d words that the model learnt.",
                      spelling, in->vocabulary->word_count);
  bundle_add_text(in->input, "notes", note);
  return add_phones(in, phones);
}

static Status add_sentence(Reader *in, const char *line) {
  g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(int));
  g_autofree char *unknown = sentence_look_up(line, vocabulary_find, in->vocabulary, words);
  REQUIRE(!unknown, "the model has not learnt '%s'", unknown);
  for (guint w = 0; w < words->len; w++)
    TRY(add_sounds(in, in->vocabulary->pronunciations[g_array_index(words, int, w)]));
  return end_sequence(in);
}

static Status add_each(Reader *in, char **list, Status (*add)(Reader *, const char *)) {
  for (; list && *list; list++) {
    g_autofree char *text = NULL;
    TRY(text_decode("the command line", *list, strlen(*list), &text));
    TRY(add(in, text));
  }
  return PERCEPT_OK;
}

/* As in a study, sentences with unknown words are left out and counted. */
static Status add_file(Reader *in, const char *path, bool of_sentences) {
  g_autofree char *text = NULL;
  g_autofree char *first_reason = NULL;
  int left_out = 0;
  if (!path) return PERCEPT_OK;
  TRY(text_read(path, &text));
  if (g_str_equal(path, "-")) path = "standard input";
  for (Lines lines = lines_of(text); lines_next(&lines);) {
    if (g_str_has_prefix(lines.line, "# ")) continue;
    const Status status = (of_sentences ? add_sentence : add_phones)(in, lines.line);
    if (status == PERCEPT_OK) continue;
    error_prefix("%s:%d: ", path, lines.number);
    if (!of_sentences || in->sounds > in->ended) return status;
    if (!left_out++) first_reason = g_strdup(error_message());
  }
  REQUIRE(in->sounds, "%s",
          left_out ? first_reason : "there is nothing to hear: the input is empty");
  g_autofree char *note =
      left_out ? g_strdup_printf("Left out %d sentences, such as %s", left_out, first_reason)
               : NULL;
  if (note) bundle_add_text(in->input, "notes", note);
  return PERCEPT_OK;
}

static void reader_clear(Reader *in) {
  g_hash_table_unref(in->pronounced);
  g_free(in->dictionary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

Status decode_read_input(const DecodeOptions *options, Dataset *file, const Vocabulary *vocabulary,
                         Bundle *input) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
  for (const char **phone = vocabulary->phones; *phone; phone++) text_number(numbers, *phone);
  g_auto(Reader) in = {
      vocabulary, input, numbers, 0,
      0,          file,  NULL,    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  TRY(add_each(&in, options->words, add_word));
  TRY(add_each(&in, options->phones, add_phones));
  TRY(add_each(&in, options->sentences, add_sentence));
  TRY(add_file(&in, options->sequence_file, false));
  return add_file(&in, options->sentence_file, true);
}
