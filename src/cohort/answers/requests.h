/* Turns the words, sentences, phones and recordings that `decode` is given into what is heard. */
#pragma once

#include "cohort/network/network.h"

static inline bool request_has(const Request *request, const char *option) {
  return bundle_get(request->options, option, NULL) != NULL;
}

/* On the first rank. Adds the texts "sequences", which sequences_read accepts, or a playlist;
   and "notes". */
Status requests_read(const Request *request, const CohortNetwork *network, Bundle *input);
