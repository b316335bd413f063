/* One run of the cohort model: settle every prefix, train the output layer, test it. */
#include "cohort/cohort.h"

#include "base/memory.h"
#include "cohort/confusions.h"
#include "cohort/cost.h"
#include "cohort/draws.h"
#include "cohort/model_file.h"
#include "cohort/regime.h"
#include "cohort/speech.h"
#include "lexicon/keys.h"
#include "linalg/petsc.h"

static Status prepare(const Parameters *parameters, Assets *assets) {
  TRY(vocabulary_prepare(parameters, assets));
  TRY(confusions_prepare(parameters, assets));
  TRY(speech_prepare(parameters, assets));
  return cost_prepare(parameters, assets);
}

static void label_axes(const Parameters *parameters G_GNUC_UNUSED, Bundle *labels) {
  for (const char *const *name = STAGE_NAMES; *name; name++)
    bundle_add_text(labels, "stage", *name);
}

static Status start(MPI_Comm comm G_GNUC_UNUSED) { return petsc_start(STAGE_NAMES); }

static void simulation_clear(Simulation *self) {
  petsc_enter_stage(-1);
  output_layer_destroy(self->layer);
  states_destroy(self->states);
  field_destroy(self->field);
  targets_destroy(self->targets);
  prefix_tree_destroy(self->tree);
  vocabulary_destroy(self->vocabulary);
  topology_destroy(self->topology);
  g_free(self->cohort_sizes);
  g_free(self->twins);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulation, simulation_clear)

static Status set_up(Simulation *self) {
  const Run *run = self->run;
  self->topology = topology_create(run->comm);
  const Vocabulary *vocabulary = self->vocabulary = vocabulary_select(
      run->parameters, run->assets, parameter_real(run->parameters, "lexicon_size"), run->key);
  self->tree = prefix_tree_create(vocabulary);
  self->field = field_create(run->parameters, vocabulary->phone_count);
  field_draw_patterns(self->field, vocabulary->phones,
                      parameter_real(run->parameters, "pattern_deviation"), run->key);
  self->copies = training_copies(run->parameters);
  self->cohort_sizes = g_new(int, prefix_count(self->tree));
  TRY(stages_agree(&self->stages,
                   targets_create(run->comm, vocabulary->word_count, prefix_count(self->tree),
                                  vocabulary->starts, self->tree->of_sound, &self->targets)));
  return stages_agree(&self->stages, targets_cohort_sizes(self->targets, self->cohort_sizes));
}

static void count_collisions(Simulation *self) {
  const int prefixes = prefix_count(self->tree);
  self->twins = states_find_twins(self->states, prefixes, self->run->comm);
  g_autofree bool *counted = g_new0(bool, prefixes);
  for (int p = 0; p < prefixes; p++) {
    if (self->twins[p] == p) continue;
    self->collisions += 1 + !counted[self->twins[p]];
    counted[self->twins[p]] = true;
  }
  if (!self->collisions) g_clear_pointer(&self->twins, g_free);
}

static Status settle_prefixes(Simulation *self) {
  const int prefixes = prefix_count(self->tree);
  TRY(states_create(self->topology, self->field, prefixes * self->copies, &self->states));
  for (int copy = 0; copy < self->copies; copy++)
    TRY(states_settle(
        self->states, steps_at(self->tree->steps, 0), prefixes, self->states, copy * prefixes,
        copy ? simulation_noise(self, "train_noise", DRAW_TRAIN_NOISE) : (InputNoise){0},
        &self->stages));
  count_collisions(self);
  return PERCEPT_OK;
}

static Status run_simulation(const Run *run, Bundle *record) {
  double expected[STAGE_COUNT];
  cost_of_stages(run->parameters, run->assets, expected);
  g_auto(Simulation) self = {.run = run, .stages = stages_start(run, expected)};
  TRY(set_up(&self));
  stages_enter(&self.stages, STAGE_SETTLE);
  TRY(settle_prefixes(&self));
  TRY(simulation_train(&self));
  stages_enter(&self.stages, STAGE_TEST);
  TRY(simulation_set_thresholds(&self));
  TRY(simulation_test(&self, record));
  if (run->key.run == 0) simulation_record_example(&self, record);
  stages_enter(&self.stages, STAGE_SPEECH);
  TRY(simulation_hear_speech(&self, record));

  stages_record(&self.stages, record);
  bundle_add_int(record, "word_count", self.vocabulary->word_count);
  bundle_add_int(record, "prefix_count", prefix_count(self.tree));
  bundle_add_int(record, "state_collisions", self.collisions);
  bundle_add_int(record, "restored_words", self.restored_words);
  bundle_add_double(record, "shared_memory", self.topology->peak_shared_bytes / MEGABYTE);
  bundle_add_double(record, "node_traffic", self.topology->bytes_from_other_nodes / MEGABYTE);
  if (run->host->save_model) model_save(&self);
  return PERCEPT_OK;
}

const Model COHORT_MODEL = {
    .name = "cohort",
    .help = "Spoken words in a neural field (Valenti, Oosterveld & Scheutz)",
    .keys = {LEXICON_KEY_TABLE, COHORT_KEYS},
    .items = &COHORT_ITEMS,
    .outputs = COHORT_OUTPUTS,
    .example = "runs: 2\nvary:\n  lexicon_size: [500, 2000]\n  field_size: [16, 32]\n",
    .prepare = prepare,
    .label_axes = label_axes,
    .estimate = cost_estimate,
    .length_key = "lexicon_size",
    .short_length = cost_short_lexicon,
    .start = start,
    .run = run_simulation};
