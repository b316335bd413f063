#include "sound/spectrum.h"

#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>
#include <math.h>

int spectrum_size_for(int count) { return 1 << g_bit_storage(MAX(count, 2) - 1); }

Spectrum spectrum_of(const Audio *audio, int size) {
  const Spectrum spectrum = {g_new0(double, size), size};
  for (int i = 0; i < audio->count; i++) spectrum.values[i & (size - 1)] += audio->samples[i];
  gsl_fft_real_radix2_transform(spectrum.values, 1, size);
  return spectrum;
}

double spectrum_magnitude(const Spectrum *spectrum, int bin) {
  const bool is_real = bin == 0 || 2 * bin == spectrum->size;
  return hypot(spectrum->values[bin], is_real ? 0 : spectrum->values[spectrum->size - bin]);
}

Audio spectrum_filter(const Spectrum *spectrum, Gain gain, const void *context, int count) {
  const int size = spectrum->size;
  g_autofree double *values = g_new0(double, size);
  for (int bin = 0; bin <= size / 2; bin++) {
    const double factor = gain((double)bin * AUDIO_RATE / size, context);
    values[bin] = factor * spectrum->values[bin];
    if (bin) values[size - bin] = factor * spectrum->values[size - bin];
  }
  gsl_fft_halfcomplex_radix2_inverse(values, 1, size);
  const Audio audio = {g_new(float, count), count};
  for (int i = 0; i < count; i++) audio.samples[i] = (float)values[i];
  return audio;
}
