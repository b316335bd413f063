/* The paper's test: every word from rest, and after each, the first phone of a next word. */
#include <math.h>

#include "cohort/confusions.h"
#include "cohort/draws.h"
#include "cohort/screen.h"
#include "cohort/verdicts.h"

/* Each distinct pair of a word and a following phone is presented once, and counted as often as it
   occurs. */
typedef struct {
  const Hearing *hearing;
  Steps *steps;
  GArray *occurrences;
  double total, detectable;
  States *states;
  int *any_active, *any_new;
} Probes;

static void probes_clear(Probes *probes) {
  steps_destroy(probes->steps);
  g_array_unref(probes->occurrences);
  states_destroy(probes->states);
  g_free(probes->any_active);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probes, probes_clear)

/* The corpus, or else all the words in a ring, in seeded order. */
static GArray *word_stream(const Simulation *simulation) {
  const Vocabulary *vocabulary = simulation->vocabulary;
  if (vocabulary->tokens->len) return g_array_ref(vocabulary->tokens);
  Random random = random_stream(simulation->run->key, DRAW_NEXT_WORDS, 0);
  g_autofree int *order = random_permutation(&random, vocabulary->word_count);
  GArray *ring = g_array_new(FALSE, FALSE, sizeof(int));
  return g_array_append_vals(g_array_append_vals(ring, order, vocabulary->word_count), order, 1);
}

static void list_probes(Probes *probes, const double *confusions) {
  const Simulation *simulation = probes->hearing->simulation;
  const Vocabulary *vocabulary = simulation->vocabulary;
  g_autoptr(GArray) stream = word_stream(simulation);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Random random = random_stream(simulation->run->key, DRAW_SUBSTITUTIONS, 1);
  for (guint t = 0; t + 1 < stream->len; t++) {
    const int word = g_array_index(stream, int, t), next = g_array_index(stream, int, t + 1);
    if (word == UTTERANCE_END || next == UTTERANCE_END) continue;
    const int row = hearing_row(probes->hearing, word, word_length(vocabulary, word) - 1);
    const int spoken = vocabulary->sounds[vocabulary->starts[next]];
    const int heard = confusions_hear(confusions, vocabulary->phone_count, spoken, &random);
    void *pair = GSIZE_TO_POINTER((size_t)word * MOST_PHONES + heard);
    int probe = GPOINTER_TO_INT(g_hash_table_lookup(seen, pair)) - 1;
    if (probe < 0) {
      probe = steps_add(probes->steps, row, (Sound){.phone = heard});
      g_hash_table_insert(seen, pair, GINT_TO_POINTER(probe + 1));
      g_array_set_size(probes->occurrences, probe + 1);
    }
    g_array_index(probes->occurrences, int, probe)++;
    probes->total++;
    probes->detectable +=
        prefix_child(simulation->tree, probes->hearing->prefixes[row], spoken) < 0;
  }
}

static void note_active(int probe, int word, void *context) {
  const Probes *probes = context;
  const float *before = states_row(probes->hearing->states, steps_at(probes->steps, probe)->parent);
  probes->any_active[probe] = 1;
  if (!probes->any_new[probe])
    probes->any_new[probe] = !word_is_active(probes->hearing->simulation->layer, word, before);
}

static Status test_boundaries(Simulation *simulation, const Hearing *hearing, InputNoise noise,
                              const double *confusions, Bundle *record) {
  g_auto(Probes) probes = {hearing, steps_create(),
                           .occurrences = g_array_new(FALSE, TRUE, sizeof(int))};
  list_probes(&probes, confusions);
  const int count = steps_count(probes.steps);
  probes.any_active = g_new0(int, 2 * count + 1), probes.any_new = probes.any_active + count;
  noise.first_index = hearing->count;
  TRY(states_create(simulation->topology, simulation->field, count, &probes.states));
  TRY(states_settle(probes.states, (const Step *)probes.steps->data, count, hearing->states, 0,
                    noise, &simulation->stages));
  TRY(stages_agree(&simulation->stages,
                   layer_active(simulation->layer, NULL, probes.states, (Range){0, count},
                                note_active, &probes, &simulation->stages)));
  comm_reduce(simulation->run->comm, probes.any_active, 2 * (size_t)count, MPI_INT, MPI_MAX);
  double literal = 0, detected = 0;
  for (int probe = 0; probe < count; probe++) {
    const int occurrences = g_array_index(probes.occurrences, int, probe);
    literal += probes.any_new[probe] * occurrences;
    detected += (probes.any_new[probe] || !probes.any_active[probe]) * occurrences;
  }
  const double total = count ? probes.total : NAN;
  bundle_add_double(record, "boundary_detection", detected / total);
  bundle_add_double(record, "boundary_detection_literal", literal / total);
  bundle_add_double(record, "boundary_ceiling", probes.detectable / total);
  bundle_add_int(record, "boundary_count", (int)probes.total);
  bundle_add_int(record, "unsettled_states",
                 simulation->states->unsettled + probes.states->unsettled +
                     (hearing->own_states ? hearing->own_states->unsettled : 0));
  return PERCEPT_OK;
}

Status simulation_test(Simulation *simulation, Bundle *record) {
  const Run *run = simulation->run;
  const InputNoise noise = simulation_noise(simulation, "test_noise", DRAW_TEST_NOISE);
  const double *confusions = confusions_get(run->parameters, run->assets);
  g_autoptr(Hearing) hearing = NULL;
  g_autoptr(Verdicts) verdicts = NULL;
  TRY(hearing_create(simulation, noise, confusions, &hearing));
  TRY(verdicts_create(simulation, hearing, &verdicts));
  TRY(test_boundaries(simulation, hearing, noise, confusions, record));
  if (comm_rank(run->comm) == 0)
    verdicts_record(verdicts, parameter_is(run->parameters, "word_results", "yes"), record);
  return PERCEPT_OK;
}
