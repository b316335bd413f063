/* The lexicon's words, heard right. */
#pragma once

#include "cohort/listeners/listener.h"

/* Each word once, with those that start alike together. `order` gets the word of each sequence. */
Sequences words_in_sequences(const Vocabulary *vocabulary, int *order);
/* Collective: gives the network its clean_scores, which are those without any lesion. */
Status words_speak_clearly(CohortNetwork *network);
