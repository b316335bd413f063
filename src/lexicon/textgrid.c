/* Praat TextGrids, long or short, with a tier of words and a tier of phones for each speaker. Both
   forms are the same sequence of strings and numbers; the long one has names between them. */
#include "base/files.h"
#include "base/text.h"
#include "lexicon/utterance.h"

#define SILENCES "sil sp SIL <sil> <SIL> <p:> <p> <eps> {SL} _ #"

typedef struct {
  const char *path;
  char *at;
  int line;
} Scanner;

/* Moves to the next string or free-standing number. */
static void skip_names(Scanner *in) {
  for (bool after_space = true; *in->at && *in->at != '"'; in->at++) {
    if (after_space && (g_ascii_isdigit(*in->at) || *in->at == '-')) return;
    if (*in->at == '!') in->at += strcspn(in->at, "\n") - 1;
    in->line += *in->at == '\n';
    after_space = g_ascii_isspace(*in->at) || *in->at == '=';
  }
}

static Status next_number(Scanner *in, double *number) {
  skip_names(in);
  char *end = NULL;
  *number = g_ascii_strtod(in->at, &end);
  REQUIRE(end != in->at && *number >= -1e12 && *number <= 1e12, "%s:%d: expected a number%s",
          in->path, in->line, *in->at ? "" : "; is the file truncated?");
  REQUIRE(*end != ',', "%s:%d: a number has a comma, where Praat writes a point", in->path,
          in->line);
  in->at = end;
  return PERCEPT_OK;
}

static Status next_string(Scanner *in, const char **string) {
  skip_names(in);
  REQUIRE(*in->at == '"', "%s:%d: expected a text%s", in->path, in->line,
          *in->at ? "" : "; is the file truncated?");
  char *start = in->at;
  char *out = start;
  in->at++;
  while (*in->at && (in->at[0] != '"' || in->at[1] == '"')) {
    in->line += *in->at == '\n';
    in->at += *in->at == '"';
    *out++ = *in->at++;
  }
  REQUIRE(*in->at, "%s:%d: a text has no end; is the file truncated?", in->path, in->line);
  in->at++;
  *out = '\0';
  *string = text_trim(start);
  return PERCEPT_OK;
}

typedef enum { WORD_TIER, PHONE_TIER, OTHER_TIER } TierKind;

typedef struct {
  const char *name;
  char *speaker; /* its name without the part that tells its kind */
  TierKind kind;
  bool paired;
  GArray *intervals;
} Tier;

/* Where `part` stands in `name` apart from other letters, or NULL. */
static const char *find_part(const char *name, const char *part) {
  for (const char *at = strstr(name, part); at && part[0]; at = strstr(at + 1, part))
    if ((at == name || !g_ascii_isalpha(at[-1])) && !g_ascii_isalpha(at[strlen(part)])) return at;
  return NULL;
}

/* "A - words", "words@A" and "A words" are all the words of speaker A. WebMAUS has ORT-MAU for the
   words, MAU for the phones, and KAN-MAU and others for neither. */
static bool classify_by(Tier *tier, TierKind kind, const char *part) {
  g_autofree char *name = text_fold(tier->name);
  g_autofree char *folded = text_fold(part);
  const char *at = find_part(name, folded);
  if (!at || (g_str_equal(folded, "mau") && at > name && at[-1] == '-')) return false;
  g_autofree char *rest = g_strdup_printf("%.*s %s", (int)(at - name), name, at + strlen(folded));
  g_autoptr(GPtrArray) words = text_words(rest);
  g_ptr_array_add(words, NULL);
  tier->speaker = g_strjoinv(" ", (char **)words->pdata);
  tier->kind = kind;
  return true;
}

/* The user's names come before the usual ones. */
static void classify_tier(Tier *tier, const LexiconOptions *options) {
  static const char *const USUAL[][12] = {
      {"ort-mau", "words", "word", "wrd", "ort", "mots", "wörter"},
      {"phones", "phone", "phonemes", "phoneme", "phn", "phon", "segments", "segment", "mau"}};
  const char *chosen[] = {options->word_tier, options->phone_tier};
  for (TierKind kind = WORD_TIER; kind < OTHER_TIER; kind++)
    if (chosen[kind] && classify_by(tier, kind, chosen[kind])) return;
  for (TierKind kind = WORD_TIER; kind < OTHER_TIER; kind++)
    for (const char *const *part = USUAL[kind]; !chosen[kind] && *part; part++)
      if (classify_by(tier, kind, *part)) return;
}

static void tier_clear(void *tier) {
  g_free(((Tier *)tier)->speaker);
  g_array_unref(((Tier *)tier)->intervals);
}

static Status read_tier(Scanner *in, const LexiconOptions *options, GArray *tiers) {
  const char *class = NULL, *name = NULL;
  double time = 0, count = 0;
  TRY(next_string(in, &class));
  TRY(next_string(in, &name));
  for (int i = 0; i < 3; i++) TRY(next_number(in, i < 2 ? &time : &count));
  const bool has_intervals = g_str_equal(class, "IntervalTier");
  g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
  for (int64_t i = 0; i < (int64_t)count; i++) {
    Interval interval = {0};
    TRY(next_number(in, &interval.begin));
    if (has_intervals) TRY(next_number(in, &interval.end));
    TRY(next_string(in, &interval.label));
    interval.line = in->line;
    if (interval.label[0] && !text_listed(SILENCES, interval.label))
      g_array_append_val(intervals, interval);
  }
  Tier tier = {.name = name, .kind = OTHER_TIER, .intervals = g_steal_pointer(&intervals)};
  if (has_intervals) classify_tier(&tier, options);
  g_array_append_val(tiers, tier);
  return PERCEPT_OK;
}

