/* States that hold the same equilibrium: the same units are active, and none differs by more than
   0.01. No decoder can tell them apart. */
#pragma once

#include "cohort/field/states.h"

typedef struct {
  int collisions;   /* states that have a twin */
  int *first;       /* for each state, the first of its twins, which may be itself */
  bool *has_twin;   /* for each state */
  SharedRows *held; /* by the node */
} Twins;

/* Collective. Looks among the first `count` states. */
Status twins_create(const States *states, int count, Twins **twins);
void twins_destroy(Twins *twins);
