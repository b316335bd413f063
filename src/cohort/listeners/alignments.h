/* The chance that a word gives what was heard, summed over every way of aligning the two. A word is
   a chain of places after a first one, which is the silence before it. At each moment t,

       arrived(t, k) = stay(t, k) x there(t - 1, k) + enter(t, k) x there(t - 1, k - 1)
       there(t, k)   = arrived(t, k) + dropped x there(t, k - 1)

   where `arrived` is just after that moment, and `there` allows for phones dropped since. A token
   begins with what was heard with the chance sum over k of arrived(t, k), and is exactly that with
   the chance there(t, last place).

   Through the channel (input/channel.h), a moment is a sound and a place is a phone. To stay is to
   hear an added phone, and to enter is to keep the word's next one and hear it so. Both chances are
   divided by the chance that a token has any phones.

   In a recording, for which the channel is NULL, this is the usual hidden Markov model. A moment is
   a frame, each phone has a few places, the last place is silence, and nothing is dropped. Staying
   and entering each have a fixed chance, times the frame's likelihood for the place.

   This file follows one word, and forward.h many at once. */
#pragma once

#include <math.h>

#include "cohort/input/channel.h"
#include "cohort/listeners/listener.h"

enum { PLACES_OF_A_PHONE = 3, LONGEST_CHAIN = PLACES_OF_A_PHONE * LONGEST_WORD + 1 };
/* Gives the phone, or SILENT_PHONE, of each place but the first. Returns their number. */
int alignments_chain(const Channel *channel, const int *phones, int length, int *chain);
int heard_moments(Heard heard);
/* That a phone is heard so. A blend has the mean chance of its phones, by their shares. */
double sound_chance(const Channel *channel, Sound sound, int spoken);

typedef struct {
  double stay, enter;
} Moves;

/* For a place with that phone, at a moment from 0. */
Moves alignments_moves(const Channel *channel, Heard heard, int moment, int phone);
double alignments_dropped(const Channel *channel);
/* What turns the log of a sum above into a word's score. */
double alignments_offset(const Channel *channel, int length, bool ended);

/* Chances are held times 2 to a power, so that long stimuli cannot underflow. They start at
   FIRST_POWER, and are raised again after every RAISED_EVERY moments. No bit of them is lost. */
enum { FIRST_POWER = 900, RAISED_EVERY = 16 };
/* Raises `count` chances of each of up to ABREAST stimuli that lie side by side, and adds to their
 * powers. */
void chances_raise(double *chances, size_t count, int lanes, int *powers);
/* It has the same bits whatever the power. */
static inline double chance_log(double chance, int power) {
  int exponent = 0;
  const double fraction = frexp(chance, &exponent);
  return log(fraction) + (exponent - power) * G_LN2;
}

/* The word's score: the log of one of the two chances above. */
double alignments_score(const Channel *channel, const int *phones, int length, Heard heard);
