/* Finds the words of running speech, with hindsight. A field starts from rest at every phone, and
   is kept while it could be hearing a word. Each word that a field ends on is a candidate, and the
   parse is the chain of candidates with the greatest product of priors. */
#pragma once

#include "cohort/input/utterances.h"
#include "cohort/network/network.h"

/* Collective. It reads only the network's outputs, and gives the parse on every rank. */
Status parse_by_network(CohortNetwork *network, InputNoise noise, const Sequences *utterances,
                        int **parse);
/* The exact listener's, from the true cohorts. The utterances have no blends. */
int *parse_by_tree(const CohortNetwork *network, const Sequences *utterances);
