/* The Fourier transform of a whole sound, through GSL. */
#pragma once

#include "sound/audio.h"

/* Bin k's real part is values[k], and its imaginary part values[size - k]. */
typedef struct {
  double *values;
  int size; /* a power of two */
} Spectrum;

/* The least size that holds so many samples. */
int spectrum_size_for(int count);
/* A sound that is longer than `size` is wrapped around, which leaves each bin exact. */
Spectrum spectrum_of(const Audio *audio, int size);
double spectrum_magnitude(const Spectrum *spectrum, int bin);

/* The first `count` samples of the sound, once each frequency has been multiplied by its gain. */
typedef double (*Gain)(double hertz, const void *context);
Audio spectrum_filter(const Spectrum *spectrum, Gain gain, const void *context, int count);

static inline void spectrum_clear(Spectrum *spectrum) { g_free(spectrum->values); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spectrum, spectrum_clear)
