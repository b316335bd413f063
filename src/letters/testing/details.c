#include "letters/testing/details.h"

#include <math.h>

#include "base/memory.h"
#include "letters/testing/scores.h"
#include "letters/testing/templates.h"

struct Details {
  const Layer *top;
  const Display *display;
  int *shown;              /* images of each letter */
  int *responses, *forced; /* in each trial */
  float *hidden, *images;  /* each letter's means */
};

Details *details_create(const Network *network, const Display *display) {
  const size_t letters = display->letters;
  const Layer *top = &network->layers[network->depth - 1];
  Details *details = g_new(Details, 1);
  *details = (Details){.top = top,
                       .display = display,
                       .shown = g_new0(int, letters),
                       .responses = g_new0(int, display->count),
                       .forced = g_new0(int, display->count),
                       .hidden = g_new0(float, letters * top->units),
                       .images = aligned_new(float, letters * display->padded_pixels)};
  for (int trial = 0; trial < display->count; trial++) details->shown[display->items[trial]]++;
  return details;
}

void details_destroy(Details *details) {
  if (!details) return;
  g_free(details->shown);
  g_free(details->responses);
  g_free(details->forced);
  g_free(details->hidden);
  g_free(details->images);
  g_free(details);
}

void details_add(Details *details, int trial, Response response) {
  const Display *display = details->display;
  const size_t item = display->items[trial];
  const float share = 1 / (float)details->shown[item];
  details->responses[trial] = response.letter;
  details->forced[trial] = response.forced;
  float *restrict hidden = details->hidden + item * details->top->units;
  for (int j = 0; j < details->top->units; j++) hidden[j] += share * details->top->outputs[j];
  row_kernels()->add_where_on(details->images + item * display->padded_pixels, share,
                              bit_rows_from(display->images, trial).bits, display->images.words);
}

static void record_confusion(const Details *details, const int *responses, const char *name,
                             Bundle *record) {
  const size_t letters = details->display->letters;
  g_autofree float *shares = g_new0(float, letters *letters);
  for (int trial = 0; trial < details->display->count; trial++) {
    const int item = details->display->items[trial];
    if (responses[trial] >= 0)
      shares[item * letters + responses[trial]] += 1 / (float)details->shown[item];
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

static void keep_forced_response(int trial, Response response, void *responses) {
  ((int *)responses)[trial] = response.forced;
}

/* Those of the run's own network as it was before any training. */
static int *untrained_responses(const Run *run, const Display *display) {
  g_autoptr(Network) network = network_for(run->parameters);
  network_randomise(network, run->key);
  int *responses = g_new0(int, display->count);
  g_free(scores_measure(run, network, display, (Witness){keep_forced_response, responses}));
  return responses;
}

void details_record(const Details *details, const Run *run, Bundle *record) {
  const Display *display = details->display;
  g_autofree int *matched = templates_match(display, details->shown);
  g_autofree int *untrained = untrained_responses(run, display);
  record_confusion(details, details->responses, "confusion", record);
  record_confusion(details, details->forced, "forced_confusion", record);
  record_confusion(details, matched, "template_confusion", record);
  record_confusion(details, untrained, "untrained_confusion", record);
  record_distances(record, "hidden_distance", details->hidden, display->letters,
                   details->top->units);
  record_distances(record, "pixel_distance", details->images, display->letters,
                   display->padded_pixels);
}
