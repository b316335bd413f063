/* Sound files, and tables of posteriors. */
#include <math.h>

#include "cohort/recordings/posteriors.h"
#include "sound/fingerprint.h"

/* libsndfile 1.2 does not free what it has begun of a damaged Ogg stream. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) { // NOLINT
  return "leak:libvorbis\nleak:libogg";
}

static void hear(GBytes *bytes, int channel) {
  g_auto(Audio) audio = {0};
  if (audio_decode("input", bytes, channel, &audio) != PERCEPT_OK) return;
  const Samples sound = audio_between_silences(&audio);
  if (sound.first < 0 || sound.end <= sound.first || sound.end > audio.count) abort();
  if (!isfinite(audio_power(&audio, sound)) || audio_onset(&audio) >= audio.count) abort();
  (void)fingerprint_of(&audio);
}

static void read_posteriors(GBytes *bytes) {
  g_auto(Frames) frames = {0};
  if (posteriors_parse("input", bytes, (const char *[]){"AE", "K", NULL}, &frames) != PERCEPT_OK)
    return;
  for (int t = 0; t < frames.count; t++) {
    const float *row = frames_row(&frames, t);
    if (!(fabsf(row[0] + row[1] + row[2] - 1) < 1e-5F)) abort();
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  hear(bytes, (int)(size % 3));
  read_posteriors(bytes);
  return 0;
}
