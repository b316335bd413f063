#include "cohort/vector/arrivals.h"

#include "kernels/vector/vector.h"

static size_t moves_of(int phone) { return (size_t)(phone + 1) * ABREAST; }

static inline void arrive_abreast(const Arrivals *self, int abreast, const double *restrict there,
                                  double *restrict arrived) {
  for (int lane = 0; lane < abreast; lane++) arrived[lane] = self->stays[lane] * there[lane];
  for (size_t place = 1; place < (size_t)self->places; place++) {
    const double *stays = self->stays + moves_of(self->phones[place]);
    const double *entries = self->entries + moves_of(self->phones[place]);
    const double *parent = there + (size_t)self->parents[place] * abreast;
#pragma omp simd
    for (int lane = 0; lane < abreast; lane++)
      arrived[place * abreast + lane] =
          stays[lane] * there[place * abreast + lane] + entries[lane] * parent[lane];
  }
}

/* A constant count lets the compiler use vectors. */
static void arrive(const Arrivals *self, int abreast, const double *there, double *arrived) {
  if (abreast == ABREAST)
    arrive_abreast(self, ABREAST, there, arrived);
  else
    arrive_abreast(self, FEW_ABREAST, there, arrived);
}

const struct ArrivalKernels IN_SET(arrival_kernels) = {.arrive = arrive};
