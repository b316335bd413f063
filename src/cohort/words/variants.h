/* Words with several pronunciations. The output layer has a unit for each pronunciation, which the
   rest of the model calls a word; a graded listener adds up those that are spelt alike.

   A spelling has all of its pronunciations, those that it shares with homophones too. Where words
   must exclude each other, a pronunciation belongs to its best-known spelling alone. */
#pragma once

#include "cohort/words/vocabulary.h"

typedef struct {
  const int *words;
  int count;
} Pronunciations;

/* A pronunciation that is not the first with its best-known spelling. */
typedef struct {
  int word, first;
} Further;

typedef struct {
  TextIndex *spellings; /* folded */
  int *starts, *words;  /* each spelling's pronunciations, end to end */
  int *spelling_of;     /* each pronunciation's best-known spelling */
  int *next;            /* for each: another with that spelling, in a ring; or itself */
  Further *further;
  int further_count;
} Variants;

Variants variants_create(const Vocabulary *vocabulary);
void variants_clear(Variants *variants);

/* In any case. It has none if it was not learnt. */
Pronunciations variants_of_spelling(const Variants *variants, const char *spelling);
/* Those of this pronunciation's best-known spelling. */
Pronunciations variants_of_word(const Variants *variants, int word);
bool pronunciations_include(Pronunciations pronunciations, int word);
