#include "letters/testing/templates.h"

#include <math.h>

#include "base/memory.h"

static void make_templates(const Display *display, int width, float *weights, float *biases) {
  const size_t pixels = (size_t)display->side * display->side;
  const double flip = display->flip_chance;
  for (size_t letter = 0; letter < (size_t)display->letters; letter++) {
    double bias = 0;
    for (size_t p = 0; p < pixels; p++) {
      const double ink =
          (double)display->ink_sums[letter * display->padded_pixels + p] / display->shown[letter];
      /* No pixel is certain: the bound is what half of one more image would make it. */
      const double bound = 0.5 / (display->shown[letter] + 1);
      const double chance = CLAMP(ink + flip * (1 - 2 * ink), bound, 1 - bound);
      /* Rounding the logarithms hides the last bit, in which C libraries differ. */
      weights[p * width + letter] = (float)log(chance / (1 - chance));
      bias += (float)log(1 - chance);
    }
    biases[letter] = (float)bias;
  }
}

Response *templates_match(const Display *display) {
  const int pixels = display->side * display->side, width = round_up(display->letters, LANES);
  g_autofree float *weights = aligned_new(float, (size_t)display->padded_pixels *width);
  g_autofree float *biases = aligned_new(float, width);
  g_autofree float *likelihoods = aligned_new(float, (size_t)MOST_SPANNED *width);
  g_autoptr(BinaryInput) input = binary_input_create(MOST_SPANNED, pixels, true);
  make_templates(display, width, weights, biases);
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
