/* The sparse target matrix, in PETSc: entry (word, prefix) is 1 if the word begins with the prefix.
   Its layout is the output layer's decomposition by word. */
#pragma once

#include "cohort/prefixes/prefix_tree.h"
#include "linalg/petsc.h"

typedef struct {
  Range own;         /* this rank's words */
  SparseMatrix rows; /* theirs, in a matrix of this rank's alone */
  const int *starts; /* the vocabulary's */
  int *prefixes;     /* the columns of those rows, end to end */
  int *cohort_sizes; /* for each prefix */
  SharedRows *held;  /* those, by the node */
} Targets;

/* Collective, but each rank may destroy its part whenever it likes. */
Status targets_create(Topology *topology, const Vocabulary *vocabulary, const PrefixTree *tree,
                      Targets **targets);
void targets_destroy(Targets *targets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Targets, targets_destroy)

/* A row of the matrix. */
typedef struct {
  int number, length;
  const int *prefixes; /* shortest first */
} Word;

/* One of this rank's words. */
static inline Word targets_word(const Targets *targets, int word) {
  const int *starts = targets->starts;
  return (Word){word, starts[word + 1] - starts[word],
                targets->prefixes + starts[word] - starts[targets->own.first]};
}

static inline bool word_has_prefix(const Word *word, const PrefixTree *tree, int prefix) {
  return tree->depths[prefix] < word->length && word->prefixes[tree->depths[prefix]] == prefix;
}
