#include "lexicon/keys.h"

#include "lexicon/input.h"
#include "lexicon/lexicon.h"
#include "lexicon/repeats.h"

static const char *without_map(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return value_is_file(parameter(parameters, "phone_map")) ? NULL : "phone_map is not a table";
}

const Key LEXICON_KEY_TABLE[] = {
    {"lexicon", KEY_PATH, "cmudict", .words = "cmudict",
     .help = "A dictionary, word list or corpus folder."},
    {"lexicon_format", KEY_CHOICE, "auto",
     .words = "auto dictionary cmudict mfa wikipron csv tisk jtrace timit textgrid",
     .help = "Overrides the recognised format; cmudict, mfa and wikipron all mean dictionary."},
    {"lexicon_size", KEY_INTEGER, "all", 1, MOST_ENTRIES, "all",
     .help = "How many distinct pronunciations to learn."},
    {"word_ranking", KEY_PATH, "none", .words = "none scowl lexicon",
     .help = "Which words are learnt first: a random sample, the most familiar in SCOWL's lists, "
             "or the commonest by the lexicon's own frequencies or by a table."},
    {"stress", KEY_CHOICE, "drop", .words = "drop keep",
     .help = "Whether stressed vowels are phones of their own."},
    {"phone_map", KEY_PATH, "none", .words = "none timit48 timit39",
     .help = "Folds phones together; a table lists each phone and what it becomes."},
    {"phone_map_column", KEY_INTEGER, "2", 2, 100,
     .help = "The column of phone_map that holds the new phones.", .idle = without_map},
    {"timit_split", KEY_CHOICE, "train", .words = "train test all",
     .help = "The part of TIMIT to read, if it has parts."},
    {"timit_sa", KEY_CHOICE, "yes", .words = "yes no",
     .help = "Whether to read the two SA sentences that every speaker reads."},
    {"timit_recordings", KEY_CHOICE, "all", .words = "all one",
     .help = "Every recording of each sentence, or only the first."},
    ENCODING_KEY,
    {"word_column", KEY_TEXT, "auto",
     .help = "The name or position of the words' column, in a lexicon or ranking that is a table."},
    {"phones_column", KEY_TEXT, "auto",
     .help = "The name or position of the phones' column, in a lexicon that is a table."},
    {"frequency_column", KEY_TEXT, "auto",
     .help = "The name or position of the frequencies' column in the ranking or, without a table "
             "of those, in the lexicon."},
    REPEATS_KEY,
    {"word_tier", KEY_TEXT, "auto", .help = "What the TextGrids' tiers of words are called."},
    {"phone_tier", KEY_TEXT, "auto", .help = "What the TextGrids' tiers of phones are called."},
    {"phone_separator", KEY_CHOICE, "auto", .words = "auto space dot none disc",
     .help = "What stands between the phones of a transcription; disc reads CELEX's DISC."},
    {"phone_check", KEY_CHOICE, "yes", .words = "yes no",
     .help = "Whether to refuse a lexicon whose phones look misread: numbers, brackets, words, or "
             "hundreds."},
    {"feature_notes", KEY_CHOICE, "auto", .words = "auto none", .earlier = "none",
     .matters_with = "phone_features",
     .help = "Whether columns of notes in phone_features, such as example words, are found and "
             "ignored; with none they are features."},
    {0}};

LexiconOptions lexicon_options(const Parameters *parameters) {
  return (LexiconOptions){.encoding = parameter_encoding(parameters),
                          .format = parameter_text(parameters, "lexicon_format"),
                          .word_column = input_choice(parameters, "word_column"),
                          .phones_column = input_choice(parameters, "phones_column"),
                          .frequency_column = input_choice(parameters, "frequency_column"),
                          .word_tier = input_choice(parameters, "word_tier"),
                          .phone_tier = input_choice(parameters, "phone_tier"),
                          .phone_separator = input_choice(parameters, "phone_separator"),
                          .repeats = input_choice(parameters, "repeated_words"),
                          .any_phones = parameter_is(parameters, "phone_check", "no"),
                          .keep_stress = parameter_is(parameters, "stress", "keep"),
                          .phone_map = parameter(parameters, "phone_map"),
                          .ranking = parameter(parameters, "word_ranking"),
                          .phone_map_column = parameter_int(parameters, "phone_map_column"),
                          .timit_split = parameter_text(parameters, "timit_split"),
                          .timit_sa = parameter_is(parameters, "timit_sa", "yes"),
                          .timit_one_recording =
                              parameter_is(parameters, "timit_recordings", "one")};
}

void lexicon_warn_of_idle_keys(const Parameters *parameters, Assets *assets, const char *format) {
  static const char *const FORMATS_OF_KEY[][2] = {
      {"timit_split", "timit"},      {"timit_sa", "timit"},
      {"timit_recordings", "timit"}, {"word_tier", "textgrid"},
      {"phone_tier", "textgrid"},    {"phones_column", "csv"},
      {"frequency_column", "csv"},   {"phone_separator", "csv dictionary cmudict mfa wikipron"}};
  const bool ranked_by_table = value_is_file(parameter(parameters, "word_ranking"));
  for (size_t k = 0; k < G_N_ELEMENTS(FORMATS_OF_KEY); k++) {
    const Value *value = parameter(parameters, FORMATS_OF_KEY[k][0]);
    if (g_str_equal(value->text, value->key->fallback) || text_listed(FORMATS_OF_KEY[k][1], format))
      continue;
    if (g_str_equal(value->key->name, "frequency_column") && ranked_by_table) continue;
    assets_warn(assets, "%s has no effect on the lexicon, which is read as %s.", value->key->name,
                format);
  }
}
