/* What one run needs, from a formula that does not depend on the machine, and the time that it
   then takes on a group of ranks. */
#pragma once

typedef struct {
  double seconds;        /* on one core like those of docs/performance.md */
  double test_seconds;   /* the part of them that each further test condition repeats */
  double serial_seconds; /* the part that more ranks do not shorten */
  double traffic_bytes;  /* that the ranks make together, and that every node needs */
  double exchanges;      /* times that the ranks wait for each other */
  double divided_bytes;  /* memory that the ranks of a run share out */
  double node_bytes;     /* memory that each node holds once */
  double rank_bytes;     /* memory that every rank holds */
  double reserved_bytes; /* addresses that every rank maps besides, and does not touch */
  int most_ranks;
} Estimate;

typedef struct {
  int ranks, nodes;
  double pace;           /* a core's time over the estimate's */
  double bytes_a_second; /* that a node can receive */
} Group;

/* What each node receives from the others. */
double estimate_received_bytes(const Estimate *estimate, int nodes);
double estimate_group_seconds(const Estimate *estimate, Group group);
