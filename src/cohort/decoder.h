/* The ways of learning the output layer. */
#pragma once

#include "cohort/cost.h"
#include "cohort/network/network.h"

typedef struct {
  const char *name; /* as the key `decoder` has it */
  /* Collective. Makes the layer of a network that has its field and its list of prefixes. It reads
     no test key. */
  Status (*train)(CohortNetwork *network);
  /* Completes each word's thresholds, once the example has been scored on the decoder's own scale.
   */
  void (*finish)(CohortNetwork *network);
  DecoderCost (*cost)(const Parameters *parameters, Workload size);
} Decoder;

const Decoder *decoder_of(const Parameters *parameters);

/* Collective: gives the layer the thresholds that the run's test keys ask for. */
Status network_set_thresholds(CohortNetwork *network);
Criterion criterion_of(const Parameters *parameters);
/* Whether each word's threshold is its own `clean_threshold`. */
bool criterion_is_clean(Criterion criterion);
