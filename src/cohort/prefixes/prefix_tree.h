/* The prefixes of a vocabulary, shortest first. The tree says what to present and what the right
   answers are; it has no part in decoding. */
#pragma once

#include "cohort/input/sound.h"
#include "cohort/words/vocabulary.h"

typedef struct {
  int count;
  Step *steps;                     /* one for each prefix */
  int *of_sound;                   /* beside vocabulary->sounds: the prefix that ends there */
  int *depths;                     /* 0 for a single phone */
  int *first_child, *next_sibling; /* -1 ends a list */
  int first_root;                  /* the first child of the empty prefix */
  SharedRows *held;                /* the arrays, if a node shares them */
} PrefixTree;

PrefixTree *prefix_tree_create(const Vocabulary *vocabulary);
/* Collective. The same, held once by each node. */
Status prefix_tree_share(Topology *topology, const Vocabulary *vocabulary, PrefixTree **tree);
void prefix_tree_destroy(PrefixTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PrefixTree, prefix_tree_destroy)

static inline int prefix_count(const PrefixTree *tree) { return tree->count; }
/* `prefix` extended by a phone, or -1 if no word begins so. AT_REST is the empty prefix. */
int prefix_child(const PrefixTree *tree, int prefix, int phone);
