/* Praat TextGrids, long or short, with a tier of words and a tier of phones for each speaker. Both
   forms are the same sequence of strings and numbers; the long one has names between them. */
#include "base/files.h"
#include "base/text.h"
#include "lexicon/utterance.h"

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
  in->at = end;
  return PERCEPT_OK;
}

static Status next_string(Scanner *in, const char **string) {
  skip_names(in);
  REQUIRE(*in->at == '"', "%s:%d: expected a text%s", in->path, in->line,
          *in->at ? "" : "; is the file truncated?");
  char *start = in->at++, *out = start;
  for (; *in->at && (in->at[0] != '"' || in->at[1] == '"'); *out++ = *in->at++) {
    in->line += *in->at == '\n';
    in->at += *in->at == '"';
  }
  REQUIRE(*in->at, "%s:%d: a text has no end; is the file truncated?", in->path, in->line);
  in->at++, *out = '\0';
  *string = text_trim(start);
  return PERCEPT_OK;
}

typedef struct {
  char *speaker; /* what precedes "words" or "phones" in its name */
  bool of_words;
  GArray *intervals;
} Tier;

static void tier_clear(void *tier) {
  g_free(((Tier *)tier)->speaker);
  g_array_unref(((Tier *)tier)->intervals);
}

static Status read_tier(Scanner *in, GArray *tiers) {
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
    if (interval.label[0] && !text_listed("sil sp SIL <sil> <p:> <eps> {SL}", interval.label))
      g_array_append_val(intervals, interval);
  }
  g_autofree char *folded = text_fold(name);
  char *kind = folded + strlen(folded);
  while (kind > folded && g_ascii_isalpha(kind[-1])) kind--;
  const bool of_words = text_listed("word words wrd ort", kind);
  if (!has_intervals ||
      (!of_words && !text_listed("phone phones phoneme phonemes phn segments mau", kind)))
    return PERCEPT_OK;
  const Tier tier = {g_strndup(folded, kind - folded), of_words, g_steal_pointer(&intervals)};
  g_array_append_val(tiers, tier);
  return PERCEPT_OK;
}

/* Praat's format is UTF-16, with a byte-order mark, whenever a label is not ASCII. */
static Status decode(const char *path, GBytes *contents, char **text) {
  gsize bytes = 0;
  const char *data = g_bytes_get_data(contents, &bytes);
  const bool wide = bytes >= 2 && (data[0] == '\xfe' || data[0] == '\xff');
  g_autofree char *converted =
      wide ? g_convert(data, (gssize)bytes, "UTF-8", "UTF-16", NULL, &bytes, NULL) : NULL;
  REQUIRE(!wide || converted, "%s: its UTF-16 is damaged; is the file truncated?", path);
  return text_decode(path, wide ? converted : data, bytes, text);
}

Status read_textgrid(Lexicon *lexicon, const char *path, GBytes *contents) {
  enum { MOST_TIERS = 1000 };
  g_autofree char *text = NULL;
  TRY(decode(path, contents, &text));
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
  for (int64_t i = 0; i < (int64_t)number; i++) TRY(read_tier(&in, tiers));
  int pairs = 0;
  const Tier *first = (const Tier *)tiers->data;
  for (guint w = 0; w < tiers->len; w++)
    for (guint p = 0; first[w].of_words && p < tiers->len; p++) {
      if (first[p].of_words || (tiers->len > 2 && !g_str_equal(first[w].speaker, first[p].speaker)))
        continue;
      TRY(utterance_add(lexicon, path, first[w].intervals, first[p].intervals));
      pairs++;
      break;
    }
  REQUIRE(pairs, "%s: it needs interval tiers called 'words' and 'phones'", path);
  return PERCEPT_OK;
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
