#include "cohort/ear/inputs.h"

enum { SMOOTHED_FRAMES = 5 };
/* In a frame, which is about 7 dB a second. */
static const float FASTEST_RISE = 0.004F;

Frames background_of(const Frames *frames) {
  const Frames background = {g_new(float, (size_t)frames->count *MEL_BANDS), frames->count,
                             MEL_BANDS};
  float smooth[MEL_BANDS] = {0}, lowest[MEL_BANDS] = {0};
  for (int t = 0; t < frames->count; t++) {
    const float share = 1 / (float)MIN(t + 1, SMOOTHED_FRAMES);
    for (int band = 0; band < MEL_BANDS; band++) {
      smooth[band] += share * (frames_row(frames, t)[band] - smooth[band]);
      lowest[band] =
          t < SMOOTHED_FRAMES ? smooth[band] : MIN(smooth[band], lowest[band] + FASTEST_RISE);
    }
    memcpy(frames_row(&background, t), lowest, sizeof lowest);
  }
  return background;
}

static void take_frame(float *to, const Frames *frames, int t) {
  const bool within = t >= 0 && t < frames->count;
  for (int band = 0; band < MEL_BANDS; band++)
    to[band] = within ? frames_row(frames, t)[band] : MEL_SILENCE;
}

/* Neighbouring frames are so alike that their differences are much easier to learn from. */
void stack_frames(float *input, const Frames *frames, const Frames *background, int t) {
  enum { STACK = STACKED_FRAMES * MEL_BANDS };
  const int newest = t + DELAY_FRAMES;
  for (size_t i = 0; i < STACKED_FRAMES; i++)
    take_frame(input + i * MEL_BANDS, frames, newest - (int)i);
  for (int i = STACK - 1; i >= MEL_BANDS; i--) input[i] = 2 * (input[i] - input[i - MEL_BANDS]);
  take_frame(input + STACK, background, MIN(newest, background->count - 1));
}
