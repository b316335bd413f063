/* The pronunciations of the words that users name, from the whole lexicon, learnt or not. */
#pragma once

#include "model/assets.h"

typedef struct Dictionary Dictionary;

/* Takes over `lines`, which are as from vocabulary_dictionary. They are indexed when the first word
   is looked up. */
Dictionary *dictionary_create(char *lines);
Dictionary *dictionary_of_lexicon(const Parameters *parameters, const Assets *assets);
void dictionary_destroy(Dictionary *dictionary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dictionary, dictionary_destroy)

/* For a spelling, whatever its case: its pronunciations in the lexicon's order, or NULL
   if it has none. */
const GPtrArray *dictionary_find(Dictionary *dictionary, const char *spelling);
