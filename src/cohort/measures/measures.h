/* The tests of a network. Each adds its outputs to the record, and is collective. */
#pragma once

#include "cohort/network/network.h"

/* The paper's, for the exact decoders: every word from rest, and then the start of a next word. */
Status cohorts_test(CohortNetwork *network, Bundle *record);
/* The softmax's: naming words after their silence, clean and through the channel, beside the ideal
   listener; and when each word is recognised. */
Status identification_test(CohortNetwork *network, Bundle *record);
/* Running speech: whole utterances, with no help at the word boundaries. */
Status speech_test(CohortNetwork *network, Bundle *record);
/* What the lexicon says of each word. */
void word_rows_record(const CohortNetwork *network, Bundle *record);
/* For figures: one step of the field, and the decoder's scores while one word is heard. */
void example_record(const CohortNetwork *network, Bundle *record);

/* `test_tokens`, with NaN for auto resolved. */
static inline int identification_tokens(double given, double words) {
  enum { USUAL_TOKENS_IN_ALL = 10000 };
  return (int)(isnan(given) ? ceil(USUAL_TOKENS_IN_ALL / words) : given);
}
