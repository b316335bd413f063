#include "cohort/network/network.h"

#include "cohort/words/priors.h"

CohortNetwork *cohort_network_create(const Run *run, CohortOptions options,
                                     const double *expected) {
  CohortNetwork *self = g_new0(CohortNetwork, 1);
  self->run = run;
  self->options = options;
  self->stages = stages_start(run, expected);
  self->training_stages = self->stages;
  self->topology = topology_create(run->comm);
  return self;
}

void cohort_network_destroy(void *network) {
  CohortNetwork *self = network;
  if (!self) return;
  stages_pause(&self->stages);
  output_layer_destroy(self->layer);
  twins_destroy(self->twins);
  states_destroy(self->states);
  field_destroy(self->field);
  g_free(self->wiring);
  ear_destroy(self->ear);
  targets_destroy(self->targets);
  prefix_tree_destroy(self->tree);
  vocabulary_destroy(self->vocabulary);
  bundle_destroy(self->texts);
  dictionary_destroy(self->dictionary);
  text_index_destroy(self->word_of);
  topology_destroy(self->topology);
  g_free(self->log_priors);
  channel_destroy(self->channel);
  g_free(self->clean_scores);
  g_free(self);
}

void network_resume(CohortNetwork *self, const Run *run, CohortOptions options) {
  self->run = run;
  self->options = options;
  self->stages = self->training_stages;
  self->stages.run = run;
  field_lesion(self->field, options.test.lesion, random_stream(run->steady_key, DRAW_LESION, 0));
  stages_resume(&self->stages, STAGE_TEST);
}

Status network_list_prefixes(CohortNetwork *self) {
  if (self->tree) return PERCEPT_OK;
  const Vocabulary *vocabulary = self->vocabulary;
  TRY(stages_agree(&self->stages, stages_start_petsc(self->run->comm)));
  TRY(prefix_tree_share(self->topology, vocabulary, &self->tree));
  return targets_create(self->topology, vocabulary, self->tree, &self->targets);
}

Status network_settle_prefixes(CohortNetwork *self, int copies) {
  if (self->states) return PERCEPT_OK;
  TRY(network_list_prefixes(self));
  stages_enter(&self->stages, STAGE_SETTLE);
  const int prefixes = prefix_count(self->tree);
  const InputNoise clean = {0};
  const InputNoise noisy = {self->options.learning.noise, self->run->key, DRAW_TRAIN_NOISE};
  TRY(states_create(self->topology, self->field, prefixes * copies, &self->states));
  for (int copy = 0; copy < copies; copy++)
    TRY(states_settle(self->states, self->tree->steps, prefixes, self->states, copy * prefixes,
                      copy ? noisy : clean, &self->stages));
  /* A loaded network already has the count for its noisy copies too. */
  self->unsettled_in_training = MAX(self->unsettled_in_training, self->states->unsettled);
  return twins_create(self->states, prefixes, &self->twins);
}

Status network_rejoin_lexicon(CohortNetwork *self) {
  if (!self->texts) return PERCEPT_OK;
  const Run *run = self->run;
  g_autoptr(Vocabulary) prepared =
      vocabulary_like(self->vocabulary, run->parameters, run->assets, run->key);
  REQUIRE(vocabulary_sounds_alike(prepared, self->vocabulary),
          "the lexicon %s no longer gives the words that this model learnt",
          parameter_text(run->parameters, "lexicon"));
  vocabulary_destroy(self->vocabulary);
  self->vocabulary = g_steal_pointer(&prepared);
  if (!self->log_priors) self->log_priors = priors_from_frequencies(self->vocabulary);
  g_clear_pointer(&self->texts, bundle_destroy);
  return PERCEPT_OK;
}

int network_find_pronunciation(CohortNetwork *self, const char *pronunciation) {
  if (!self->word_of) self->word_of = vocabulary_by_pronunciation(self->vocabulary);
  return text_index_find(self->word_of, pronunciation);
}

double *network_priors(const CohortNetwork *self) {
  return priors_weighted(self->log_priors, self->vocabulary->word_count,
                         self->options.test.frequency_weight);
}
