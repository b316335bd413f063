/* Which state of which phone each frame of a recording belongs to. */
#pragma once

#include "cohort/ear/network.h"
#include "cohort/recordings/recordings.h"

/* Each fills in a state for every frame of the recording. */

/* From its own boundaries, with each phone in thirds. A foreign phone is NO_STATE. */
void align_as_given(const Recording *recording, int phone_count, int16_t *states);
/* The words' first pronunciations share the frames from `begin` up to `end` evenly. */
void align_evenly(const Recording *recording, int phone_count, int begin, int end, int16_t *states);
/* The best path through the words, by Viterbi's method. `scores` has a log likelihood for each
   frame and state. Any pronunciation may be taken, and there may be silence around each word. */
void align_best(const Recording *recording, int phone_count, const Frames *scores, int16_t *states);

/* The frames that align_best needs: one for each state of the shortest pronunciations. */
int alignment_least_frames(const Recording *recording);
