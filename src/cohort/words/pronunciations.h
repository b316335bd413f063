#pragma once

#include "cohort/words/vocabulary.h"

static inline TextIndex *vocabulary_by_pronunciation(const Vocabulary *vocabulary) {
  TextIndex *word_of = text_index_create();
  for (int word = 0; word < vocabulary->word_count; word++)
    text_index_set(word_of, vocabulary->pronunciations[word], word);
  return word_of;
}
