#include "letters/testing/templates.h"

#include <math.h>

#include "base/memory.h"
#include "letters/stimuli/training_images.h"

/* Some images of each letter, taken together. */
typedef struct {
  const float *ink_sums; /* as in a Display */
  const int *counts;
  double flip_chance;
} Examples;

static void make_templates(const Display *display, Examples examples, int width, float *weights,
                           float *biases) {
  const size_t pixels = (size_t)display->side * display->side;
  const double flip = examples.flip_chance;
  for (size_t letter = 0; letter < (size_t)display->letters; letter++) {
    double bias = 0;
    for (size_t p = 0; p < pixels; p++) {
      const double ink =
          (double)examples.ink_sums[letter * display->padded_pixels + p] / examples.counts[letter];
      /* No pixel is certain: the bound is what half of one more image would make it. */
      const double bound = 0.5 / (examples.counts[letter] + 1);
      const double chance = CLAMP(ink + flip * (1 - 2 * ink), bound, 1 - bound);
      /* Rounding the logarithms hides the last bit, in which C libraries differ. */
      weights[p * width + letter] = (float)log(chance / (1 - chance));
      bias += (float)log(1 - chance);
    }
    biases[letter] = (float)bias;
  }
}

static Response *match(const Display *display, Examples examples) {
  const int pixels = display->side * display->side, width = round_up(display->letters, LANES);
  g_autofree float *weights = aligned_new(float, (size_t)display->padded_pixels *width);
  g_autofree float *biases = aligned_new(float, width);
  g_autofree float *likelihoods = aligned_new(float, (size_t)MOST_SPANNED *width);
  g_autoptr(BinaryInput) input = binary_input_create(MOST_SPANNED, pixels, true);
  make_templates(display, examples, width, weights, biases);
  Response *responses = g_new0(Response, display->count);
  for (int first = 0; first < display->count; first += MOST_SPANNED) {
    const int count = MIN(MOST_SPANNED, display->count - first);
    binary_input_set(input, bit_rows_from(display->images, first), count);
    binary_input_sum(input, biases, weights, width, likelihoods);
    for (int i = 0; i < count; i++)
      responses[first + i].forced = largest_of(likelihoods + (size_t)i * width, display->letters);
  }
  return responses;
}

Response *match_test_templates(const Display *display) {
  return match(display, (Examples){display->ink_sums, display->shown, display->flip_chance});
}

Response *match_training_templates(const Run *run, double flip_chance, const Display *display) {
  const Pool *pool = pool_get(run->parameters, run->assets);
  g_auto(Split) split = split_create(pool, pool_hold_out(run->parameters, run->assets), run->key);
  g_autofree float *ink_sums = aligned_new(float, pool->letters * display->padded_pixels);
  g_autofree int *counts = g_new0(int, pool->letters);
  for (int letter = 0; letter < pool->letters; letter++) {
    counts[letter] = pool_image_count(pool, letter) - split.held_out[letter];
    /* All its images less the held-out ones, which are the fewer. */
    const size_t row = (size_t)letter * display->padded_pixels;
    memcpy(ink_sums + row, pool->ink_sums + row, display->padded_pixels * sizeof(float));
    const int *held_out = split.order + pool->first[letter];
    for (int i = 0; i < split.held_out[letter]; i++)
      row_kernels()->add_where_on(ink_sums + row, -1, bit_rows_from(pool->images, held_out[i]).bits,
                                  pool->images.words);
  }
  return match(display, (Examples){ink_sums, counts, flip_chance});
}
