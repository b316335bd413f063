/* The chance that the channel (input/channel.h) turns a word into some sounds, summed over every
   way of aligning the two. With t sounds heard and the word's first k phones used up,

       arrived(t, k) = added x there(t - 1, k) + kept x P(sound t | phone k) x there(t - 1, k - 1)
       there(t, k)   = arrived(t, k) + dropped x there(t, k - 1)

   where `arrived` is just after sound t, and `there` allows for phones dropped since. A token of a
   word of n phones begins with the sounds with the chance sum over k of arrived(t, k), and is
   exactly those sounds with the chance there(t, n) x (1 - insertion). Both are divided by the
   chance that a token has any phones.

   This file follows one word, and forward.h many at once. */
#pragma once

#include <math.h>

#include "cohort/input/channel.h"
#include "cohort/listeners/listener.h"

/* The chances of the channel's three moves. */
typedef struct {
  double added;         /* one given phone is added */
  double kept, dropped; /* nothing is added, and the word's next phone is heard, or is not */
} Moves;

Moves channel_moves(const Channel *channel);
/* A blend has the mean chance of its phones, by their shares. */
double sound_chance(const Channel *channel, Sound sound, int spoken);
/* What turns the log of a sum above into a word's score. */
double alignments_offset(const Channel *channel, int length, bool ended);

/* Chances are held times 2 to a power, so that long stimuli cannot underflow. They start at
   FIRST_POWER, and are raised again after every RAISED_EVERY sounds. No bit of them is lost. */
enum { FIRST_POWER = 900, RAISED_EVERY = 16 };
/* Raises `count` chances that lie `stride` apart, and adds to their power. */
void chances_raise(double *chances, size_t count, size_t stride, int *power);
/* It has the same bits whatever the power. */
static inline double chance_log(double chance, int power) {
  int exponent = 0;
  const double fraction = frexp(chance, &exponent);
  return log(fraction) + (exponent - power) * G_LN2;
}

/* The word's score: the log of one of the two chances above. */
double alignments_score(const Channel *channel, const int *phones, int length, Heard heard);
