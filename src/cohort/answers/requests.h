/* Turns the words, sentences and phones that `decode` is given into written sequences. */
#pragma once

#include "cohort/words/vocabulary.h"
#include "model/model.h"

static inline bool request_has(const Request *request, const char *option) {
  return bundle_get(request->options, option, NULL) != NULL;
}

/* On the first rank. Adds the texts "sequences", which sequences_read accepts, and "notes". */
Status requests_read(const Request *request, const Vocabulary *vocabulary, Bundle *input);
