#include "cohort/prefixes/prefix_tree.h"

int prefix_child(const PrefixTree *tree, int prefix, int phone) {
  int child = prefix == AT_REST ? tree->first_root : tree->first_child[prefix];
  while (child >= 0 && tree->steps[child].sound.phone != phone) child = tree->next_sibling[child];
  return child;
}

static int add_child(PrefixTree *tree, int parent, int phone, int depth) {
  int *first = parent == AT_REST ? &tree->first_root : &tree->first_child[parent];
  const int prefix = tree->count++;
  tree->steps[prefix] = (Step){.parent = parent, .sound.phone = phone};
  tree->depths[prefix] = depth;
  tree->first_child[prefix] = -1;
  tree->next_sibling[prefix] = *first;
  *first = prefix;
  return prefix;
}

PrefixTree *prefix_tree_create(const Vocabulary *vocabulary) {
  const int sounds = vocabulary->starts[vocabulary->word_count];
  PrefixTree *tree = g_new(PrefixTree, 1);
  *tree = (PrefixTree){.steps = g_new0(Step, sounds),
                       .of_sound = g_new0(int, sounds),
                       .depths = g_new(int, sounds),
                       .first_child = g_new0(int, sounds),
                       .next_sibling = g_new0(int, sounds),
                       .first_root = -1};
  for (int depth = 0, longer = 1; longer; depth++) {
    longer = 0;
    for (int word = 0; word < vocabulary->word_count; word++) {
      if (word_length(vocabulary, word) <= depth) continue;
      const int at = vocabulary->starts[word] + depth, phone = vocabulary->sounds[at];
      const int parent = depth ? tree->of_sound[at - 1] : AT_REST;
      const int known = prefix_child(tree, parent, phone);
      tree->of_sound[at] = known >= 0 ? known : add_child(tree, parent, phone, depth);
      longer++;
    }
  }
  return tree;
}

Status prefix_tree_share(Topology *topology, const Vocabulary *vocabulary, PrefixTree **shared) {
  PrefixTree *tree =
      topology_leads(topology) ? prefix_tree_create(vocabulary) : g_new0(PrefixTree, 1);
  *shared = tree;
  MPI_Bcast(&tree->count, 1, MPI_INT, 0, topology->node);
  MPI_Bcast(&tree->first_root, 1, MPI_INT, 0, topology->node);
  const size_t for_prefixes = tree->count * sizeof(int);
  const NodeArray arrays[] = {
      {&tree->steps, tree->count * sizeof(Step)},
      {&tree->of_sound, vocabulary->starts[vocabulary->word_count] * sizeof(int)},
      {&tree->depths, for_prefixes},
      {&tree->first_child, for_prefixes},
      {&tree->next_sibling, for_prefixes}};
  return shared_arrays_create(topology, arrays, G_N_ELEMENTS(arrays), &tree->held);
}

void prefix_tree_destroy(PrefixTree *tree) {
  if (!tree) return;
  void *arrays[] = {tree->steps, tree->of_sound, tree->depths, tree->first_child,
                    tree->next_sibling};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays) && !tree->held; i++) g_free(arrays[i]);
  shared_rows_destroy(tree->held);
  g_free(tree);
}
