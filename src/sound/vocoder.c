/* The filters have no delay, as when stimuli are made beforehand. Their gains are those of
   Butterworth filters that are run forwards and then backwards. */
#include "sound/vocoder.h"

#include <math.h>

#include "sound/masker.h"
#include "sound/spectrum.h"

enum { LOWEST_HZ = 100, HIGHEST_HZ = 7000, ENVELOPE_HZ = 160, RINGING_SAMPLES = AUDIO_RATE / 10 };

/* Greenwood's map between a frequency and a share of the cochlea's length. */
static double place_of(double hertz) { return log10(hertz / 165.4 + 0.88) / 2.1; }
static double hertz_at(double place) { return 165.4 * (pow(10, 2.1 * place) - 0.88); }

static double band_edge(int edge, int channels) {
  const double apex = place_of(LOWEST_HZ), base = place_of(HIGHEST_HZ);
  return hertz_at(apex + (base - apex) * edge / channels);
}

typedef struct {
  double low, high;
} Band;

/* Of the third order. */
static double band_gain(double hertz, const void *context) {
  const Band *band = context;
  if (hertz <= 0) return 0;
  const double x = (hertz * hertz - band->low * band->high) / (hertz * (band->high - band->low));
  const double cube = x * x * x;
  return 1 / (1 + cube * cube);
}

/* Of the second order. */
static double envelope_gain(double hertz, const void *unused G_GNUC_UNUSED) {
  const double square = hertz * hertz / (ENVELOPE_HZ * ENVELOPE_HZ);
  return 1 / (1 + square * square);
}

static Audio filtered(const Audio *audio, Spectrum *room, Gain gain, const void *context) {
  spectrum_renew(room, audio);
  return spectrum_filter(room, gain, context, audio->count);
}

static void add_band(Audio *sum, Spectrum *speech, Spectrum *room, const Band *band,
                     Random *random) {
  g_auto(Audio) part = spectrum_filter(speech, band_gain, band, sum->count);
  const double power = audio_power(&part, (Samples){0, part.count});
  for (int i = 0; i < part.count; i++) part.samples[i] = fabsf(part.samples[i]);
  g_auto(Audio) envelope = filtered(&part, room, envelope_gain, NULL);
  g_auto(Audio) noise = noise_white(sum->count, random);
  for (int i = 0; i < noise.count; i++) noise.samples[i] *= MAX(envelope.samples[i], 0);
  g_auto(Audio) channel = filtered(&noise, room, band_gain, band);
  audio_set_power(&channel, power);
  for (int i = 0; i < sum->count; i++) sum->samples[i] += channel.samples[i];
}

void audio_vocode(Audio *audio, int channels, Random *random) {
  g_auto(Spectrum) speech = spectrum_of(audio, spectrum_size_for(audio->count + RINGING_SAMPLES));
  g_auto(Spectrum) room = spectrum_of(audio, speech.size);
  memset(audio->samples, 0, audio->count * sizeof(float));
  for (int c = 0; c < channels; c++) {
    const Band band = {band_edge(c, channels), band_edge(c + 1, channels)};
    add_band(audio, &speech, &room, &band, random);
  }
}
