/* What the analyses know of the cohort model. */
#include "model/items.h"

#include <math.h>

#include "cohort/cohort.h"

static void mean_log_cohort_size(const Bundle *record, int words, double *values) {
  const int *lengths = bundle_get(record, "word_length", NULL);
  const int *sizes = bundle_get(record, "cohort_size", NULL);
  const size_t positions = bundle_count(record, "cohort_size", sizeof(int));
  size_t at = 0;
  for (int word = 0; word < words; word++) {
    double sum = 0;
    for (int i = 0; i < lengths[word]; i++, at++) sum += at < positions ? log(sizes[at]) : NAN;
    values[word] = sum / lengths[word];
  }
}

static void failed(const Bundle *record, int words, double *values) {
  const int *first_errors = bundle_get(record, "first_error", NULL);
  for (int word = 0; word < words; word++) values[word] = first_errors[word] > 0;
}

static const Derived DERIVED[] = {
    {"mean_log_cohort_size", {"word_length", "cohort_size"}, mean_log_cohort_size},
    {"failed", {"first_error"}, failed},
    {0}};

const Items COHORT_ITEMS = {
    .axis = "word_row",
    .measure = "recognition_point",
    .noun = "word",
    .table_columns = "pronunciation | word",
    .derived = DERIVED,
    .control = "uniqueness_point",
    .frequency = "word_frequency",
    .length = "word_length",
    .label = "pronunciation",
    .code = "lexicon_index",
    .spelling = "word",
    .other_spellings = "homophones",
    .predictors = {"uniqueness_point", "recognition_point", "mean_log_cohort_size"},
    .trials = {
        .item = "trial_item",
        .length = "trial_length",
        .log_frequency = "trial_log_prior",
        .correct = "trial_correct",
        .measures = {"trial_rt", "trial_entropy", "trial_word_evidence"},
        .ideal_measures = {"trial_ideal_rt", "trial_ideal_entropy", "trial_ideal_word_evidence"},
        .step_trial = "step_trial",
        .position = "step_position",
        .role = "step_role",
        .score = "step_score",
        .probability = "step_probability",
        .ideal_probability = "step_ideal_probability",
        .in_cohort = "step_in_cohort"}};
