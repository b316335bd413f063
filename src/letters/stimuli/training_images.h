/* One run's view of the pool: the images that it holds out, and the draws from the others. */
#pragma once

#include "letters/stimuli/pool.h"

typedef struct {
  int *order;    /* the pool's images: within each letter, the held-out ones first */
  int *held_out; /* how many, for each letter */
} Split;

Split split_create(const Pool *pool, HoldOut hold, RunKey key);
void split_clear(Split *split);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Split, split_clear)

typedef struct {
  const Pool *pool;
  Split split;
  double *cumulative_shares, pixel_noise;
  Random choosing, flipping;
} Stimuli;

Stimuli *stimuli_create(const Pool *pool, HoldOut hold, RunKey key, const double *shares,
                        double pixel_noise);
void stimuli_destroy(Stimuli *stimuli);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stimuli, stimuli_destroy)

/* Training images, into rows as wide as the pool's. */
void stimuli_draw(Stimuli *stimuli, int count, int *letters, BitRows images);
