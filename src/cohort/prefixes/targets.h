/* The sparse target matrix, in PETSc: entry (word, prefix) is 1 if the word begins with the prefix.
   Its layout is the output layer's decomposition by word. */
#pragma once

#include "cohort/prefixes/prefix_tree.h"

typedef struct {
  Range own;         /* this rank's words */
  SparseMatrix rows; /* theirs, in a matrix of this rank's alone */
  int *cohort_sizes; /* for each prefix */
  SharedRows *held;  /* those, by the node */
} Targets;

/* Collective, but each rank may destroy its part whenever it likes. */
Status targets_create(Topology *topology, const Vocabulary *vocabulary, const PrefixTree *tree,
                      Targets **targets);
void targets_destroy(Targets *targets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Targets, targets_destroy)

/* Copies out the prefixes of an owned word, in ascending order, and returns their number. */
int targets_of_word(const Targets *targets, int word, int *prefixes);
