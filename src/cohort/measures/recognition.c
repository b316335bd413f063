#include "cohort/measures/recognition.h"

#include "cohort/listeners/courses.h"
#include "cohort/measures/word_rows.h"
#include "cohort/words/priors.h"

Status recognition_test(CohortNetwork *network, Bundle *record) {
  const Run *run = network->run;
  const Vocabulary *vocabulary = network->vocabulary;
  g_autofree double *priors =
      priors_weighted(network->log_priors, vocabulary->word_count, run->parameters);
  g_auto(Sequences) unsorted = sequences_create(vocabulary->phones);
  for (int word = 0; word < vocabulary->word_count; word++) {
    for (int at = vocabulary->starts[word]; at < vocabulary->starts[word + 1]; at++)
      sequences_add_phone(&unsorted, vocabulary->sounds[at]);
    sequences_end(&unsorted);
  }
  g_autofree int *places = g_new(int, vocabulary->word_count);
  g_auto(Sequences) words = sequences_sorted(&unsorted, places);
  g_auto(Courses) courses = courses_create(&words, priors, NULL, 0);
  TRY(courses_follow_model(&courses, network, test_noise(run, DRAW_TRIAL_NOISE)));
  if (comm_rank(run->comm) > 0) return PERCEPT_OK;
  const double criterion = parameter_real(run->parameters, "response_criterion");
  g_autoptr(GPtrArray) homophones = vocabulary_homophones(vocabulary);
  for (int word = 0; word < vocabulary->word_count; word++) {
    const Response response = courses_response(&courses, places[word], criterion);
    word_row_begin(network, word, homophones->pdata[word], record);
    bundle_add_float(record, "recognition_point",
                     response.word == word ? (float)response.time : NAN);
  }
  return PERCEPT_OK;
}
