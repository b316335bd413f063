#include "sound/masker.h"

#include <math.h>

#include "kernels/dispatch.h"
#include "sound/spectrum.h"

Status audio_add_masker(Audio *speech, const Audio *masker, double onset_seconds, double snr) {
  const double onset = round(onset_seconds * AUDIO_RATE);
  REQUIRE(onset >= 0 && onset < masker->count, "the masker lasts %.2f s, and cannot start at %g s",
          (double)masker->count / AUDIO_RATE, onset_seconds);
  g_auto(Audio) excerpt = {g_new0(float, speech->count), speech->count};
  for (int i = 0; i < excerpt.count; i++)
    excerpt.samples[i] = masker->samples[((int)onset + i) % masker->count];
  const Samples spoken = audio_between_silences(speech);
  const double masker_power = audio_power(&excerpt, spoken);
  REQUIRE(masker_power > 0, "the masker is silent during the speech, if it starts at %g s",
          onset_seconds);
  const double gain = sqrt(audio_power(speech, spoken) / masker_power) * pow(10, -snr / 20);
  for (int i = 0; i < speech->count; i++) speech->samples[i] += (float)(gain * excerpt.samples[i]);
  return PERCEPT_OK;
}

Audio noise_white(int count, Random *random) {
  const Audio audio = {g_new0(float, count), count};
  Noise noise = noise_from((Random){random_bits(random)});
  kernels.add_gaussian(audio.samples, count, 1, &noise);
  return audio;
}

static double speech_gain(double hertz, const void *unused G_GNUC_UNUSED) {
  const double lowest = 100, knee = 500;
  const double slope = 1.5; /* 9 dB an octave */
  if (hertz < lowest) return hertz * hertz / (lowest * lowest);
  return hertz <= knee ? 1 : pow(knee / hertz, slope);
}

Audio noise_speech_shaped(int count, Random *random) {
  g_auto(Audio) white = noise_white(spectrum_size_for(count), random);
  g_auto(Spectrum) spectrum = spectrum_of(&white, white.count);
  Audio shaped = spectrum_filter(&spectrum, speech_gain, NULL, count);
  audio_set_power(&shaped, 1);
  return shaped;
}
