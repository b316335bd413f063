/* The whitened copy of the states. It only steers the solver, so seven bits a unit are enough. */
#pragma once

#include "cohort/learning/shared/training.h"

/* How many of `count` states their covariance is estimated from. */
int covariance_sample_size(double count, double units);
/* That many, evenly spaced. */
StateSource covariance_sample(const States *states);

/* Collective. */
Status whitened_create(const Whitening *whitening, const States *states, Stages *stages,
                       SharedRows **whitened);

static inline Coarse *whitened_row(const SharedRows *whitened, int row) {
  return (Coarse *)((char *)whitened->data + row * whitened->row_bytes);
}
