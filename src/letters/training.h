/* The four architectures, each a sequence of stages that share out the presentations. With d
   hidden layers:

       hybrid   d RBMs on the images alone (half), then the delta rule on the output layer (half)
       rbm      d - 1 RBMs, then a top RBM over their features and the labels
       rbm_bp   as rbm (half), then back-propagation (half)
       bp       back-propagation throughout */
#pragma once

#include "letters/network.h"
#include "letters/stimuli.h"
#include "model/model.h"

typedef enum { HYBRID, RBM, RBM_BP, BP } Architecture; /* in the order of the key's words */

typedef struct {
  bool is_rbm, with_labels;
  int level; /* the RBM's layer, or the lowest that errors change */
  int presentations;
} Stage;

enum { MOST_STAGES = MOST_HIDDEN_LAYERS + 1 };
/* Returns the number of stages. */
int training_stages(const Parameters *parameters, Stage stages[MOST_STAGES]);

/* Looks at the network `points` times, evenly spaced through its training. */
typedef struct {
  int points;
  void (*look)(int presentations, void *context);
  void *context;
} Observer;

Status training_run(const Run *run, Network *network, Stimuli *stimuli, Observer observer);
