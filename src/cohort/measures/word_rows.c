#include "cohort/measures/measures.h"

/* From 1. A word that begins others (cat, cattle) is unique only once it has ended. */
static int uniqueness_point(const CohortNetwork *network, int word) {
  const int *prefixes = network->tree->of_sound + network->vocabulary->starts[word];
  int position = 0;
  while (position < word_length(network->vocabulary, word) &&
         network->targets->cohort_sizes[prefixes[position]] > 1)
    position++;
  return position + 1;
}

void word_rows_record(const CohortNetwork *network, Bundle *record) {
  const Vocabulary *vocabulary = network->vocabulary;
  g_autoptr(GPtrArray) homophones = vocabulary_homophones(vocabulary);
  for (int word = 0; word < vocabulary->word_count; word++) {
    bundle_add_text(record, "word", vocabulary->words[word]);
    bundle_add_text(record, "pronunciation", vocabulary->pronunciations[word]);
    bundle_add_text(record, "homophones", homophones->pdata[word] ? homophones->pdata[word] : "");
    bundle_add_int(record, "lexicon_index", vocabulary->lexicon_indexes[word]);
    bundle_add_int(record, "word_length", word_length(vocabulary, word));
    bundle_add_float(record, "word_frequency", (float)vocabulary->frequencies[word]);
    bundle_add_int(record, "uniqueness_point", uniqueness_point(network, word));
  }
}
