#include "letters/response.h"

#include <math.h>

static const double REST = -70, THRESHOLD = -55, GAIN = 0.2, LEAK = 0.05;

double spike_step(double drive) {
  const double rise = GAIN * drive - LEAK;
  return rise > 0 ? ceil((THRESHOLD - REST) / rise) : NAN;
}

Response network_respond(Network *network, BitRows image) {
  const Layer *output = &network->layers[network->depth], *top = output - 1;
  network_present(network, image, 1);
  layers_activate(network->layers, 1, network->depth - 1);
  float *drives = memset(output->outputs, 0, output->width * sizeof(float));
  kernels.multiply_add(drives, (Strided){top->outputs, top->width, 1}, output->weights, 1,
                       output->width, top->width);
  int first = 0; /* the unit driven hardest spikes first, and wins a tie within a step */
  for (int k = 1; k < output->units; k++)
    if (drives[k] > drives[first]) first = k;
  const double steps = spike_step(drives[first]);
  return (Response){isnan(steps) ? -1 : first, steps};
}