static Status refuse_tiers(const char *path, const GArray *tiers, const char *finding) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint t = 0; t < tiers->len; t++)
    g_string_append_printf(names, "%s'%s'", t ? ", " : "", g_array_index(tiers, Tier, t).name);
  return BAD_INPUT("%s: %s; it has the tiers %s. Rename them, or name them with word_tier and "
                   "phone_tier",
                   path, finding, names->str);
}

/* A tier of words goes with its speaker's tier of phones or, if there is just one of each kind,
   with that. */
static Status pair_tiers(Lexicon *lexicon, const char *path, GArray *tiers) {
  Tier *list = (Tier *)tiers->data;
  int of_kind[OTHER_TIER + 1] = {0}, pairs = 0;
  for (guint t = 0; t < tiers->len; t++) of_kind[list[t].kind]++;
  const bool one_each = of_kind[WORD_TIER] == 1 && of_kind[PHONE_TIER] == 1;
  for (guint w = 0; w < tiers->len; w++)
    for (guint p = 0; list[w].kind == WORD_TIER && p < tiers->len; p++) {
      if (list[p].kind != PHONE_TIER) continue;
      const bool unnamed = !list[w].speaker[0] || !list[p].speaker[0];
      if (!g_str_equal(list[w].speaker, list[p].speaker) && !(one_each && unnamed)) continue;
      if (list[w].paired || list[p].paired)
        return refuse_tiers(path, tiers,
                            "repeated names do not tell which phones go with which words");
      list[w].paired = true;
      list[p].paired = true;
      lexicon_remark(lexicon, "tier '%s' goes with '%s'", list[w].name, list[p].name);
      TRY(utterance_add(lexicon, path, list[w].intervals, list[p].intervals));
      pairs++;
    }
  if (!pairs)
    return refuse_tiers(path, tiers,
                        "it needs interval tiers of one speaker's 'words' and 'phones'");
  for (guint t = 0; t < tiers->len; t++) {
    if (list[t].kind == OTHER_TIER || list[t].paired) continue;
    g_autofree char *reason = g_strdup_printf("tier '%s', which has no tier of %s", list[t].name,
                                              list[t].kind == WORD_TIER ? "phones" : "words");
    lexicon_leave_out(lexicon, reason);
  }
  return PERCEPT_OK;
}

/* Praat's format is UTF-16, with a byte-order mark, whenever a label is not ASCII. */
static Status decode(const char *path, GBytes *contents, Encoding encoding, char **text) {
  gsize bytes = 0;
  const char *data = g_bytes_get_data(contents, &bytes);
  if (bytes >= 2 && (data[0] == '\xfe' || data[0] == '\xff')) encoding.name = "utf-16";
  return text_convert(path, contents, encoding, text);
}

bool looks_like_textgrid(const char *path, GBytes *contents) {
  enum { FIRST_LINE = 64 };
  gsize bytes = 0;
  const char *data = g_bytes_get_data(contents, &bytes);
  return path_has_extension(path, "textgrid") ||
         (bytes && g_strstr_len(data, (gssize)MIN(bytes, FIRST_LINE), "\"ooTextFile"));
}

Status read_textgrid(Lexicon *lexicon, const char *path, GBytes *contents) {
  enum { MOST_TIERS = 1000 };
  g_autofree char *text = NULL;
  TRY(decode(path, contents, lexicon->options.encoding, &text));
  Scanner in = {path, text, 1};
  const char *type = "";
  double number = 0;
  REQUIRE(next_string(&in, &type) == PERCEPT_OK && g_str_has_prefix(type, "ooTextFile"),
          "%s:1: not a TextGrid in one of Praat's text forms", path);
  TRY(next_string(&in, &type));
  for (int i = 0; i < 3; i++) TRY(next_number(&in, &number));
  REQUIRE(number <= MOST_TIERS, "%s: more than the limit of %d tiers", path, MOST_TIERS);
  g_autoptr(GArray) tiers = g_array_new(FALSE, FALSE, sizeof(Tier));
  g_array_set_clear_func(tiers, tier_clear);
  for (int64_t i = 0; i < (int64_t)number; i++) TRY(read_tier(&in, &lexicon->options, tiers));
  skip_names(&in);
  REQUIRE(!*in.at, "%s:%d: there is more than the sizes of the tiers say; was the file edited?",
          path, in.line);
  return pair_tiers(lexicon, path, tiers);
}

Status read_textgrids(const Corpus *corpus) {
  for (guint i = 0; i < corpus->paths->len; i++) {
    g_autoptr(GBytes) contents = NULL;
    if (!path_has_extension(corpus->paths->pdata[i], "textgrid")) continue;
    TRY(corpus_read_file(corpus, corpus->paths->pdata[i], &contents));
    TRY(read_textgrid(corpus->lexicon, corpus->paths->pdata[i], contents));
  }
  return PERCEPT_OK;
}
