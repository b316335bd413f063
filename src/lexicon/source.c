#include "lexicon/source.h"

#include <glob.h>

#include "base/files.h"
#include "base/text.h"
#include "lexicon/input.h"
#include "lexicon/inventory.h"
#include "lexicon/ranking.h"
#include "lexicon/readers.h"

char *installed_data(const char *relative_path) {
  g_autofree char *conda =
      g_getenv("CONDA_PREFIX") ? g_build_filename(g_getenv("CONDA_PREFIX"), "share", NULL) : NULL;
  const char *roots[] = {g_getenv("PERCEPT_DATA"), conda, g_get_user_data_dir(), "/usr/local/share",
                         "/usr/share"};
  for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
    g_autofree char *path = roots[i] ? g_build_filename(roots[i], relative_path, NULL) : NULL;
    if (path && path_exists(path)) return g_steal_pointer(&path);
  }
  return NULL;
}

/* Debian's copy, or that of conda-forge's Python package. */
static char *find_cmudict(void) {
  char *path = installed_data("pocketsphinx/model/en-us/cmudict-en-us.dict");
  if (path || !g_getenv("CONDA_PREFIX")) return path;
  g_autofree char *pattern = g_build_filename(
      g_getenv("CONDA_PREFIX"), "lib/python3*/site-packages/cmudict/data/cmudict.dict", NULL);
  glob_t found = {0};
  if (glob(pattern, 0, NULL, &found) == 0) path = g_strdup(found.gl_pathv[0]);
  globfree(&found);
  return path;
}

static const char *recognise(const char *text, const LexiconOptions *options) {
  g_autofree char *start = g_strndup(text + strspn(text, " \t\n"), SAMPLE_BYTES);
  char *last_line = strrchr(start, '\n');
  if (strlen(start) == SAMPLE_BYTES)
    *(last_line ? last_line : g_utf8_find_prev_char(start, start + SAMPLE_BYTES)) = '\0';
  if (start[0] == '<' &&
      (strchr("?!", start[1]) || strstr(start, "lexeme") || strstr(start, "<lexicon")))
    return "jtrace";
  if (options->phones_column || looks_like_lexicon_table(start)) return "csv";
  return looks_like_word_list(start) ? "tisk" : "dictionary";
}

Status lexicon_parse(Lexicon *lexicon, const char *path, char *text, const char **format) {
  if (g_str_equal(*format, "auto")) {
    *format = recognise(text, &lexicon->options);
    if (g_str_equal(*format, "tisk")) TRY(rule_out_dictionary(path, text));
  }
  if (g_str_equal(*format, "jtrace"))
    TRY(read_jtrace(lexicon, path, text));
  else if (g_str_equal(*format, "csv"))
    TRY(read_lexicon_table(lexicon, path, text));
  else if (g_str_equal(*format, "tisk"))
    TRY(read_word_list(lexicon, path, text));
  else
    TRY(read_dictionary(lexicon, path, text));
  return PERCEPT_OK;
}

static LexiconOptions options_of(const Parameters *parameters) {
  const bool ranked_by_table = ranking_is_table(parameters);
  return (LexiconOptions){
      .encoding = input_encoding(parameters),
      .word_column = input_choice(parameters, "word_column"),
      .phones_column = input_choice(parameters, "phones_column"),
      .frequency_column = ranked_by_table ? "none" : input_choice(parameters, "frequency_column"),
      .word_tier = input_choice(parameters, "word_tier"),
      .phone_tier = input_choice(parameters, "phone_tier"),
      .phone_separator = input_choice(parameters, "phone_separator"),
      .repeats = input_choice(parameters, "repeated_words"),
      .any_phones = parameter_is(parameters, "phone_check", "no")};
}

/* Names the keys that were set, but that mean nothing to a lexicon of this format. */
static void warn_of_idle_keys(const Parameters *parameters, Assets *assets, const char *format) {
  static const char *const FORMATS_OF_KEY[][2] = {
      {"timit_split", "timit"},      {"timit_sa", "timit"},
      {"timit_recordings", "timit"}, {"word_tier", "textgrid"},
      {"phone_tier", "textgrid"},    {"phones_column", "csv"},
      {"frequency_column", "csv"},   {"phone_separator", "csv dictionary cmudict mfa wikipron"}};
  for (size_t k = 0; k < G_N_ELEMENTS(FORMATS_OF_KEY); k++) {
    const Value *value = parameter(parameters, FORMATS_OF_KEY[k][0]);
    if (g_str_equal(value->text, value->key->fallback) || text_listed(FORMATS_OF_KEY[k][1], format))
      continue;
    if (g_str_equal(value->key->name, "frequency_column") && ranking_is_table(parameters)) continue;
    assets_warn(assets, "%s has no effect on the lexicon, which is read as %s.", value->key->name,
                format);
  }
}

static Status read_rules(const Parameters *parameters, Assets *assets, Lexicon *lexicon) {
  PhoneRules *rules = &lexicon->rules;
  const Value *map = parameter(parameters, "phone_map");
  rules->keep_stress = parameter_is(parameters, "stress", "keep");
  if (g_str_equal(map->text, "none")) return PERCEPT_OK;
  if (text_listed("timit48 timit39", map->text)) {
    phone_rules_timit(rules, g_str_equal(map->text, "timit48") ? 48 : 39);
    return PERCEPT_OK;
  }
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  TRY(input_read(parameters, assets, "phone_map", &path, &text));
  g_autoptr(Table) table = NULL;
  TRY(table_parse(path, text, HEADER_NEVER, &table));
  TRY(phone_rules_from_table(rules, table, parameter_int(parameters, "phone_map_column")));
  if (table_left_out(table))
    assets_note(assets, "Phone map %s: rows left out: %s.", map->text, table_left_out(table));
  return PERCEPT_OK;
}

