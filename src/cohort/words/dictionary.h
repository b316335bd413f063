/* Every spelling of the lexicon, learnt or not, for the words that users name. */
#pragma once

#include "base/dataset.h"

typedef struct Dictionary Dictionary;

/* Takes over `lines`, which are as from vocabulary_dictionary. */
Dictionary *dictionary_create(char *lines);
/* That of a saved model. */
Status dictionary_load(Dataset *file, Dictionary **dictionary);
void dictionary_destroy(Dictionary *dictionary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dictionary, dictionary_destroy)

/* A word's pronunciations in the lexicon's order, whatever its case; NULL if it is unknown. */
const GPtrArray *dictionary_find(const Dictionary *dictionary, const char *spelling);
