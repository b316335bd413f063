/* Values that follow a sound in time, a row for every 10 ms. Row t stands for the sound from 10 t
   to 10 (t + 1) ms. */
#pragma once

#include "base/error.h"

enum { FRAME_MS = 10 };

typedef struct {
  float *values; /* count x width; g_free them */
  int count, width;
} Frames;

static inline float *frames_row(const Frames *frames, int t) {
  return frames->values + (size_t)t * frames->width;
}
static inline void frames_clear(Frames *frames) { g_clear_pointer(&frames->values, g_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frames, frames_clear)
