/* The Fourier transform of a whole sound, through GSL. */
#pragma once

#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>

#include "sound/audio.h"

/* Bin k's real part is values[2k - 1], and its imaginary part values[2k]. Bin 0 is values[0]. */
typedef struct {
  double *values;
  int size; /* a power of two */
  gsl_fft_real_wavetable *forward;
  gsl_fft_halfcomplex_wavetable *backward; /* made when it is first needed */
  gsl_fft_real_workspace *space;
} Spectrum;

/* The least size that holds so many samples. */
int spectrum_size_for(int count);
/* A sound that is longer than `size` is wrapped around, which leaves each bin exact. */
Spectrum spectrum_of(const Audio *audio, int size);
/* The same for another sound, without making the tables again. */
void spectrum_renew(Spectrum *spectrum, const Audio *audio);
double spectrum_magnitude(const Spectrum *spectrum, int bin);

/* The first `count` samples of the sound, once each frequency has been multiplied by its gain. */
typedef double (*Gain)(double hertz, const void *context);
Audio spectrum_filter(Spectrum *spectrum, Gain gain, const void *context, int count);

void spectrum_clear(Spectrum *spectrum);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spectrum, spectrum_clear)
