/* The images that a network sees: every drawing at every position, less those held out to test. */
#pragma once

#include "letters/network.h"
#include "model/assets.h"

/* The distinct images of each letter. Identical ones are kept once, so none is both trained on and
   tested. */
typedef struct {
  int letters, pixels;
  int *first; /* each letter's first image, then the total */
  BitRows images;
} Pool;

Status pool_prepare(const Parameters *parameters, Assets *assets);
const Pool *pool_get(const Parameters *parameters, Assets *assets);
/* Without building the pool: mean inked pixels in an image, and the most images there can be. */
void pool_estimate(const Parameters *parameters, const Assets *assets, double *ink, double *images);

/* One run's view of the pool. A fifth of each letter's images are held out. */
typedef struct {
  const Pool *pool;
  int *order; /* within each letter, the held-out images first */
  double *cumulative_shares, pixel_noise;
  Random training, flipping, testing;
} Stimuli;

Stimuli *stimuli_create(const Pool *pool, RunKey key, const double *shares, double pixel_noise);
void stimuli_destroy(Stimuli *stimuli);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stimuli, stimuli_destroy)

int stimuli_held_out(const Stimuli *stimuli, int letter);
/* These write to rows as wide as the pool's. */
void stimuli_draw(Stimuli *stimuli, int count, int *letters, BitRows images);
void stimuli_test_image(const Stimuli *stimuli, int letter, int index, BitRows image);
