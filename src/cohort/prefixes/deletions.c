#include "cohort/prefixes/deletions.h"

/* The field slowly forgets, so long prefixes that end alike are rivals however they began. */
static const int ENDINGS[] = {5, 7, 10};

/* Remnants are numbered by their hashes. Two that shared one would only add a few neighbours. */
static int number_of(GHashTable *numbers, uint64_t hash) {
  void *key = GSIZE_TO_POINTER(hash), *known = NULL;
  if (g_hash_table_lookup_extended(numbers, key, NULL, &known)) return GPOINTER_TO_INT(known);
  const int number = (int)g_hash_table_size(numbers);
  g_hash_table_insert(numbers, key, GINT_TO_POINTER(number));
  return number;
}

static uint64_t hash_without(const int *phones, int length, int deleted) {
  uint64_t hash = 0;
  for (int i = 0; i < length; i++)
    if (i != deleted) hash = (hash + phones[i] + 1) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

/* Every remnant of each prefix, once, in no order. */
static Lists list_remnants(const PrefixTree *tree, int *remnant_count) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  size_t room = 0;
  for (int p = 0; p < prefix_count(tree); p++) room += tree->depths[p] + 2 + G_N_ELEMENTS(ENDINGS);
  Lists lists = {.count = prefix_count(tree),
                 .starts = g_new0(PetscInt, prefix_count(tree) + 1),
                 .items = g_new0(PetscInt, narrow(room))};
  for (int p = 0, end = 0; p < prefix_count(tree); p++) {
    int phones[LONGEST_WORD], length = 0; /* backwards */
    for (int q = p; q != AT_REST; q = tree->steps[q].parent)
      phones[length++] = tree->steps[q].sound.phone;
    for (int deleted = -1; deleted < length; deleted++)
      if (deleted < 1 || phones[deleted] != phones[deleted - 1])
        lists.items[end++] = number_of(numbers, hash_without(phones, length, deleted));
    for (size_t e = 0; e < G_N_ELEMENTS(ENDINGS) && length > ENDINGS[e]; e++)
      lists.items[end++] = number_of(numbers, ~hash_without(phones, ENDINGS[e], -1));
    lists.starts[p + 1] = end;
  }
  *remnant_count = (int)g_hash_table_size(numbers);
  return lists;
}

/* For each of `count` items, the lists that hold it. */
static Lists transpose(const Lists *lists, int count) {
  const int entries = lists->starts[lists->count];
  Lists turned = {.count = count,
                  .starts = g_new0(PetscInt, count + 2),
                  .items = g_new0(PetscInt, entries + 1)};
  PetscInt *ends = turned.starts + 1;
  for (int at = 0; at < entries; at++) ends[lists->items[at] + 1]++;
  for (int item = 0; item < count; item++) ends[item + 1] += ends[item];
  for (int list = 0; list < lists->count; list++)
    for (int at = lists->starts[list]; at < lists->starts[list + 1]; at++)
      turned.items[ends[lists->items[at]]++] = list;
  return turned;
}

static void drop_uninformative(Lists *prefixes) {
  int kept = 0;
  for (int remnant = 0, first = 0; remnant < prefixes->count; remnant++) {
    const int length = prefixes->starts[remnant + 1] - first, to = prefixes->starts[kept];
    if (length > 1 && length <= MOST_PREFIXES_OF_REMNANT) {
      memmove(prefixes->items + to, prefixes->items + first, length * sizeof(PetscInt));
      prefixes->starts[++kept] = to + length;
    }
    first += length;
  }
  prefixes->count = kept;
}

Deletions deletions_find(const PrefixTree *tree) {
  int remnants = 0;
  Lists all = list_remnants(tree, &remnants);
  Lists prefixes = transpose(&all, remnants);
  g_free(all.starts);
  g_free(all.items);
  drop_uninformative(&prefixes);
  return (Deletions){.remnants_of_prefix = transpose(&prefixes, prefix_count(tree)),
                     .prefixes_of_remnant = prefixes};
}
