/* The decoders that learn the exact cohort of every prefix, as Decoder's functions. */
#pragma once

#include "cohort/cost.h"
#include "cohort/network/network.h"

Status exact_train_margin(CohortNetwork *network);
Status exact_train_perceptron(CohortNetwork *network);
Status exact_train_delta(CohortNetwork *network);

DecoderCost exact_cost_margin(const Parameters *parameters, Workload size);
DecoderCost exact_cost_perceptron(const Parameters *parameters, Workload size);
DecoderCost exact_cost_delta(const Parameters *parameters, Workload size);

/* In thresholds.c. */
void thresholds_from_margins(CohortNetwork *network);
void thresholds_from_zero(CohortNetwork *network);
