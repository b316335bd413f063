#include "lexicon/source.h"

#include <glob.h>

#include "base/files.h"
#include "base/text.h"
#include "lexicon/readers.h"

enum { SAMPLE_BYTES = 8192 };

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

static const char *recognise(const char *text) {
  g_autofree char *start = g_strndup(text + strspn(text, " \t\n"), SAMPLE_BYTES);
  char *last_line = strrchr(start, '\n');
  if (strlen(start) == SAMPLE_BYTES)
    *(last_line ? last_line : g_utf8_find_prev_char(start, start + SAMPLE_BYTES)) = '\0';
  if (start[0] == '<' &&
      (strchr("?!", start[1]) || strstr(start, "lexeme") || strstr(start, "<lexicon")))
    return "jtrace";
  if (looks_like_lexicon_table(start)) return "csv";
  return looks_like_word_list(start) ? "tisk" : "dictionary";
}

Status lexicon_parse(Lexicon *lexicon, const char *path, char *text, const char **format) {
  if (g_str_equal(*format, "auto")) *format = recognise(text);
  if (g_str_equal(*format, "jtrace")) return read_jtrace(lexicon, path, text);
  if (g_str_equal(*format, "csv")) return read_lexicon_table(lexicon, path, text);
  if (g_str_equal(*format, "tisk")) return read_word_list(lexicon, path, text);
  return read_dictionary(lexicon, path, text);
}

static Status read_rules(const Parameters *parameters, Assets *assets, PhoneRules *rules) {
  const Value *map = parameter(parameters, "phone_map");
  rules->keep_stress = parameter_is(parameters, "stress", "keep");
  if (g_str_equal(map->text, "none")) return PERCEPT_OK;
  if (text_listed("timit48 timit39", map->text))
    return phone_rules_timit(rules, g_str_equal(map->text, "timit48") ? 48 : 39), PERCEPT_OK;
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  TRY(assets_read_value(assets, map, &path, &text));
  return phone_rules_parse(rules, path, text, parameter_int(parameters, "phone_map_column"));
}

static Status read_folder(const Parameters *parameters, Corpus corpus, const char **format) {
  g_autoptr(GPtrArray) paths = NULL;
  TRY(folder_list(corpus.folder, &paths));
  corpus.paths = paths;
  g_autoptr(GString) listing = g_string_new(NULL);
  for (guint i = 0; i < paths->len; i++) {
    const bool timit = path_has_extension(paths->pdata[i], "phn");
    if (!timit && !path_has_extension(paths->pdata[i], "textgrid")) continue;
    if (g_str_equal(*format, "auto")) *format = timit ? "timit" : "textgrid";
    g_string_append_printf(listing, "%s\n", path_below(corpus.folder, paths->pdata[i]));
  }
  assets_record(corpus.assets, corpus.label, listing->str, listing->len);
  if (g_str_equal(*format, "textgrid")) return read_textgrids(&corpus);
  REQUIRE(g_str_equal(*format, "timit"),
          "%s is a folder, so it needs TIMIT's .phn and .wrd files or TextGrids", corpus.folder);
  return read_timit(&corpus, (TimitOptions){parameter_text(parameters, "timit_split"),
                                            parameter_is(parameters, "timit_sa", "yes"),
                                            parameter_is(parameters, "timit_recordings", "one")});
}

static Status read_file(Assets *assets, const Value *value, const char *path, Lexicon *lexicon,
                        const char **format) {
  g_autoptr(GBytes) contents = NULL;
  g_autofree char *text = NULL;
  TRY(value_blame(value, assets_read(assets, path, value->text, &contents)));
  if (g_str_equal(*format, "auto") && path_has_extension(path, "textgrid")) *format = "textgrid";
  if (g_str_equal(*format, "textgrid")) return read_textgrid(lexicon, path, contents);
  TRY(text_decode(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), &text));
  return lexicon_parse(lexicon, path, text, format);
}

Status lexicon_read(const Parameters *parameters, Assets *assets, Lexicon *lexicon) {
  const Value *value = parameter(parameters, "lexicon");
  const char *format = parameter_text(parameters, "lexicon_format");
  g_autofree char *path =
      g_str_equal(value->text, "cmudict") ? find_cmudict() : value_path(value, value->text);
  REQUIRE(path,
          "CMUdict is not installed: install pocketsphinx-en-us, or set lexicon to a copy of it");
  TRY(read_rules(parameters, assets, &lexicon->rules));
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    TRY(read_folder(parameters, (Corpus){lexicon, assets, path, value->text, NULL}, &format));
  else
    TRY(read_file(assets, value, path, lexicon, &format));
  g_autofree char *description = lexicon_describe(lexicon);
  REQUIRE(lexicon->pronunciations->len, "%s: the lexicon is empty (read as %s: %s)", path, format,
          description);
  assets_note(assets, "Lexicon %s (%s): %s", value->text, format, description);
  return PERCEPT_OK;
}
