/* Turns an ear's frames into the field's sounds. Frames that are surely silence are left out. The
   others are joined into stretches that sound alike: a stretch ends when the next frame is unlike
   it, so the field takes about a step a phone however fast the talker is, and no step waits for
   more than one later frame. A stretch that is brief, unclear or mostly silence is a faint sound.
 */
#pragma once

#include "cohort/ear/ear.h"
#include "cohort/input/sequences.h"

/* Which of the ear's outputs feeds each of the field's phones. */
typedef struct {
  const Ear *ear;
  int phone_count;
  int columns[]; /* of each phone, and then of silence */
} Wiring;

/* `phones` ends with NULL, and the ear has them all. It is NULL without an ear; g_free it. */
Wiring *wiring_create(const Ear *ear, const char *const *phones);

/* Adds a Mixture for each stretch to an array that then owns it. The frames last `slowing` times as
   long as they did. If none is speech, all make one stretch, from which the listener must guess. */
void stretches_cut(const Wiring *wiring, const Frames *probabilities, double slowing,
                   GPtrArray *mixtures);
/* Adds what the ear made of a recording as a whole sequence, whose word began `onset` ms into it.
 */
void stretches_of_recording(const Wiring *wiring, const Frames *probabilities, double onset,
                            Sequences *sequences);
/* In ms: where the first frame begins that is likelier speech than silence. */
double stretches_onset(const Frames *probabilities);
/* The time in ms of a recorded sequence after so many steps, whole or not, of which its silence is
   the last. */
double stretches_time(const Sequences *sequences, int index, double steps);
