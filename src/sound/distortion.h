/* Makes speech sound as if it came from another talker, room and microphone. It works on the powers
   of bands, where a fresh distortion costs little beside the training that it feeds. */
#pragma once

#include <math.h>

#include "base/random.h"
#include "sound/mel.h"

/* A little power in every band keeps digital silence clear of denormal numbers, which are slow. */
static const float FAINTEST = 1e-12F;

/* What noises are made of. */
typedef struct {
  Frames white;                /* mel powers of white noise, with a mean of 1 in each band */
  const Frames *const *speech; /* spectrograms at a level of 1, for babble */
  int speech_count;
} NoiseSources;

/* For NoiseSources.white. */
Frames distortion_white_noise(Random random);

/* `count` frames of a spectrogram, from frame `first` on, with `speed` of its frames in each. */
typedef struct {
  double first, speed;
  int count;
} Passage;

double distortion_speed(Random *random);
/* The frame of the spectrogram that is nearest to frame t of the passage. */
static inline int passage_frame(Passage passage, int t) {
  return (int)floor(passage.first + t * passage.speed + 0.5);
}

typedef struct {
  NoiseSources noises;
  double adversity; /* the chance of noise; that of echoes is a third of it, and of a narrow band
                       half */
  double
      strangeness; /* how far a voice and a microphone may stray, where 1 is as far as is common */
} Distortion;

/* The log-mel frames of a passage of a spectrogram at a level of 1, beyond which is silence.
   `pitch` is its talker's, or NaN. */
Frames distorted_frames(const Frames *spectrogram, double pitch, Passage passage,
                        const Distortion *distortion, Random *random);
