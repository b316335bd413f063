#include "cohort/input/splicing.h"

#include <math.h>

/* A token lasts from this to that many times as long as its pieces did, since words that are said
   alone are slower than those of sentences. */
static const double FASTEST = 0.9;
static const double SLOWEST = 2.2;
/* A new talker makes the ear lean to some phones. So a token multiplies each phone's probability
   by up to this, or divides it. */
static const double GREATEST_LEANING = 3;
/* The share of tokens that have what the ear made of a silence, which may be noisy, at each end. */
static const double SURROUNDED_SHARE = 0.5;

/* Evenly on a scale of logarithms. */
static double draw_between(Random *random, double least, double most) {
  return least * exp(random_uniform(random) * log(most / least));
}

static void lean(const Frames *probabilities, Random *random) {
  const int width = probabilities->width, silence = width - 1;
  g_autofree float *factors = g_new(float, width);
  for (int column = 0; column < width; column++)
    factors[column] =
        column == silence ? 1 : (float)draw_between(random, 1 / GREATEST_LEANING, GREATEST_LEANING);
  for (int t = 0; t < probabilities->count; t++) {
    float *row = frames_row(probabilities, t);
    float sum = 0;
    for (int column = 0; column < width; column++) sum += row[column] * factors[column];
    for (int column = 0; column < width; column++) row[column] *= factors[column] / sum;
  }
}

void splice_token(const Wiring *wiring, const int *phones, int length, Random *random,
                  GArray *frames, GPtrArray *mixtures) {
  g_autofree int *columns = g_new(int, length + 2);
  columns[0] = columns[length + 1] = wiring->columns[wiring->phone_count];
  for (int i = 0; i < length; i++) columns[i + 1] = wiring->columns[phones[i]];
  const int silences = random_uniform(random) < SURROUNDED_SHARE;
  g_array_set_size(frames, 0);
  bank_splice(wiring->ear->bank, columns + 1 - silences, length + 2 * silences, random, frames);
  const int width = wiring->ear->phone_count + 1;
  const Frames token = {(float *)frames->data, (int)frames->len / width, width};
  lean(&token, random);
  stretches_cut(wiring, &token, draw_between(random, FASTEST, SLOWEST), mixtures);
}
