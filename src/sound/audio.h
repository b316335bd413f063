/* Sound as percept hears it: one channel, at one rate. */
#pragma once

#include "base/error.h"

enum { AUDIO_RATE = 16000 };

typedef struct {
  float *samples; /* full scale is 1 */
  int count;
} Audio;

void audio_clear(Audio *audio);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audio, audio_clear)

/* Reads a file that libsndfile knows, and resamples it. One that is empty, cut short, silent or too
   long, or whose channels differ, is refused with its path and the cause. */
Status audio_read(const char *path, Audio *audio);
