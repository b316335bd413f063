/* The words of one run. A word is a distinct phone sequence; homophones share it. */
#pragma once

#include "base/random.h"
#include "base/text_index.h"
#include "lexicon/source.h"
#include "linalg/shared_rows.h"

/* The study keys that decide a run's words, besides its seed. */
#define EXTRA_WORD_KEYS "extra_words trials trial_roles"
#define VOCABULARY_KEYS LEXICON_KEYS " lexicon_size " EXTRA_WORD_KEYS

typedef struct {
  int word_count, phone_count;
  const char **phones; /* ends with NULL */
  const char **words, **pronunciations;
  int *starts, *sounds; /* word w is sounds[starts[w]] to sounds[starts[w + 1] - 1] */
  double *frequencies;  /* of the best-known spelling; NaN where unknown */
  double *counts;       /* for the priors, as in priors.h; NaN where unknown */
  int *lexicon_indexes; /* each word's place in the whole lexicon as it was read */
  /* Every spelling of these words, in the lexicon's order. */
  int entry_count;
  const char **spellings;
  int *entry_words;
  GArray *tokens; /* the corpus, with UTTERANCE_END also in place of words that were not taken */
  int stretches_left_out; /* of the corpus: unbroken runs of such words */
  TextIndex *word_of;     /* built on first use */
  SharedRows *held;       /* the arrays of numbers, if a node shares them */
} Vocabulary;

/* Reads and ranks the study's lexicon, and checks its size. */
Status vocabulary_prepare(const Parameters *parameters, Assets *assets);
/* The phones of the whole lexicon; g_free the list alone. */
const char **vocabulary_phones(const Parameters *parameters, const Assets *assets);
/* The first `lexicon_size` words in rank order, with ties in seeded order, and then the extra
   words. Its texts belong to the assets. */
Vocabulary *vocabulary_of_run(const Parameters *parameters, const Assets *assets, RunKey key);
/* Collective. The same, built and held once by each node. */
Status vocabulary_share(Topology *topology, const Parameters *parameters, const Assets *assets,
                        RunKey key, Vocabulary **vocabulary);
/* The same with the extra words and the spellings of a loaded vocabulary, whose trials may since
 * have changed. */
Vocabulary *vocabulary_like(const Vocabulary *saved, const Parameters *parameters,
                            const Assets *assets, RunKey key);
Vocabulary *vocabulary_whole(const Parameters *parameters, const Assets *assets);
/* A "spelling<tab>phones" line for each entry of the whole lexicon. */
GString *vocabulary_dictionary(const Parameters *parameters, const Assets *assets);
/* Adds the numbers of its phones to `sounds`, or returns a copy of the first that has none. */
char *pronunciation_spell_out(const char *pronunciation, const TextIndex *phones, GArray *sounds);
/* Fills in `starts` and `sounds` from the pronunciations. */
Status vocabulary_spell_out(Vocabulary *vocabulary);
void vocabulary_destroy(Vocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vocabulary, vocabulary_destroy)

static inline int word_length(const Vocabulary *vocabulary, int word) {
  return vocabulary->starts[word + 1] - vocabulary->starts[word];
}
static inline const int *word_phones(const Vocabulary *vocabulary, int word) {
  return vocabulary->sounds + vocabulary->starts[word];
}
int vocabulary_longest(const Vocabulary *vocabulary);
bool word_begins_with(const Vocabulary *vocabulary, int word, int start);
/* Whether they have the same phones and pronunciations, in the same order. */
bool vocabulary_sounds_alike(const Vocabulary *one, const Vocabulary *other);
/* For each word, its other spellings joined by "|", or NULL. */
GPtrArray *vocabulary_homophones(const Vocabulary *vocabulary);
TextIndex *vocabulary_by_pronunciation(const Vocabulary *vocabulary);
/* A WordFinder: the first listed pronunciation of a folded spelling, or -1. */
int vocabulary_find(const char *spelling, const void *vocabulary);
/* A LabelFinder over a NULL-ended list of phones, which allows another case or spelling. */
Status phone_find(const char *label, const void *phones, int *index);
