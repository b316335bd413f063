/* Naming a letter. The output units become leaky integrators:

       u(t + 1) = u(t) + c sum_j w_jk y_j - l      (8)

   from rest at -70 mV to a spike at -55 mV, with c = 0.2 and l = 0.05. There is no bias. The first
   unit to spike is the response, and the steps that it took are the reaction time. */
#pragma once

#include "letters/network.h"

typedef struct {
  int letter;   /* -1 if no unit ever spikes */
  double steps; /* NaN then */
} Response;

/* The step at which a unit under constant drive spikes, or NaN. */
double spike_step(double drive);
/* Leaves the hidden outputs, and the drives as the output layer's outputs, in the network. */
Response network_respond(Network *network, BitRows image);
