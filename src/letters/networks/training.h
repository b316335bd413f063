/* The four architectures, each a sequence of stages that share out the presentations. With d
   hidden layers:

       hybrid   d RBMs on the images alone (half), then the delta rule on the output layer (half)
       rbm      d - 1 RBMs, then a top RBM over their features and the labels
       rbm_bp   as rbm (half), then back-propagation (half)
       bp       back-propagation throughout */
#pragma once

#include "letters/networks/trained.h"
#include "letters/stimuli/training_images.h"

typedef enum { HYBRID, RBM, RBM_BP, BP } Architecture; /* in the order of the key's words */

Architecture architecture_of(const Parameters *parameters);
/* Whether the hidden units were last trained as binary and stochastic. */
bool ends_with_rbm_units(const Parameters *parameters);

typedef struct {
  bool is_rbm, with_labels;
  int level; /* the RBM's layer, or the lowest that errors change */
  int presentations;
} TrainingStage;

enum { MOST_STAGES = MOST_HIDDEN_LAYERS + 1 };
/* Returns the number of stages. */
int training_stages(const Parameters *parameters, TrainingStage stages[MOST_STAGES]);

/* A detail run takes `curve_points` snapshots, evenly spaced. */
Status training_run(const Run *run, TrainedNetwork *trained, Stimuli *stimuli);
