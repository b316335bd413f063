/* A cohort network, trained or loaded, as the parts of the model share it. */
#pragma once

#include "cohort/field/twins.h"
#include "cohort/network/output_layer.h"
#include "cohort/prefixes/prefix_tree.h"
#include "cohort/prefixes/targets.h"
#include "cohort/run/draws.h"

/* What the thresholds depend on, besides training. */
typedef struct {
  double given; /* NaN for auto */
  double noise; /* that auto must allow for */
} Criterion;

typedef struct {
  const Run *run; /* of the call in progress */
  Stages stages;
  Stages training_stages; /* from which each test counts its time and memory */
  Topology *topology;
  Vocabulary *vocabulary;
  Bundle *texts; /* the strings of a vocabulary that was loaded, or NULL */
  Field *field;
  OutputLayer *layer;
  double *log_priors;  /* for each word; NULL in a model that was saved without them */
  double *mishearing;  /* of a graded decoder's training, as in input/mishearing.h; else NULL */
  float *clean_scores; /* of a graded decoder: each word's at its end, when it is heard right */
  Criterion criterion; /* of the layer's present thresholds */
  bool has_thresholds;
  int unsettled_in_training, restored_words;

  /* From network_list_prefixes. */
  PrefixTree *tree;
  Targets *targets;
  const int *cohort_sizes; /* for each prefix */

  /* From network_settle_prefixes. */
  States *states; /* of every prefix, then of any noisy copies */
  Twins *twins;   /* among the clean states */
} CohortNetwork;

/* All but network_resume are collective, and return the same status on every rank. */

/* `expected` is as for stages_start. */
CohortNetwork *cohort_network_create(const Run *run, const double *expected);
void cohort_network_destroy(void *network);
/* Begins a call that tests the network. */
void network_resume(CohortNetwork *network, const Run *run);

/* These three do nothing if they have been done, so a loaded network pays only for what it uses. */
Status network_list_prefixes(CohortNetwork *network);
/* `copies` counts the clean states; the others have `train_noise`. */
Status network_settle_prefixes(CohortNetwork *network, int copies);
/* Gives a loaded network the corpus and frequencies of the prepared lexicon, which must still hold
   the same words. */
Status network_rejoin_lexicon(CohortNetwork *network);

static inline bool network_is_graded(const CohortNetwork *network) {
  return network->mishearing != NULL;
}

static inline InputNoise test_noise(const Run *run, Purpose purpose) {
  return (InputNoise){.deviation = parameter_real(run->parameters, "test_noise"),
                      .key = run->test_key,
                      .purpose = purpose};
}
