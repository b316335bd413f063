/* Whitens states: z = inverse(L) (x - mean), where L L' is the states' covariance plus a ridge.
   ScaLAPACK finds the factor, and each node holds it once. */
#pragma once

#include "linalg/interlude.h"
#include "linalg/shared_rows.h"

/* What it logs, for a caller that lists them in petsc_start. */
#define EVENT_GRAM "Gram"
#define EVENT_FACTORISE "Factorise"
#define EVENT_WHITEN "Whiten"

/* States that every rank can read. */
typedef struct StateSource StateSource;
struct StateSource {
  int count;
  int units, stride; /* a state's length, and the floats that it is padded to */
  /* It need only last until the next call. */
  const float *(*row)(const StateSource *source, int row);
  const void *data;
};

/* Of a matrix with rows `stride` apart. */
StateSource state_source_of(const float *states, int count, int units, int stride);

typedef struct {
  int units, stride;
  float *mean;
  /* inverse(L) transposed, row-major: upper triangular, units x units. */
  SharedRows *factor;
} Whitening;

/* Collective. Finds the mean, and leaves the factor to be computed or restored. */
Status whitening_create(Topology *topology, const StateSource *states, Whitening **whitening);
void whitening_destroy(Whitening *whitening);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Whitening, whitening_destroy)

/* Collective. `ridge` is relative to the mean variance. */
Status whitening_factorise(Whitening *whitening, const StateSource *states, double ridge,
                           Interlude interlude);
/* Whitens rows in place. */
void whitening_apply(const Whitening *whitening, float *states, int count);
/* Turns weights on whitened states into weights on centred states, in place. */
void whitening_fold(const Whitening *whitening, float *weights, int count);
