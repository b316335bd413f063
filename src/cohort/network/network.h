/* A cohort network, trained or loaded, as the parts of the model share it. */
#pragma once

#include "cohort/field/twins.h"
#include "cohort/input/channel.h"
#include "cohort/input/stretches.h"
#include "cohort/network/options.h"
#include "cohort/network/output_layer.h"
#include "cohort/prefixes/targets.h"
#include "cohort/run/draws.h"
#include "cohort/words/dictionary.h"

typedef struct {
  const Run *run;        /* of the call in progress */
  CohortOptions options; /* likewise */
  Stages stages;
  Stages training_stages; /* from which each test counts its time and memory */
  Topology *topology;
  Vocabulary *vocabulary;
  Bundle *texts;          /* the strings of a vocabulary that was loaded, or NULL */
  Dictionary *dictionary; /* of a network that was loaded, on the first rank; else NULL */
  TextIndex *word_of;     /* from network_find_pronunciation */
  Ear *ear;               /* NULL if it hears phone symbols */
  Wiring *wiring;         /* likewise */
  Field *field;
  OutputLayer *layer;
  double *log_priors;  /* for each word; NULL in a model that was saved without them */
  Channel *channel;    /* of the softmax's training; else NULL */
  float *clean_scores; /* for a softmax's file: each word's at its end, when it is heard right */
  Criterion criterion; /* of the layer's present thresholds */
  bool has_thresholds;
  int unsettled_in_training, restored_words;

  /* From network_list_prefixes. */
  PrefixTree *tree;
  Targets *targets;

  /* From network_settle_prefixes. */
  States *states; /* of every prefix, then of any noisy copies */
  Twins *twins;   /* among the clean states */
} CohortNetwork;

/* All but network_resume are collective, and return the same status on every rank. */

/* `expected` is as for stages_start. */
CohortNetwork *cohort_network_create(const Run *run, CohortOptions options, const double *expected);
void cohort_network_destroy(void *network);
/* Begins a call that tests the network. */
void network_resume(CohortNetwork *network, const Run *run, CohortOptions options);

/* These three do nothing if they have been done, so a loaded network pays only for what it uses. */
Status network_list_prefixes(CohortNetwork *network);
/* `copies` counts the clean states; the others have the noise of training. */
Status network_settle_prefixes(CohortNetwork *network, int copies);
/* Gives a loaded network the corpus and frequencies of the prepared lexicon, which must still hold
   the same words. */
Status network_rejoin_lexicon(CohortNetwork *network);

/* The word that is pronounced so, or -1. */
int network_find_pronunciation(CohortNetwork *network, const char *pronunciation);
/* The logs of the words' priors, under the test's weight; g_free them. */
double *network_priors(const CohortNetwork *network);

static inline InputNoise test_noise(const CohortNetwork *network, Purpose purpose) {
  return (InputNoise){network->options.test.noise, network->run->test_key, purpose};
}
