/* The four architectures, each a sequence of stages that share out the presentations. With d
   hidden layers:

       hybrid   d RBMs on the images alone (half), then the delta rule on the output layer (half)
       rbm      d - 1 RBMs, then a top RBM over their features and the labels
       rbm_bp   as rbm (half), then back-propagation (half)
       bp       back-propagation throughout */
#pragma once

#include "letters/networks/network.h"
#include "letters/stimuli/training_images.h"
#include "model/model.h"

typedef enum { HYBRID, RBM, RBM_BP, BP } Architecture; /* in the order of the key's words */

/* Whether the hidden units were last trained as binary and stochastic. */
static inline bool ends_with_rbm_units(Architecture kind) { return kind == HYBRID || kind == RBM; }

typedef struct {
  Architecture architecture;
  int presentations;
  int snapshots;              /* evenly spaced */
  float rbm_rate, error_rate; /* epsilon and alpha */
} TrainingOptions;

typedef struct {
  bool is_rbm, with_labels;
  int layer; /* the RBM's, or the lowest that errors change */
  int presentations;
} TrainingStage;

enum { MOST_STAGES = MOST_HIDDEN_LAYERS + 1 };
/* Returns the number of stages. */
int training_stages(TrainingOptions options, int depth, TrainingStage stages[MOST_STAGES]);

Status training_run(const Run *run, Network *network, TrainingOptions options,
                    TrainingImages *source);
