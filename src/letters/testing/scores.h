/* How a network does on each letter of a display. */
#pragma once

#include "letters/networks/response.h"
#include "letters/stimuli/display.h"

typedef struct {
  int shown, correct, silent;
  double steps; /* of the correct trials together */
} Score;

/* Sees each response while the network still holds the activations behind it. */
typedef struct {
  void (*see)(int trial, Response response, void *context);
  void *context;
} Witness;

/* Shows every image under the run's read-out, and returns a score for each letter. The witness may
   be empty. */
Score *scores_measure(const Run *run, Network *network, const Display *display, Witness witness);
/* The share of all images that were named correctly. */
double scores_accuracy(const Score *scores, int letters);
/* NaN if no trial was correct. */
double score_mean_time(Score score);
