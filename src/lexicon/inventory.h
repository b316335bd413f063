/* A lexicon's phones, in which a misreading shows. */
#pragma once

#include "lexicon/lexicon.h"

/* Fails on labels that are no phones, such as numbers, brackets and words, on too many, on
   transcriptions in braces, and on words that are phones. */
Status inventory_check(const Lexicon *lexicon);
/* The phones, and the rarest with their counts and an example. */
char *inventory_describe(const Lexicon *lexicon);
