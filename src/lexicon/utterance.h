/* An utterance of a time-aligned corpus. */
#pragma once

#include "lexicon/readers.h"

typedef struct {
  double begin, end;
  const char *label;
  int line;
} Interval;

/* Adds each word with the phones whose middles lie within it; neighbours may share a phone. Both
   arrays are of Interval. `path` is the file with the words. A lexicon with a visitor hands
   them to that instead, with the phones in order. */
Status utterance_add(Lexicon *lexicon, const char *path, const GArray *words, GArray *phones);
Status corpus_read_file(const Corpus *corpus, const char *path, GBytes **contents);
