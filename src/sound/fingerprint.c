/* A fingerprint is the ripple in the magnitude of the whole recording's spectrum, every 3.9 Hz from
   200 to 1,140 Hz. A delay leaves magnitudes alone, and a filter or a codec changes them only
   smoothly. The ripple comes from the exact timing of the waveform's parts, which no talker
   repeats. Saved ears hold fingerprints, so the definition must stay as it is. */
#include "sound/fingerprint.h"

#include <math.h>

#include "base/random.h"
#include "sound/spectrum.h"

enum { SPECTRUM_SIZE = 4096, FIRST_BIN = 52, NEIGHBOURS = 5, NORM = 512, LARGEST = 64 };
/* Chosen above the likest pair, 0.45, among 5,067 different recordings of 27 talkers. */
static const double SAME_RECORDING = 0.55;

static void normalise(double *values) {
  double squares = 0;
  for (int i = 0; i < FINGERPRINT_BYTES; i++) squares += values[i] * values[i];
  for (int i = 0; squares > 0 && i < FINGERPRINT_BYTES; i++) values[i] *= NORM / sqrt(squares);
}

/* The largest values are clipped. They are those of harmonics, which a steady voice does repeat. */
static Fingerprint quantise(double *values) {
  normalise(values);
  for (int i = 0; i < FINGERPRINT_BYTES; i++) values[i] = CLAMP(values[i], -LARGEST, LARGEST);
  normalise(values);
  Fingerprint print;
  for (int i = 0; i < FINGERPRINT_BYTES; i++)
    print.bytes[i] = (int8_t)CLAMP(round(values[i]), -INT8_MAX, INT8_MAX);
  return print;
}

Fingerprint fingerprint_of(const Audio *audio) {
  g_auto(Spectrum) spectrum = spectrum_of(audio, SPECTRUM_SIZE);
  double magnitudes[FINGERPRINT_BYTES + 2 * NEIGHBOURS], ripple[FINGERPRINT_BYTES];
  for (int i = 0; i < (int)G_N_ELEMENTS(magnitudes); i++)
    magnitudes[i] = spectrum_magnitude(&spectrum, FIRST_BIN - NEIGHBOURS + i);
  for (int i = 0; i < FINGERPRINT_BYTES; i++) {
    const double *here = &magnitudes[NEIGHBOURS + i];
    double level = 0;
    for (int offset = -NEIGHBOURS; offset <= NEIGHBOURS; offset++) level += here[offset];
    ripple[i] = level > 0 ? (2 * here[0] - here[-1] - here[1]) / level : 0;
  }
  return quantise(ripple);
}

Fingerprint fingerprint_of_data(const void *data, size_t bytes) {
  Random random = {hash_bytes(data, bytes)};
  double values[FINGERPRINT_BYTES];
  for (int i = 0; i < FINGERPRINT_BYTES; i++) values[i] = random_uniform(&random) - 0.5;
  return quantise(values);
}

double fingerprint_likeness(const Fingerprint *one, const Fingerprint *other) {
  int sum = 0;
  for (int i = 0; i < FINGERPRINT_BYTES; i++) sum += one->bytes[i] * other->bytes[i];
  return (double)sum / (NORM * NORM);
}

int fingerprint_find(const Fingerprint *wanted, const Fingerprint *list, int count) {
  for (int i = 0; i < count; i++)
    if (fingerprint_likeness(wanted, &list[i]) >= SAME_RECORDING) return i;
  return -1;
}
