/* A word's neighbours: the prefixes that equal one of its own after at most one phone is deleted
   from each, or that end in the same five or more. With T the target matrix, and D the sparse
   matrix of prefixes by what such deletions leave, they are its row of T D D'. Each node holds D
   once, and each rank multiplies for its own words. */
#pragma once

#include "cohort/prefixes/targets.h"

typedef struct Neighbours Neighbours;

/* Collective, but each rank may destroy its own whenever it likes. */
Status neighbours_create(Topology *topology, const PrefixTree *tree, const Targets *targets,
                         Neighbours **neighbours);
void neighbours_destroy(Neighbours *neighbours);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Neighbours, neighbours_destroy)

/* Replaces the ints of `prefixes` with the neighbours of one of this rank's words, in ascending
   order. Words are best asked for in order. */
Status neighbours_of_word(Neighbours *neighbours, int word, GArray *prefixes);
