/* PETSc's neighbours against their definition. */
#include "check.h"
#include "cohort/prefixes/neighbours.h"
#include "cohort/run/stages.h"
#include "with_mpi.h"

enum { WORDS = 150, PHONES = 3, LONGEST = 9, ENDING = 5 };

/* As letters, without the one at `deleted` if that is not negative. */
static GString *spell(const PrefixTree *tree, int prefix, int deleted) {
  GString *text = g_string_new(NULL);
  for (; prefix != AT_REST; prefix = tree->steps[prefix].parent)
    g_string_prepend_c(text, (char)('a' + tree->steps[prefix].sound.phone));
  return deleted < 0 ? text : g_string_erase(text, deleted, 1);
}

static bool are_near(const PrefixTree *tree, int one, int other) {
  for (int i = -1; i <= tree->depths[one]; i++)
    for (int j = -1; j <= tree->depths[other]; j++) {
      g_autoptr(GString) a = spell(tree, one, i);
      g_autoptr(GString) b = spell(tree, other, j);
      if (g_string_equal(a, b)) return true;
      if (i < 0 && j < 0 && MIN(a->len, b->len) > ENDING &&
          g_str_has_suffix(a->str, b->str + b->len - ENDING))
        return true;
    }
  return false;
}

TEST(neighbours_are_within_a_deletion_or_end_alike) {
  int starts[WORDS + 1] = {0}, sounds[WORDS * LONGEST];
  Random random = seeded(0);
  for (int word = 0; word < WORDS; word++) {
    starts[word + 1] = starts[word] + 1 + random_below(&random, LONGEST);
    for (int at = starts[word]; at < starts[word + 1]; at++)
      sounds[at] = random_below(&random, PHONES);
  }
  const Vocabulary vocabulary = {.word_count = WORDS, .starts = starts, .sounds = sounds};
  g_autoptr(Topology) topology = topology_create(MPI_COMM_WORLD);
  g_autoptr(PrefixTree) tree = NULL;
  g_autoptr(Targets) targets = NULL;
  g_autoptr(Neighbours) neighbours = NULL;
  assert_ok(prefix_tree_share(topology, &vocabulary, &tree));
  assert_ok(targets_create(topology, &vocabulary, tree, &targets));
  assert_ok(neighbours_create(topology, tree, targets, &neighbours));

  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
  for (int i = 0; i < targets->own.count; i += 11) {
    const int word = targets->own.first + i;
    assert_ok(neighbours_of_word(neighbours, word, found));
    g_autofree bool *listed = g_new0(bool, prefix_count(tree));
    for (guint n = 0; n < found->len; n++) listed[g_array_index(found, int, n)] = true;
    for (int prefix = 0; prefix < prefix_count(tree); prefix++) {
      bool near = false;
      for (int at = starts[word]; at < starts[word + 1] && !near; at++)
        near = are_near(tree, tree->of_sound[at], prefix);
      assert_int_equal(listed[prefix], near);
    }
  }
}

int main(void) {
  start_mpi();
  assert_ok(stages_start_petsc(MPI_COMM_WORLD));
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(neighbours_are_within_a_deletion_or_end_alike)};
  const int failed = cmocka_run_group_tests(tests, NULL, NULL);
  petsc_finish();
  finish_mpi();
  return failed;
}