/* What a key names, and how to take it. */
typedef struct {
  const char *title;
  const Value *value;
  const char *format; /* auto, until it is recognised */
  const char *split;  /* of a TIMIT that has parts */
  bool unsplit;       /* it was a TIMIT without them */
} Origin;

static Status read_folder(const Parameters *parameters, Corpus corpus, Origin *origin) {
  const char **format = &origin->format;
  g_autoptr(GPtrArray) paths = NULL;
  TRY(folder_list(corpus.folder, &paths));
  corpus.paths = paths;
  g_autoptr(GString) listing = g_string_new(NULL);
  bool has_timit = false, has_textgrids = false;
  for (guint i = 0; i < paths->len; i++) {
    const bool timit = path_has_extension(paths->pdata[i], "phn");
    if (!timit && !path_has_extension(paths->pdata[i], "textgrid")) continue;
    has_timit |= timit;
    has_textgrids |= !timit;
    g_string_append_printf(listing, "%s\n", path_below(corpus.folder, paths->pdata[i]));
  }
  if (g_str_equal(*format, "auto") && has_timit && has_textgrids) {
    *format = parameter_text(parameters, "lexicon_format"); /* it serves a test corpus too */
    REQUIRE(text_listed("timit textgrid", *format),
            "%s has both TIMIT's .phn files and TextGrids; set lexicon_format to timit or textgrid",
            corpus.folder);
  }
  if (g_str_equal(*format, "auto") && listing->len) *format = has_timit ? "timit" : "textgrid";
  assets_record(corpus.assets, corpus.label, listing->str, listing->len);
  if (g_str_equal(*format, "textgrid")) return read_textgrids(&corpus);
  REQUIRE(g_str_equal(*format, "timit"),
          "%s is a folder, so it needs TIMIT's .phn and .wrd files or TextGrids", corpus.folder);
  origin->unsplit = !timit_has_parts(&corpus);
  if (origin->unsplit)
    lexicon_remark(corpus.lexicon,
                   "it has no train and test folders, so timit_split has no effect");
  return read_timit(&corpus,
                    (TimitOptions){origin->split, parameter_is(parameters, "timit_sa", "yes"),
                                   parameter_is(parameters, "timit_recordings", "one")});
}

static Status read_file(Assets *assets, const Value *value, const char *path, Lexicon *lexicon,
                        const char **format) {
  g_autoptr(GBytes) contents = NULL;
  g_autofree char *text = NULL;
  TRY(value_blame(value, assets_read(assets, path, value->text, &contents)));
  REQUIRE(!g_str_equal(*format, "timit"), "%s is a file, but a TIMIT corpus is a folder", path);
  if (g_str_equal(*format, "auto") && looks_like_textgrid(path, contents)) *format = "textgrid";
  if (g_str_equal(*format, "textgrid")) return read_textgrid(lexicon, path, contents);
  TRY(text_convert(path, contents, lexicon->options.encoding, &text));
  return lexicon_parse(lexicon, path, text, format);
}

static Status read_origin(const Parameters *parameters, Assets *assets, Origin *origin,
                          Lexicon *lexicon) {
  const Value *value = origin->value;
  g_autofree char *path =
      g_str_equal(value->text, "cmudict") ? find_cmudict() : value_path(value, value->text);
  REQUIRE(path,
          "CMUdict is not installed: install pocketsphinx-en-us, or set lexicon to a copy of it");
  lexicon->options = options_of(parameters);
  TRY(read_rules(parameters, assets, lexicon));
  const Corpus corpus = {
      .lexicon = lexicon, .assets = assets, .folder = path, .label = value->text};
  TRY(g_file_test(path, G_FILE_TEST_IS_DIR)
          ? read_folder(parameters, corpus, origin)
          : read_file(assets, value, path, lexicon, &origin->format));
  TRY(lexicon_finish(lexicon));
  g_autofree char *description = lexicon_describe(lexicon);
  REQUIRE(lexicon->pronunciations->len, "%s: the lexicon is empty (read as %s: %s)", path,
          origin->format, description);
  assets_note(assets, "%s %s (%s): %s", origin->title, value->text, origin->format, description);
  g_autofree char *inventory = inventory_describe(lexicon);
  assets_note(assets, "%s", inventory);
  return PERCEPT_OK;
}

Status lexicon_read(const Parameters *parameters, Assets *assets, Lexicon *lexicon) {
  const Value *split = parameter(parameters, "timit_split");
  Origin origin = {.title = "Lexicon",
                   .value = parameter(parameters, "lexicon"),
                   .format = parameter_text(parameters, "lexicon_format"),
                   .split = split->text};
  TRY(read_origin(parameters, assets, &origin, lexicon));
  if (origin.unsplit && g_str_equal(split->text, "test"))
    return value_blame(split, BAD_INPUT("%s has no folder called test, so it cannot be split",
                                        origin.value->text));
  warn_of_idle_keys(parameters, assets, origin.format);
  return PERCEPT_OK;
}

Status test_corpus_read(const Parameters *parameters, Assets *assets, const Value *value,
                        Lexicon *corpus) {
  Origin origin = {.title = "Test corpus", .value = value, .format = "auto", .split = "test"};
  TRY(read_origin(parameters, assets, &origin, corpus));
  REQUIRE(corpus->tokens->len, "%s has no utterances; it must be a corpus", value->text);
  return PERCEPT_OK;
}
