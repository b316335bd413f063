/* The paper's test of word boundaries. */
#include "cohort/input/confusions.h"
#include "cohort/measures/verdicts.h"
#include "cohort/network/screen.h"

/* Each distinct pair of a word and a following phone is presented once, and counted as often as it
   occurs. A boundary counts as found only where the lexicon allows it, and after a word that was
   active; otherwise silence and noise would score. */
typedef struct {
  const Hearing *hearing;
  Steps *steps;
  GArray *eligible; /* for each probe, the occurrences that can count */
  int total, detectable;
  States *states;
  Transition *transitions;
} Probes;

static void probes_clear(Probes *probes) {
  g_array_unref(probes->steps);
  g_array_unref(probes->eligible);
  states_destroy(probes->states);
  g_free(probes->transitions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probes, probes_clear)

/* The corpus, or else all the words in a ring, in seeded order. */
static GArray *word_stream(const CohortNetwork *network) {
  const Vocabulary *vocabulary = network->vocabulary;
  if (vocabulary->tokens->len) return g_array_ref(vocabulary->tokens);
  Random random = random_stream(network->run->test_key, DRAW_NEXT_WORDS, 0);
  g_autofree int *order = random_permutation(&random, vocabulary->word_count);
  GArray *ring = g_array_new(FALSE, FALSE, sizeof(int));
  g_array_append_vals(ring, order, vocabulary->word_count);
  return g_array_append_vals(ring, order, 1);
}

static void list_probes(Probes *probes, const Verdicts *verdicts, const double *confusions) {
  const CohortNetwork *network = probes->hearing->network;
  const Vocabulary *vocabulary = network->vocabulary;
  g_autoptr(GArray) stream = word_stream(network);
  g_autoptr(GHashTable) probe_of_pair = g_hash_table_new(NULL, NULL);
  Random random = random_stream(network->run->test_key, DRAW_SUBSTITUTIONS, 1);
  for (guint t = 0; t + 1 < stream->len; t++) {
    const int word = g_array_index(stream, int, t);
    const int next = g_array_index(stream, int, t + 1);
    if (word == UTTERANCE_END || next == UTTERANCE_END) continue;
    const int row = hearing_row(probes->hearing, word, word_length(vocabulary, word) - 1);
    const int spoken = vocabulary->sounds[vocabulary->starts[next]];
    const int heard = confusions_hear(confusions, vocabulary->phone_count, spoken, &random);
    void *pair = GSIZE_TO_POINTER((size_t)word * MOST_PHONES + heard);
    void *probe = NULL;
    if (!g_hash_table_lookup_extended(probe_of_pair, pair, NULL, &probe)) {
      probe = GINT_TO_POINTER(steps_add(probes->steps, row, (Sound){.phone = heard}));
      g_hash_table_insert(probe_of_pair, pair, probe);
      g_array_set_size(probes->eligible, steps_count(probes->steps));
    }
    const bool detectable = prefix_child(network->tree, probes->hearing->prefixes[row], spoken) < 0;
    const bool was_active = verdicts->own_active[vocabulary->starts[word + 1] - 1];
    g_array_index(probes->eligible, int, GPOINTER_TO_INT(probe)) += detectable && was_active;
    probes->total++;
    probes->detectable += detectable;
  }
}

static void note_active(Pair pair, void *context) {
  const Probes *probes = context;
  transition_note(&probes->transitions[pair.row], probes->hearing->network->layer, pair.word,
                  probes->hearing->states, steps_at(probes->steps, pair.row)->parent);
}

Status boundaries_test(CohortNetwork *network, const Verdicts *verdicts, InputNoise noise,
                       const double *confusions, Bundle *record, int *unsettled) {
  const Hearing *hearing = verdicts->hearing;
  g_auto(Probes) probes = {.hearing = hearing,
                           .steps = steps_create(),
                           .eligible = g_array_new(FALSE, TRUE, sizeof(int))};
  list_probes(&probes, verdicts, confusions);
  const int count = steps_count(probes.steps);
  probes.transitions = g_new0(Transition, count + 1);
  noise.first_index = hearing->count;
  TRY(states_create(network->topology, network->field, count, &probes.states));
  TRY(states_settle(probes.states, (const Step *)probes.steps->data, count, hearing->states, 0,
                    noise, &network->stages));
  const Search search = {probes.states, {0, count}, note_active, &probes};
  TRY(stages_agree(&network->stages, layer_search(network->layer, search, &network->stages)));
  transitions_join(network->run->comm, probes.transitions, count);
  double literal = 0, detected = 0;
  for (int probe = 0; probe < count; probe++) {
    const int occurrences = g_array_index(probes.eligible, int, probe);
    literal += probes.transitions[probe].any_new * occurrences;
    detected += ends_word(probes.transitions[probe]) * occurrences;
  }
  const double total = count ? (double)probes.total : NAN;
  bundle_add_double(record, "boundary_detection", detected / total);
  bundle_add_double(record, "boundary_detection_literal", literal / total);
  bundle_add_double(record, "boundary_ceiling", probes.detectable / total);
  bundle_add_int(record, "boundary_count", probes.total);
  *unsettled = probes.states->unsettled;
  return PERCEPT_OK;
}
