/* Moves the network's parameters against their gradient. The output layer and the biases follow
   Adam. The other weights follow Muon (Jordan et al. 2024), which makes each layer's mean gradient
   nearly orthogonal, and so needs about half as many steps. */
#pragma once

#include "base/comm.h"
#include "cohort/ear/network.h"

/* Each array is like the parameters. */
typedef struct {
  float *means, *squares; /* of the gradient, over the last steps */
  int32_t *total;         /* this rank's gradient for the coming step */
} Optimiser;

Optimiser optimiser_create(const EarNetwork *network);
void optimiser_clear(Optimiser *optimiser);

/* The multiplications of a step, for each parameter. */
double optimiser_products(int units);

/* Adds a gradient that was summed over some of a step's `rows`, and leaves it at 0. */
void optimiser_collect(Optimiser *optimiser, const EarNetwork *network, float *gradient, int rows);
/* Collective. Takes step `step` of `steps`, from the gradients of all ranks. */
void optimiser_step(Optimiser *optimiser, MPI_Comm comm, int step, int steps, EarNetwork *network);
