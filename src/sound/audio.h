/* Sound as percept hears it: one channel, at one rate. */
#pragma once

#include "base/error.h"

enum { AUDIO_RATE = 16000, LONGEST_AUDIO_SECONDS = 600, ANY_CHANNEL = 0 };

typedef struct {
  float *samples; /* full scale is 1 */
  int count;
} Audio;

Audio audio_copy(const Audio *audio);
void audio_clear(Audio *audio);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audio, audio_clear)

/* Reads a file that libsndfile knows, and resamples it. One that is empty, cut short, silent or too
   long, or whose channels differ, is refused with its path and the cause. */
Status audio_read(const char *path, Audio *audio);
/* The same for a file's contents, and for one channel, from 1, unless that is ANY_CHANNEL. */
Status audio_decode(const char *path, GBytes *contents, int channel, Audio *audio);

/* The samples from `first` up to `end`. */
typedef struct {
  int first, end;
} Samples;

/* The part between the silences: from the first 10 ms that come within 60 dB of the loudest 10 ms,
   to the last. */
Samples audio_between_silences(const Audio *audio);
/* The variance of a part, so that a constant offset does not count. */
double audio_power(const Audio *audio, Samples part);
void audio_set_power(Audio *audio, double power);
/* The sample at which speech starts. Unlike the end of the first silence, it stays in place under a
   quiet floor of noise, and is not set off by an earlier breath. */
int audio_onset(const Audio *audio);
