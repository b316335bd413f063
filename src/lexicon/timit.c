/* TIMIT: pairs of .phn and .wrd files of "BEGIN END LABEL" lines, in any of its folder layouts. */
#include "base/files.h"
#include "base/text.h"
#include "lexicon/utterance.h"

/* Lower-case paths below the corpus, to the real ones. */
static GHashTable *index_paths(const Corpus *corpus) {
  GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < corpus->paths->len; i++)
    g_hash_table_insert(paths, g_ascii_strdown(corpus->paths->pdata[i], -1),
                        corpus->paths->pdata[i]);
  return paths;
}

static const char *sibling(GHashTable *paths, const char *path, const char *extension) {
  g_autofree char *other = g_ascii_strdown(path, -1);
  g_strlcpy(other + strlen(other) - 3, extension, 4);
  return g_hash_table_lookup(paths, other);
}

static Status read_text(const Corpus *corpus, const char *path, char **text) {
  g_autoptr(GBytes) contents = NULL;
  TRY(corpus_read_file(corpus, path, &contents));
  return text_convert(path, contents, corpus->lexicon->options.encoding, text);
}

static Status parse_intervals(const char *path, char *text, bool are_phones, GArray *intervals) {
  for (Lines in = lines_of(text); lines_next(&in);) {
    const char *begin = text_token(&in.line), *end = text_token(&in.line);
    char *label = text_token(&in.line);
    Interval interval = {.label = label, .line = in.number};
    REQUIRE(label && text_to_number(begin, &interval.begin) && text_to_number(end, &interval.end),
            "%s:%d: expected BEGIN END LABEL; is the file truncated?", path, in.number);
    for (char *c = label; are_phones && *c; c++) *c = g_ascii_tolower(*c);
    REQUIRE(!are_phones || phone_is_timit(label), "%s:%d: unknown phone '%s'", path, in.number,
            label);
    g_array_append_val(intervals, interval);
  }
  REQUIRE(intervals->len, "%s: the file is empty", path);
  return PERCEPT_OK;
}

static double last_end(const GArray *intervals) {
  double end = 0;
  for (guint i = 0; i < intervals->len; i++)
    end = MAX(end, g_array_index(intervals, Interval, i).end);
  return end;
}

/* Words are missing if speech goes on after the last, and the prompt, if there is one, is longer.
 */
static Status check_word_list(const Corpus *corpus, const char *path, const char *prompt_path,
                              const GArray *words, const GArray *phones) {
  const double end = last_end(words);
  int unclaimed = 0;
  for (guint p = 0; p < phones->len; p++) {
    const Interval *phone = &g_array_index(phones, Interval, p);
    unclaimed += phone->begin >= end && !text_listed("h# pau epi q", phone->label);
  }
  bool truncated = unclaimed > 2;
  if (unclaimed && prompt_path) {
    g_autofree char *prompt = NULL;
    TRY(read_text(corpus, prompt_path, &prompt));
    g_autoptr(GPtrArray) spoken = text_words(prompt);
    truncated = spoken->len > words->len + 2; /* it starts with two times */
  }
  REQUIRE(!truncated, "%s:%d: the words end before the speech does; is the file truncated?", path,
          g_array_index(words, Interval, words->len - 1).line);
  return PERCEPT_OK;
}

static Status read_utterance(const Corpus *corpus, GHashTable *paths, const char *phone_path) {
  const char *word_path = sibling(paths, phone_path, "wrd");
  REQUIRE(word_path, "%s has no .wrd file beside it", phone_path);
  g_autofree char *phone_text = NULL;
  g_autofree char *word_text = NULL;
  g_autoptr(GArray) phones = g_array_new(FALSE, FALSE, sizeof(Interval));
  g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Interval));
  TRY(read_text(corpus, phone_path, &phone_text));
  TRY(read_text(corpus, word_path, &word_text));
  TRY(parse_intervals(phone_path, phone_text, true, phones));
  TRY(parse_intervals(word_path, word_text, false, words));
  REQUIRE(last_end(phones) >= last_end(words),
          "%s:%d: the phones end before the words do; is the file truncated?", phone_path,
          g_array_index(phones, Interval, phones->len - 1).line);
  TRY(check_word_list(corpus, word_path, sibling(paths, phone_path, "txt"), words, phones));
  for (guint p = phones->len; p-- > 0;) {
    if (g_array_index(phones, Interval, p).end > g_array_index(phones, Interval, p).begin) continue;
    lexicon_leave_out(corpus->lexicon, "phones of zero or negative length");
    g_array_remove_index(phones, p);
  }
  return utterance_add(corpus->lexicon, word_path, words, phones);
}

/* Whether a path passes through a folder of this name. */
static bool lies_in(const char *path, const char *folder) {
  g_auto(GStrv) parts = g_strsplit(path, "/", -1);
  return g_strv_contains((const char *const *)parts, folder);
}

/* Why a recording is not wanted, or NULL. `path` is in lower case, below the corpus. */
static const char *reason_to_skip(const char *path, const LexiconOptions *options,
                                  GHashTable *seen) {
  g_auto(GStrv) parts = g_strsplit(path, "/", -1);
  const guint depth = g_strv_length(parts);
  const char *sentence = parts[depth - 1];
  const char *other = g_str_equal(options->timit_split, "train") ? "test" : "train";
  if (!g_str_equal(options->timit_split, "all") && lies_in(path, other))
    return "recordings of the other split";
  if (!options->timit_sa && g_str_has_prefix(sentence, "sa")) return "SA sentences";
  if (!g_hash_table_add(seen, g_strconcat(depth > 1 ? parts[depth - 2] : "", "/", sentence, NULL)))
    return "second copies of a recording";
  if (!g_hash_table_add(seen, g_strdup(sentence)) && options->timit_one_recording)
    return "further recordings of a sentence";
  return NULL;
}

Status read_timit(const Corpus *corpus) {
  Lexicon *lexicon = corpus->lexicon;
  lexicon->is_whole_timit = true;
  g_autoptr(GHashTable) paths = index_paths(corpus);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < corpus->paths->len; i++) {
    const char *path = corpus->paths->pdata[i];
    REQUIRE(!path_has_extension(path, "wrd") || sibling(paths, path, "phn"),
            "%s has no .phn file beside it", path);
    g_autofree char *lower = g_ascii_strdown(path_below(corpus->folder, path), -1);
    if (lies_in(lower, "train") || lies_in(lower, "test")) lexicon->is_whole_timit = false;
    if (!path_has_extension(path, "phn")) continue;
    const char *reason = reason_to_skip(lower, &lexicon->options, seen);
    if (reason)
      lexicon_leave_out(lexicon, reason);
    else
      TRY(read_utterance(corpus, paths, path));
  }
  if (lexicon->is_whole_timit)
    lexicon_remark(lexicon, "it has no train and test folders, so timit_split has no effect");
  return PERCEPT_OK;
}
