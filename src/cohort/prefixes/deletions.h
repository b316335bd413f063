/* What is left of each prefix after deleting one phone, or none, or all but the last five, seven or
   ten: its remnants. Those that only one prefix leaves are dropped, and so are those of very many,
   which say little about any. */
#pragma once

#include <petscsys.h>

#include "cohort/prefixes/prefix_tree.h"

enum { MOST_PREFIXES_OF_REMNANT = 256 };

/* List i is items[starts[i]] to items[starts[i + 1] - 1], in ascending order. */
typedef struct {
  int count;
  PetscInt *starts, *items;
} Lists;

typedef struct {
  Lists remnants_of_prefix, prefixes_of_remnant;
} Deletions;

/* The caller frees the four arrays. */
Deletions deletions_find(const PrefixTree *tree);
