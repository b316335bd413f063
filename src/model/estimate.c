#include "model/estimate.h"

#include <math.h>

/* An exchange takes one step for each doubling of the ranks, and a slower one for the nodes. */
static const double STEP_IN_NODE = 2e-6, STEP_BETWEEN_NODES = 30e-6;
/* The slowest rank's share of the work, over an even one. */
static const double IMBALANCE = 1.04;

double estimate_received_bytes(const Estimate *estimate, int nodes) {
  return estimate->traffic_bytes * (nodes - 1) / nodes;
}

double estimate_group_seconds(const Estimate *estimate, Group group) {
  if (group.ranks == 1) return group.pace * estimate->seconds;
  const double divided = IMBALANCE * (estimate->seconds - estimate->serial_seconds) / group.ranks;
  const double exchange = STEP_IN_NODE * log2(group.ranks) + STEP_BETWEEN_NODES * log2(group.nodes);
  return group.pace * (estimate->serial_seconds + divided) + estimate->exchanges * exchange +
         estimate_received_bytes(estimate, group.nodes) / group.bytes_a_second;
}
