/* The pronunciations of the words that users name, from the whole lexicon, learnt or not. */
#pragma once

#include "base/dataset.h"
#include "model/assets.h"

typedef struct Dictionary Dictionary;

/* Both take the spellings that will be looked up, in a list that ends with NULL. */
Dictionary *dictionary_of_lexicon(const Parameters *parameters, const Assets *assets,
                                  const char *const *spellings);
Status dictionary_of_model(Dataset *file, const char *const *spellings, Dictionary **dictionary);
void dictionary_destroy(Dictionary *dictionary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dictionary, dictionary_destroy)

/* For one of those spellings, whatever its case: its pronunciations in the lexicon's order, or NULL
   if it has none. */
const GPtrArray *dictionary_find(const Dictionary *dictionary, const char *spelling);
