/* Finds the words of running speech, with hindsight. A field starts from rest at every phone, and
   is kept while it could be hearing a word. Each word that a field may have ended on is a
   candidate, and the parse is the chain of candidates with the greatest product of priors and fits
   (see spans.h). */
#pragma once

#include "cohort/listeners/listener.h"

/* Collective. It reads only the listener's words, and gives the parse on every rank. */
Status parse_by_listener(Listener *listener, InputNoise noise, const Sequences *utterances,
                         int **parse);
/* From the true cohorts, with that listener's priors. The utterances have no blends. */
int *parse_by_tree(const Listener *listener, const Sequences *utterances);
