#include "lexicon/repeats.h"

#include <math.h>

static bool may_be_logarithms(const GArray *rows) {
  double largest = 0;
  bool any_fraction = false;
  for (guint r = 0; r < rows->len; r++) {
    const double count = g_array_index(rows, CountedRow, r).count;
    largest = fmax(largest, count);
    any_fraction |= count != floor(count);
  }
  return any_fraction && is_size_of_logarithm(largest);
}

static int by_word_and_count(const void *one, const void *other) {
  const CountedRow *a = one, *b = other;
  if (a->word != b->word) return a->word - b->word;
  if (a->count != b->count) return a->count < b->count ? -1 : 1;
  return a->row - b->row;
}

Status repeats_find(const char *path, GArray *rows, const char *rule, bool *is_copy,
                    Repeats *found) {
  /* Two parts of speech of a rare word have the same count now and then. */
  enum { REPEATS_FOR_EACH_CHANCE_COPY = 4 };
  g_array_sort(rows, by_word_and_count);
  const CountedRow *list = (const CountedRow *)rows->data;
  int repeats = 0, copies = 0;
  for (guint r = 1; r < rows->len; r++) {
    if (list[r].word != list[r - 1].word) continue;
    repeats++;
    copies += list[r].count == list[r - 1].count;
  }
  const bool once = rule ? g_str_equal(rule, "once") : copies == repeats;
  REQUIRE(rule || once || REPEATS_FOR_EACH_CHANCE_COPY * copies <= repeats,
          "%s: %d rows repeat a word, %d of them with the same frequency; set repeated_words to "
          "add if each row has a part of the word's count, or to once if it has all",
          path, repeats, copies);
  REQUIRE(rule || once || !may_be_logarithms(rows),
          "%s: %d rows repeat a word, and their frequencies could be logarithms, which cannot be "
          "added; if they are, put 'log' in the column's name, or else set repeated_words to add",
          path, repeats);
  for (guint r = 1; once && r < rows->len; r++)
    is_copy[list[r].row] = list[r].word == list[r - 1].word && list[r].count == list[r - 1].count;
  found->copies = once ? copies : 0;
  found->added = repeats - found->copies;
  return PERCEPT_OK;
}
