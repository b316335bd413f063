#include "sound/audio.h"

#include <math.h>

enum { WINDOW = AUDIO_RATE / 100, HOP = AUDIO_RATE / 1000 };

Audio audio_copy(const Audio *audio) {
  return (Audio){g_memdup2(audio->samples, audio->count * sizeof(float)), audio->count};
}

void audio_clear(Audio *audio) {
  g_free(audio->samples);
  *audio = (Audio){0};
}

double audio_power(const Audio *audio, Samples part) {
  const int count = part.end - part.first;
  if (count <= 0) return 0;
  double sum = 0, squares = 0;
  for (int i = part.first; i < part.end; i++) {
    const double sample = (double)audio->samples[i] - audio->samples[part.first];
    sum += sample;
    squares += sample * sample;
  }
  return fmax(0, squares - sum * sum / count) / count;
}

void audio_set_power(Audio *audio, double power) {
  const double present = audio_power(audio, (Samples){0, audio->count});
  const float gain = present > 0 ? (float)sqrt(power / present) : 0;
  for (int i = 0; i < audio->count; i++) audio->samples[i] *= gain;
}

/* The power in a window that slides by hops, so that added silence moves it and does little else.
 */
typedef struct {
  double *powers;
  int count;
  double loudest;
} Levels;

static void levels_clear(Levels *levels) { g_free(levels->powers); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Levels, levels_clear)

static Levels levels_of(const Audio *audio) {
  Levels levels = {.count = MAX(audio->count - WINDOW, 0) / HOP + 1};
  levels.powers = g_new0(double, levels.count);
  for (int w = 0; w < levels.count; w++) {
    levels.powers[w] = audio_power(audio, (Samples){w * HOP, MIN(w * HOP + WINDOW, audio->count)});
    levels.loudest = fmax(levels.loudest, levels.powers[w]);
  }
  return levels;
}

static double from_decibels(double decibels) { return pow(10, decibels / 10); }

/* A window that follows a quiet one owes its power to its last hop. */
static int start_of_sound(int window) { return window ? window * HOP + WINDOW - HOP : 0; }

Samples audio_between_silences(const Audio *audio) {
  g_auto(Levels) levels = levels_of(audio);
  const double least = levels.loudest * from_decibels(-60);
  int first = 0, last = levels.count - 1;
  while (first < last && levels.powers[first] < least) first++;
  while (last > first && levels.powers[last] < least) last--;
  const Samples sound = {start_of_sound(first),
                         last < levels.count - 1 ? (last + 1) * HOP : audio->count};
  return sound.end > sound.first ? sound : (Samples){first * HOP, last * HOP + WINDOW};
}

/* The power of the quietest window between the silences. */
static double floor_of_noise(const Levels *levels, Samples sound) {
  double quietest = levels->loudest;
  for (int w = sound.first / HOP + 1; w < levels->count && w * HOP + WINDOW < sound.end; w++)
    quietest = fmin(quietest, levels->powers[w]);
  return quietest;
}

/* Speech is 10 dB above the floor, though that must come to between 25 and 40 dB below the loudest.
   It starts where it is first within 15 dB of the loudest, or as far before that as it can be
   followed over gaps no longer than a stop's closure. */
int audio_onset(const Audio *audio) {
  enum { LONGEST_GAP = AUDIO_RATE / 10 / HOP };
  g_auto(Levels) levels = levels_of(audio);
  const double above_floor =
      floor_of_noise(&levels, audio_between_silences(audio)) * from_decibels(10);
  const double least =
      CLAMP(above_floor, levels.loudest * from_decibels(-40), levels.loudest * from_decibels(-25));
  const double loud = levels.loudest * from_decibels(-15);
  int onset = 0;
  while (onset < levels.count - 1 && levels.powers[onset] < loud) onset++;
  for (int w = onset; w >= 0 && onset - w <= LONGEST_GAP; w--)
    if (levels.powers[w] >= least) onset = w;
  return start_of_sound(onset);
}
