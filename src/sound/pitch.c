/* By autocorrelation, at a quarter of the rate. */
#include "sound/pitch.h"

#include <math.h>

enum { THINNING = 4, RATE = AUDIO_RATE / THINNING, WINDOW = 128 };
enum { LEAST_LAG = RATE / 400, MOST_LAG = RATE / 70 };

static float dot(const float *x, const float *y) {
  float sum = 0;
  for (int i = 0; i < WINDOW; i++) sum += x[i] * y[i];
  return sum;
}

/* The lag at which a window repeats, or 0. Longer lags have a handicap, since they include the
   multiples of the period. */
static int period_of(const float *samples) {
  const float power = dot(samples, samples);
  float best = 0.6F, later_power = dot(samples + LEAST_LAG, samples + LEAST_LAG);
  int period = 0;
  for (int lag = LEAST_LAG; lag <= MOST_LAG; lag++) {
    const float *later = samples + lag;
    const float likeness = 2 * dot(samples, later) / (power + later_power) - 0.004F * (float)lag;
    if (likeness > best) period = lag;
    best = MAX(best, likeness);
    later_power += later[WINDOW] * later[WINDOW] - later[0] * later[0];
  }
  return period;
}

double typical_pitch(const Audio *audio) {
  const int count = audio->count / THINNING;
  g_autofree float *thinned = g_new0(float, count + 1);
  double power = 0;
  for (int i = 0; i < count * THINNING; i++) thinned[i / THINNING] += audio->samples[i];
  for (int i = 0; i < count; i++) power += thinned[i] * thinned[i] / (double)count;
  int windows[MOST_LAG + 1] = {0}, voiced = 0;
  for (int first = 0; first + WINDOW + MOST_LAG < count; first += WINDOW) {
    if (dot(thinned + first, thinned + first) <= power * WINDOW / 4) continue;
    const int period = period_of(thinned + first);
    windows[period]++;
    voiced += period > 0;
  }
  for (int lag = LEAST_LAG, below = 0; voiced; lag++)
    if (2 * (below += windows[lag]) >= voiced) return (double)RATE / lag;
  return NAN;
}
