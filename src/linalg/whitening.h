/* Whitens states with ScaLAPACK: z = inverse(L) (x - mean), where L L' is the states' covariance
   plus a ridge. The states are divided among the ranks; all calls but the last are collective. */
#pragma once

#include "linalg/interlude.h"
#include "linalg/shared_rows.h"

typedef struct {
  int units, stride; /* a state's length, and the floats from one to the next */
  float *mean;
  /* inverse(L) transposed, row-major: upper triangular, units x units. */
  SharedRows *factor;
} Whitening;

/* Finds the mean, and leaves the factor to be computed or restored. */
Status whitening_create(Topology *topology, const float *states, int count, int units, int stride,
                        Whitening **whitening);
void whitening_destroy(Whitening *whitening);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Whitening, whitening_destroy)

/* `ridge` is relative to the mean variance. */
Status whitening_factorise(Whitening *whitening, const float *states, int count, double ridge,
                           Interlude interlude);
Status whitening_apply(const Whitening *whitening, const float *states, int count,
                       SharedRows *whitened, Interlude interlude);
/* Turns weights on whitened states into weights on centred states, in place. */
void whitening_fold(const Whitening *whitening, float *weights, int count);
