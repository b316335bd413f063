/* Running speech: whole utterances, with no help at the word boundaries. */
#pragma once

#include "cohort/network/network.h"

/* Collective. */
Status speech_test(CohortNetwork *network, Bundle *record);
/* How many utterances that test would hear with these words. */
int speech_utterance_count(const Run *run, const Vocabulary *vocabulary);
/* About how many phones will be heard, by all fields together. */
double speech_size(const Parameters *parameters, const Assets *assets);
