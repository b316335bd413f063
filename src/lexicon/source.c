#include "lexicon/source.h"

#include <glob.h>

#include "base/files.h"
#include "base/text.h"
#include "lexicon/input.h"
#include "lexicon/inventory.h"
#include "lexicon/keys.h"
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
  if (g_str_equal(*format, "jtrace")) return read_jtrace(lexicon, path, text);
  if (g_str_equal(*format, "csv")) return read_lexicon_table(lexicon, path, text);
  if (g_str_equal(*format, "tisk")) return read_word_list(lexicon, path, text);
  return read_dictionary(lexicon, path, text);
}

static Status read_phone_rules(Assets *assets, Lexicon *lexicon) {
  const LexiconOptions *options = &lexicon->options;
  const Value *map = options->phone_map;
  lexicon->rules.keep_stress = options->keep_stress;
  if (text_listed("timit48 timit39", map->text))
    phone_rules_timit(&lexicon->rules, g_str_equal(map->text, "timit48") ? 48 : 39);
  if (!value_is_file(map)) return PERCEPT_OK;
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_autoptr(Table) table = NULL;
  TRY(input_read_value(assets, map, options->encoding, &path, &text));
  TRY(table_parse(path, text, HEADER_NEVER, &table));
  TRY(phone_rules_from_table(&lexicon->rules, table, options->phone_map_column));
  if (table_left_out(table))
    assets_note(assets, "Phone map %s: rows left out: %s.", map->text, table_left_out(table));
  return PERCEPT_OK;
}

static bool holds_alignment(const char *path) {
  return path_has_extension(path, "phn") || path_has_extension(path, "textgrid");
}

bool corpus_is_aligned(const GPtrArray *paths) {
  for (guint i = 0; i < paths->len; i++)
    if (holds_alignment(paths->pdata[i])) return true;
  return false;
}

static Status read_folder(const Corpus *corpus, const char **format) {
  g_autoptr(GString) listing = g_string_new(NULL);
  bool has_timit = false, has_textgrids = false;
  for (guint i = 0; i < corpus->paths->len; i++) {
    const char *path = corpus->paths->pdata[i];
    if (!holds_alignment(path)) continue;
    const bool timit = path_has_extension(path, "phn");
    has_timit |= timit;
    has_textgrids |= !timit;
    g_string_append_printf(listing, "%s\n", path_below(corpus->folder, path));
  }
  if (g_str_equal(*format, "auto") && has_timit && has_textgrids) {
    *format = corpus->lexicon->options.format; /* it serves a test corpus too */
    REQUIRE(text_listed("timit textgrid", *format),
            "%s has both TIMIT's .phn files and TextGrids; set lexicon_format to timit or textgrid",
            corpus->folder);
  }
  if (g_str_equal(*format, "auto") && listing->len) *format = has_timit ? "timit" : "textgrid";
  assets_record(corpus->assets, corpus->label, listing->str, listing->len);
  REQUIRE(text_listed("timit textgrid", *format),
          "%s is a folder, so it needs TIMIT's .phn and .wrd files or TextGrids", corpus->folder);
  return g_str_equal(*format, "timit") ? read_timit(corpus) : read_textgrids(corpus);
}

Status corpus_visit(Assets *assets, const char *folder, const char *label, const GPtrArray *paths,
                    Lexicon *corpus) {
  TRY(read_phone_rules(assets, corpus));
  return read_folder(&(Corpus){corpus, assets, folder, label, paths}, &(const char *){"auto"});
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

/* Reads the file or folder that `value` names, and says under `title` what it held. */
static Status read_source(Assets *assets, const char *title, const Value *value, Lexicon *lexicon,
                          const char **format) {
  g_autofree char *path =
      g_str_equal(value->text, "cmudict") ? find_cmudict() : value_path(value, value->text);
  REQUIRE(path,
          "CMUdict is not installed: install pocketsphinx-en-us, or set lexicon to a copy of it");
  TRY(read_phone_rules(assets, lexicon));
  g_autoptr(GPtrArray) paths = NULL;
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) TRY(folder_list(path, &paths));
  const Corpus corpus = {lexicon, assets, path, value->text, paths};
  TRY(paths ? read_folder(&corpus, format) : read_file(assets, value, path, lexicon, format));
  TRY(lexicon_finish(lexicon));
  g_autofree char *description = lexicon_describe(lexicon);
  REQUIRE(lexicon->pronunciations->len, "%s: the lexicon is empty (read as %s: %s)", path, *format,
          description);
  assets_note(assets, "%s %s (%s): %s", title, value->text, *format, description);
  g_autofree char *inventory = inventory_describe(lexicon);
  assets_note(assets, "%s", inventory);
  return PERCEPT_OK;
}

Status lexicon_read(const Parameters *parameters, Assets *assets, Lexicon *lexicon) {
  const Value *value = parameter(parameters, "lexicon");
  lexicon->options = lexicon_options(parameters);
  const char *format = lexicon->options.format;
  TRY(read_source(assets, "Lexicon", value, lexicon, &format));
  if (lexicon->is_whole_timit && g_str_equal(lexicon->options.timit_split, "test"))
    return value_blame(
        parameter(parameters, "timit_split"),
        BAD_INPUT("%s has no folder called test, so it cannot be split", value->text));
  lexicon_warn_of_idle_keys(parameters, assets, format);
  return PERCEPT_OK;
}

Status test_corpus_read(const Parameters *parameters, Assets *assets, const Value *value,
                        Lexicon *corpus) {
  corpus->options = lexicon_options(parameters);
  corpus->options.timit_split = "test";
  TRY(read_source(assets, "Test corpus", value, corpus, &(const char *){"auto"}));
  REQUIRE(corpus->tokens->len, "%s has no utterances; it must be a corpus", value->text);
  return PERCEPT_OK;
}
