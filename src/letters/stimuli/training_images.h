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
} TrainingImages;

/* `shares` are the letters' shares of the draws. */
TrainingImages training_images_create(const Pool *pool, HoldOut hold, RunKey key,
                                      const double *shares, double pixel_noise);
void training_images_clear(TrainingImages *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrainingImages, training_images_clear)

/* Into rows as wide as the pool's. */
void training_images_draw(TrainingImages *source, int count, int *letters, BitRows images);
