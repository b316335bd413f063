/* One moment of the ideal listener's recursion, over a tree of places, for stimuli side by side:

       arrived[place] = stay[its phone] x there[place] + entry[its phone] x there[its parent] */
#pragma once

#include "kernels/kernels.h"

/* The most stimuli that advance together, and the number that serves for a few. */
enum { ABREAST = 8, FEW_ABREAST = 2 };

typedef struct {
  int places;                    /* the first is the root, whose phone is -1 */
  const int *parents, *phones;   /* of each place */
  const double *stays, *entries; /* ABREAST for each phone, from -1 on */
} Arrivals;

struct ArrivalKernels {
  /* `abreast` is ABREAST or FEW_ABREAST. */
  void (*arrive)(const Arrivals *arrivals, int abreast, const double *there, double *arrived);
};
KERNEL_TABLE(ArrivalKernels, arrival_kernels)
static inline const struct ArrivalKernels *arrival_kernels(void) {
  return arrival_kernels_in(kernel_set);
}
