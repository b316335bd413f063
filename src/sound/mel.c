#include "sound/mel.h"

#include <gsl/gsl_fft_real_float.h>
#include <math.h>

#include "base/memory.h"
#include "kernels/dispatch.h"

enum { HOP = AUDIO_RATE * FRAME_MS / 1000, WINDOW = 400, FFT_SIZE = 512 };
static const double LOWEST_HERTZ = 80, HIGHEST_HERTZ = 7200;
/* In each band, as a share of the level: 55 dB down. */
static const float FLOOR = 3e-6F;

/* A band of the spectrogram is one bin up to 2 kHz, two up to 4 kHz, and four above. */
static int first_bin(int band) {
  if (band < 64) return band;
  return band < 96 ? 2 * band - 64 : 4 * band - 256;
}

double fine_hertz(int band) {
  return (first_bin(band) + first_bin(band + 1) - 1) / 2.0 * AUDIO_RATE / FFT_SIZE;
}

/* The samples around the middle of a frame, less their mean, through the window. */
static void take_window(const Audio *audio, int frame, const float *window, float *samples) {
  const int start = frame * HOP + (HOP - WINDOW) / 2;
  const int first = MAX(0, -start), end = MIN(WINDOW, audio->count - start);
  float sum = 0;
  for (int i = first; i < end; i++) sum += audio->samples[start + i];
  const float mean = sum / (float)(end - first);
  memset(samples, 0, FFT_SIZE * sizeof(float));
  for (int i = first; i < end; i++) samples[i] = (audio->samples[start + i] - mean) * window[i];
}

/* GSL packs bin k as elements 2k - 1 and 2k. Bin 0 is left out. */
static void add_powers(const float *packed, float *bands) {
  for (int band = 1; band < FINE_BANDS; band++)
    for (int i = 2 * first_bin(band) - 1; i < 2 * first_bin(band + 1) - 1; i++)
      bands[band] += packed[i] * packed[i];
}

Frames spectrogram_of(const Audio *audio) {
  const int count = audio->count / HOP;
  const Frames spectrogram = {aligned_new(float, (size_t)count *FINE_BANDS), count, FINE_BANDS};
  gsl_fft_real_wavetable_float *table = gsl_fft_real_wavetable_float_alloc(FFT_SIZE);
  gsl_fft_real_workspace_float *space = gsl_fft_real_workspace_float_alloc(FFT_SIZE);
  float window[WINDOW], samples[FFT_SIZE];
  for (int i = 0; i < WINDOW; i++) window[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * i / WINDOW));
  for (int t = 0; t < count; t++) {
    take_window(audio, t, window, samples);
    gsl_fft_real_float_transform(samples, 1, FFT_SIZE, table, space);
    add_powers(samples, frames_row(&spectrogram, t));
  }
  gsl_fft_real_workspace_float_free(space);
  gsl_fft_real_wavetable_float_free(table);
  return spectrogram;
}

static double mels(double hertz) { return log(1 + hertz / 700); }
static double mel_spacing(void) {
  return (mels(HIGHEST_HERTZ) - mels(LOWEST_HERTZ)) / (MEL_BANDS + 1);
}

double mel_hertz(double band) {
  return 700 * expm1(mels(LOWEST_HERTZ) + (band + 1) * mel_spacing());
}

void mel_filters_make(MelFilters *filters, const double *hertz) {
  for (int s = 0; s < FINE_BANDS; s++) {
    const double heard_at = hertz ? hertz[s] : fine_hertz(s);
    const float place = (float)((mels(heard_at) - mels(LOWEST_HERTZ)) / mel_spacing() - 1);
    for (int band = 0; band < MEL_BANDS; band++)
      filters->weights[s][band] = MAX(0, 1 - fabsf(place - (float)band));
  }
}

static MelFilters plain_filters;
__attribute__((constructor)) static void make_plain_filters(void) {
  mel_filters_make(&plain_filters, NULL);
}
const MelFilters *mel_filters_plain(void) { return &plain_filters; }

Frames mel_powers(const Frames *spectrogram, const MelFilters *filters) {
  const int count = spectrogram->count;
  const Frames powers = {aligned_new(float, (size_t)count *MEL_BANDS), count, MEL_BANDS};
  kernels.multiply_add(powers.values, (Strided){spectrogram->values, FINE_BANDS, 1},
                       filters->weights[0], count, MEL_BANDS, FINE_BANDS);
  return powers;
}

/* The square of the mean amplitude, where each frame counts as much as its amplitude. */
float mel_level(const Frames *powers) {
  double power = 0, amplitude = 0;
  for (int t = 0; t < powers->count; t++) {
    float total = 0;
    for (int band = 0; band < MEL_BANDS; band++) total += frames_row(powers, t)[band];
    power += total;
    amplitude += sqrtf(total);
  }
  const double level = amplitude > 0 ? pow(power / amplitude, 2) : 1;
  return (float)MAX(level, 1e-30);
}

void mel_compress(Frames *powers, float level) {
  const float gain = 1 / (FLOOR * level);
  for (size_t i = 0; i < (size_t)powers->count * MEL_BANDS; i++)
    powers->values[i] = logf(1 + gain * powers->values[i]) / 4 + MEL_SILENCE;
}

Frames mel_frames_of_spectrogram(const Frames *spectrogram) {
  Frames frames = mel_powers(spectrogram, &plain_filters);
  mel_compress(&frames, mel_level(&frames));
  return frames;
}

Frames mel_frames(const Audio *audio) {
  g_auto(Frames) spectrogram = spectrogram_of(audio);
  return mel_frames_of_spectrogram(&spectrogram);
}
