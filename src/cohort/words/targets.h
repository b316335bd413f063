/* The sparse target matrix, in PETSc: entry (word, prefix) is 1 if the word begins with the prefix.
   Its layout is the output layer's decomposition by word. */
#pragma once

#include "base/comm.h"

typedef struct Targets Targets;

/* Collective. Word w's prefixes are prefixes[starts[w]] to prefixes[starts[w + 1] - 1]. */
Status targets_create(MPI_Comm comm, int words, int prefix_count, const int *starts,
                      const int *prefixes, Targets **targets);
/* Collective. */
void targets_destroy(Targets *targets);

/* The words that this rank owns. */
Range targets_own_words(const Targets *targets);
/* Copies out the prefixes of an owned word, in ascending order, and returns their number. */
int targets_of_word(const Targets *targets, int word, int *prefixes);
/* Collective. The size of each prefix's cohort, on every rank. */
Status targets_cohort_sizes(const Targets *targets, int *sizes);
