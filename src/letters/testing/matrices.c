#include "letters/testing/matrices.h"

#include <math.h>

#include "base/memory.h"

void record_confusion(Bundle *record, const char *name, const Display *display,
                      const Response *responses, bool forced) {
  const size_t letters = display->letters;
  g_autofree float *shares = g_new0(float, letters *letters);
  for (int trial = 0; trial < display->count; trial++) {
    const int item = display->items[trial];
    const int answer = forced ? responses[trial].forced : responses[trial].letter;
    if (answer >= 0) shares[item * letters + answer] += 1 / (float)display->shown[item];
  }
  bundle_add(record, name, shares, letters * letters * sizeof(float));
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

void record_letter_distances(Bundle *record, const Display *display, const float *hidden_means,
                             int units) {
  g_autofree float *images = aligned_new(float, display->letters * display->padded_pixels);
  for (int trial = 0; trial < display->count; trial++) {
    const size_t item = display->items[trial];
    row_kernels()->add_where_on(images + item * display->padded_pixels,
                                1 / (float)display->shown[item],
                                bit_rows_from(display->images, trial).bits, display->images.words);
  }
  record_distances(record, "hidden_distance", hidden_means, display->letters, units);
  record_distances(record, "pixel_distance", images, display->letters, display->padded_pixels);
}
