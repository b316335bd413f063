/* The field and every word, on each step of the user's trials, for the program that has loaded the
   network. It is on one rank. */
#pragma once

#include "cohort/listeners/listener.h"

/* As Model's `describe`. A spelling's further pronunciations are labelled as in "read(2)". */
void activations_describe(const Parameters *parameters, const void *network,
                          const Receiver *receiver);
/* To the run's receiver. Steps past the end of a trial are NaN. */
Status activations_give(Listener *listener, const Sequences *heard, InputNoise noise);
