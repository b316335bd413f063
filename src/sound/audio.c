#include "sound/audio.h"

#include <math.h>

enum { LEVEL_WINDOW = AUDIO_RATE / 100 };
static const double SILENCE_RATIO = 1e-5;

Audio audio_copy(const Audio *audio) {
  return (Audio){g_memdup2(audio->samples, audio->count * sizeof(float)), audio->count};
}

void audio_clear(Audio *audio) {
  g_free(audio->samples);
  *audio = (Audio){0};
}

double audio_power(const Audio *audio, Stretch stretch) {
  const int count = stretch.end - stretch.first;
  if (count <= 0) return 0;
  double sum = 0, squares = 0;
  for (int i = stretch.first; i < stretch.end; i++) {
    const double sample = (double)audio->samples[i] - audio->samples[stretch.first];
    sum += sample;
    squares += sample * sample;
  }
  return fmax(0, squares - sum * sum / count) / count;
}

/* The window slides by a millisecond, so that added silence moves the answer and little else. */
Stretch audio_between_silences(const Audio *audio) {
  enum { HOP = AUDIO_RATE / 1000 };
  if (audio->count < LEVEL_WINDOW) return (Stretch){0, audio->count};
  const int windows = (audio->count - LEVEL_WINDOW) / HOP + 1;
  g_autofree double *powers = g_new0(double, windows);
  double loudest = 0;
  for (int w = 0; w < windows; w++) {
    powers[w] = audio_power(audio, (Stretch){w * HOP, w * HOP + LEVEL_WINDOW});
    loudest = fmax(loudest, powers[w]);
  }
  int first = 0, last = windows - 1;
  while (first < last && powers[first] < SILENCE_RATIO * loudest) first++;
  while (last > first && powers[last] < SILENCE_RATIO * loudest) last--;
  /* A window that follows a silent one owes its power to its last hop, and likewise at the end. */
  const Stretch sound = {first ? first * HOP + LEVEL_WINDOW - HOP : 0,
                         last < windows - 1 ? (last + 1) * HOP : audio->count};
  return sound.end > sound.first ? sound : (Stretch){first * HOP, last * HOP + LEVEL_WINDOW};
}
