#include "letters/testing.h"

#include <math.h>

#include "letters/response.h"

static int image_count(const Test *test, int letter) {
  return MIN(test->images_per_letter, stimuli_held_out(test->stimuli, letter));
}

typedef struct {
  int shown, correct, silent;
  double steps;
} Score;

/* Where one letter's mean responses, hidden outputs and image are added up; all NULL or none. */
typedef struct {
  float *responses, *hidden, *image;
} Means;

static Score test_letter(const Test *test, int letter, Means means) {
  const Layer *top = &test->network->layers[test->network->depth - 1];
  g_auto(BitRows) image = bit_rows_create(1, test->stimuli->pool->pixels);
  Score score = {.shown = image_count(test, letter)};
  const float share = 1 / (float)score.shown;
  for (int i = 0; i < score.shown; i++) {
    stimuli_test_image(test->stimuli, letter, i, image);
    const Response response = network_respond(test->network, image);
    score.silent += response.letter < 0;
    if (response.letter == letter) score.correct++, score.steps += response.steps;
    if (!means.responses) continue;
    if (response.letter >= 0) means.responses[response.letter] += share;
    for (int j = 0; j < top->units; j++) means.hidden[j] += share * top->outputs[j];
    for (int word = 0; word < image.words; word++)
      for (uint32_t bits = image.bits[word]; bits; bits &= bits - 1)
        means.image[word * SEGMENT + __builtin_ctz(bits)] += share;
  }
  return score;
}

double test_accuracy(const Test *test) {
  double correct = 0, shown = 0;
  for (int letter = 0; letter < test->stimuli->pool->letters; letter++) {
    const Score score = test_letter(test, letter, (Means){0});
    correct += score.correct, shown += score.shown;
  }
  return correct / shown;
}

static void record_distances(Bundle *record, const char *name, const float *points, size_t count,
                             size_t length) {
  g_autofree float *distances = g_new0(float, count *count);
  for (size_t a = 0; a < count; a++)
    for (size_t b = 0; b < a; b++) {
      double squares = 0;
      for (size_t i = 0; i < length; i++) {
        const double difference = points[a * length + i] - points[b * length + i];
        squares += difference * difference;
      }
      distances[a * count + b] = distances[b * count + a] = (float)sqrt(squares);
    }
  bundle_add(record, name, distances, count * count * sizeof(float));
}

void test_record(const Test *test, bool detail, Bundle *record) {
  const size_t letters = test->stimuli->pool->letters, pixels = test->stimuli->pool->pixels;
  const size_t units = test->network->layers[test->network->depth - 1].units;
  g_autofree float *responses = detail ? g_new0(float, letters *letters) : NULL;
  g_autofree float *hidden = detail ? g_new0(float, letters *units) : NULL;
  g_autofree float *images = detail ? g_new0(float, letters *pixels) : NULL;
  double correct = 0, shown = 0;
  for (size_t l = 0; l < letters; l++) {
    const Score score = test_letter(
        test, (int)l,
        detail ? (Means){responses + l * letters, hidden + l * units, images + l * pixels}
               : (Means){0});
    bundle_add_double(record, "rt", score.correct ? score.steps / score.correct : NAN);
    bundle_add_int(record, "test_count", score.shown);
    bundle_add_int(record, "error_count", score.shown - score.correct - score.silent);
    bundle_add_int(record, "silent_count", score.silent);
    correct += score.correct, shown += score.shown;
  }
  bundle_add_double(record, "accuracy", correct / shown);
  if (!detail) return;
  bundle_add(record, "confusion", responses, letters * letters * sizeof(float));
  record_distances(record, "hidden_distance", hidden, letters, units);
  record_distances(record, "pixel_distance", images, letters, pixels);
}

void test_record_pictures(const Test *test, Bundle *record) {
  const Layer *first = &test->network->layers[0];
  const int side = test->network->side;
  for (int j = 0; j < first->units; j++)
    for (int p = 0; p < first->inputs; p++)
      bundle_add_float(record, "features",
                       first->weights[(size_t)transposed_pixel(p, side) * first->width + j]);
  g_auto(BitRows) image = bit_rows_create(1, first->inputs);
  for (int letter = 0; letter < test->stimuli->pool->letters; letter++) {
    stimuli_test_image(test->stimuli, letter, 0, image);
    for (int p = 0; p < first->inputs; p++)
      bundle_add_float(record, "stimuli", bit_is_on(image.bits, transposed_pixel(p, side)));
  }
}
