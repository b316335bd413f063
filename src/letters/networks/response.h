/* Naming a letter. The output units become leaky integrators:

       u(t + 1) = u(t) + c sum_j w_jk y_j - l + s e      (8)

   from rest to a spike at the threshold. The sum is the unit's drive, and e is a standard
   normal draw for each unit and step; the paper has s = 0. The first unit to spike is
   the response, and the steps that it took are the reaction time. */
#pragma once

#include "letters/networks/network.h"

typedef struct {
  double rest, threshold, gain, leak; /* gain is c, and leak l */
  double noise;                       /* s */
  double deadline;                    /* the last step that counts; NaN for none */
} Integrator;

/* The step at which a unit under constant drive spikes without noise, or NaN. */
double spike_step(const Integrator *integrator, double drive);

/* How a test condition reads a network. */
typedef struct {
  Integrator integrator;
  bool with_bias; /* in the drive */
  bool sampled;   /* hidden units pass on binary samples, not probabilities */
  double lesion;  /* the share of each hidden layer that is silenced */
  RunKey key;     /* of the samples and the races */
  RunKey lesion_key;
} ReadoutOptions;

typedef struct {
  ReadoutOptions options;
  int silenced_count; /* in each hidden layer */
  int *silenced[MOST_HIDDEN_LAYERS];
  Noise noise;
  int races;              /* so far */
  float *rises, *heights; /* of each output unit in a race: its mV a step, and above rest */
} Readout;

Readout readout_create(ReadoutOptions options, NetworkShape shape);
void readout_clear(Readout *readout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Readout, readout_clear)

typedef struct {
  int letter;   /* -1 if no unit spikes in time */
  double steps; /* NaN then */
  int forced;   /* the unit driven hardest, whether it spikes or not */
  float drive;  /* of that unit */
} Response;

/* Answers the image last presented. Leaves the hidden outputs, and the drives as the output layer's
 * outputs, in the network. */
Response network_respond(Network *network, Readout *readout);
