/* What the network learns from: a second or so at a time of speech that is distorted afresh. */
#pragma once

#include "cohort/ear/corpus.h"

/* The running totals of the chance that each of a part's utterances is drawn; g_free them. */
double *excerpts_chances(const Part *part, int phone_count);
/* Fills the inputs of a pass, and the state of each of its rows. */
void excerpts_draw(const Part *part, const double *chances, int phone_count, double adversity,
                   Random *random, Pass *pass, int16_t *states);
/* All of some speech at a random speed, with a random share of the silence around it. */
Passage excerpts_passage(const Speech *speech, int phone_count, Random *random);
