#include "farm/footprint.h"

#include "base/memory.h"
#include "farm/coordinator.h"

typedef struct {
  int ranks, groups, last_group, last_namespace;
} Occupancy;

/* For each node, at the index of its lowest rank. */
static Occupancy *occupy(int group_size, Machine machine) {
  Occupancy *nodes = g_new0(Occupancy, machine.ranks);
  for (int rank = 0; rank < machine.ranks; rank++) {
    const Place *place = &machine.places[rank];
    Occupancy *node = &nodes[place->node];
    const int group = wave_group(rank, machine.ranks, group_size);
    const bool shares =
        node->ranks && group == node->last_group && place->memory_namespace == node->last_namespace;
    if (!shares) node->groups++;
    node->last_namespace = place->memory_namespace;
    node->last_group = group;
    node->ranks++;
  }
  return nodes;
}

static double bytes_for(const Estimate *estimate, int group_size, int ranks, int groups) {
  return ranks * (estimate->rank_bytes + estimate->divided_bytes / group_size) +
         groups * estimate->node_bytes;
}

Status footprint_check(const Estimate *estimate, int group_size, Machine machine) {
  g_autofree Occupancy *nodes = occupy(group_size, machine);
  const double mapped = bytes_for(estimate, group_size, 1, 1) + estimate->reserved_bytes;
  for (int rank = 0; rank < machine.ranks; rank++) {
    const Place *place = &machine.places[rank];
    const Occupancy *node = &nodes[rank];
    const double needed = bytes_for(estimate, group_size, node->ranks, node->groups);
    REQUIRE(needed <= place->node_bytes,
            "needs about %.0f MB of memory on a node with %d rank%s, but the job has %.0f MB there",
            needed / MEGABYTE, node->ranks, node->ranks > 1 ? "s" : "",
            place->node_bytes / MEGABYTE);
    REQUIRE(mapped <= place->process_bytes,
            "needs about %.0f MB of memory in each process, but `ulimit -v` leaves %.0f MB",
            mapped / MEGABYTE, place->process_bytes / MEGABYTE);
  }
  return PERCEPT_OK;
}

double footprint_of_rank(const Estimate *estimate, int group_size, Machine machine) {
  const int left_over = machine.ranks % machine.ranks_per_node;
  double most = 0;
  if (!left_over) {
    g_autofree Occupancy *nodes = occupy(group_size, machine);
    for (const Occupancy *node = nodes; node < nodes + machine.ranks; node += node->ranks)
      most = MAX(most, bytes_for(estimate, group_size, node->ranks, node->groups) / node->ranks);
    return most;
  }
  for (int ranks = left_over; ranks <= machine.ranks_per_node; ranks++) {
    const int groups = MIN(divide_up(ranks - 1, group_size) + 1, machine.ranks / group_size);
    most = MAX(most, bytes_for(estimate, group_size, ranks, groups) / ranks);
  }
  return most;
}
