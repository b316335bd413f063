#include "lexicon/utterance.h"

#include "base/files.h"

static double middle(const Interval *interval) { return (interval->begin + interval->end) / 2; }

static int earlier_first(const void *a, const void *b) {
  return (middle(a) > middle(b)) - (middle(a) < middle(b));
}

static guint first_from(const GArray *phones, double time) {
  guint low = 0;
  for (guint high = phones->len; low < high;) {
    const guint half = (low + high) / 2;
    if (middle(&g_array_index(phones, Interval, half)) < time)
      low = half + 1;
    else
      high = half;
  }
  return low;
}

Status utterance_add(Lexicon *lexicon, const char *path, const GArray *words, GArray *phones) {
  lexicon->is_corpus = true;
  g_array_sort(phones, earlier_first);
  if (lexicon->visitor.visit)
    return lexicon->visitor.visit(lexicon->visitor.context, path, words, phones);
  g_autoptr(GString) sounds = g_string_new(NULL);
  for (guint w = 0; w < words->len; w++) {
    const Interval *word = &g_array_index(words, Interval, w);
    if (word->end <= word->begin) {
      lexicon_leave_out(lexicon, "words of zero or negative length");
      continue;
    }
    const guint first = first_from(phones, word->begin), end = first_from(phones, word->end);
    REQUIRE(end - first <= LONGEST_WORD, "%s:%d: a word of %u phones exceeds the limit of %d", path,
            word->line, end - first, LONGEST_WORD);
    g_string_truncate(sounds, 0);
    for (guint p = first; p < end; p++)
      g_string_append_printf(sounds, "%s%s", p > first ? " " : "",
                             g_array_index(phones, Interval, p).label);
    lexicon_draft(lexicon, (Row){.spelling = word->label,
                                 .phones = sounds->str,
                                 .frequency = 1,
                                 .path = path,
                                 .line = word->line});
  }
  lexicon_draft(lexicon, (Row){.spelling = NULL});
  return PERCEPT_OK;
}

Status corpus_read_file(const Corpus *corpus, const char *path, GBytes **contents) {
  g_autofree char *label = g_build_filename(corpus->label, path_below(corpus->folder, path), NULL);
  return assets_read(corpus->assets, path, label, contents);
}
