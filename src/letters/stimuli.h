/* The images that a network sees: every drawing at every position, less those held out to test. */
#pragma once

#include "kernels/dispatch.h"
#include "model/assets.h"

/* The distinct images of each letter. Identical ones are kept once, so none is both trained on and
   tested. */
typedef struct {
  int letters, pixels;
  int *first;     /* each letter's first image, then the total */
  Active *images; /* ink */
  uint16_t *ink;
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
  Random training, testing;
  uint8_t *flipped;
} Stimuli;

Stimuli *stimuli_create(const Pool *pool, RunKey key, const double *shares, double pixel_noise);
void stimuli_destroy(Stimuli *stimuli);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stimuli, stimuli_destroy)

int stimuli_held_out(const Stimuli *stimuli, int letter);
/* These return an image of the pool or, with pixel noise, one that they write to `room`. */
Active stimuli_draw(Stimuli *stimuli, int *letter, uint16_t *room);
Active stimuli_test_image(const Stimuli *stimuli, int letter, int index, uint16_t *room);
