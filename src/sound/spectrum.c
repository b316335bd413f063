#include "sound/spectrum.h"

#include <math.h>

int spectrum_size_for(int count) { return 1 << g_bit_storage(MAX(count, 2) - 1); }

Spectrum spectrum_of(const Audio *audio, int size) {
  Spectrum spectrum = {.values = g_new(double, size),
                       .size = size,
                       .forward = gsl_fft_real_wavetable_alloc(size),
                       .space = gsl_fft_real_workspace_alloc(size)};
  spectrum_renew(&spectrum, audio);
  return spectrum;
}

void spectrum_renew(Spectrum *self, const Audio *audio) {
  memset(self->values, 0, self->size * sizeof(double));
  for (int i = 0; i < audio->count; i++) self->values[i & (self->size - 1)] += audio->samples[i];
  gsl_fft_real_transform(self->values, 1, self->size, self->forward, self->space);
}

void spectrum_clear(Spectrum *self) {
  g_free(self->values);
  gsl_fft_real_wavetable_free(self->forward);
  gsl_fft_halfcomplex_wavetable_free(self->backward);
  gsl_fft_real_workspace_free(self->space);
}

double spectrum_magnitude(const Spectrum *self, int bin) {
  const int last = 2 * bin;
  if (last == 0) return fabs(self->values[0]);
  return hypot(self->values[last - 1], last < self->size ? self->values[last] : 0);
}

Audio spectrum_filter(Spectrum *self, Gain gain, const void *context, int count) {
  const int size = self->size;
  g_autofree double *values = g_memdup2(self->values, size * sizeof(double));
  for (int last = 0; last <= size; last += 2) {
    const double factor = gain(last / 2.0 * AUDIO_RATE / size, context);
    if (last > 0) values[last - 1] *= factor;
    if (last < size) values[last] *= factor;
  }
  if (!self->backward) self->backward = gsl_fft_halfcomplex_wavetable_alloc(size);
  gsl_fft_halfcomplex_inverse(values, 1, size, self->backward, self->space);
  const Audio audio = {g_new(float, count), count};
  for (int i = 0; i < count; i++) audio.samples[i] = (float)values[i];
  return audio;
}
