#include "cohort/words/prefix_tree.h"

int prefix_child(const PrefixTree *tree, int prefix, int phone) {
  int child = tree->first_child[prefix];
  while (child >= 0 && steps_at(tree->steps, child)->sound.phone != phone)
    child = tree->next_sibling[child];
  return child;
}

PrefixTree *prefix_tree_create(const Vocabulary *vocabulary) {
  const int sounds = vocabulary->starts[vocabulary->word_count];
  PrefixTree *tree = g_new(PrefixTree, 1);
  *tree = (PrefixTree){.steps = steps_create(),
                       .of_sound = g_new0(int, sounds),
                       .depths = g_new(int, sounds),
                       .first_child = g_new(int, sounds + 1) + 1,
                       .next_sibling = g_new(int, sounds)};
  tree->first_child[AT_REST] = -1;
  for (int depth = 0, longer = 1; longer; depth++) {
    longer = 0;
    for (int word = 0; word < vocabulary->word_count; word++) {
      if (word_length(vocabulary, word) <= depth) continue;
      const int at = vocabulary->starts[word] + depth, phone = vocabulary->sounds[at];
      const int parent = depth ? tree->of_sound[at - 1] : AT_REST;
      int prefix = prefix_child(tree, parent, phone);
      if (prefix < 0) {
        prefix = steps_add(tree->steps, parent, (Sound){.phone = phone});
        tree->depths[prefix] = depth;
        tree->first_child[prefix] = -1;
        tree->next_sibling[prefix] = tree->first_child[parent];
        tree->first_child[parent] = prefix;
      }
      tree->of_sound[at] = prefix;
      longer++;
    }
  }
  return tree;
}

void prefix_tree_destroy(PrefixTree *tree) {
  if (!tree) return;
  steps_destroy(tree->steps);
  g_free(tree->of_sound);
  g_free(tree->depths);
  g_free(tree->first_child - 1);
  g_free(tree->next_sibling);
  g_free(tree);
}
