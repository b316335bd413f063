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

/* A trial without a time counts as its length plus one. */
static void time_or_length(const Bundle *record, const char *output, int trials, double *values) {
  const float *times = bundle_get(record, output, NULL);
  const int *lengths = bundle_get(record, "trial_length", NULL);
  for (int t = 0; t < trials; t++) values[t] = isnan(times[t]) ? lengths[t] + 1.0 : times[t];
}

static void own_time(const Bundle *record, int trials, double *values) {
  time_or_length(record, "trial_rt", trials, values);
}

/* Its entropy tells whether the ideal listener heard the trial at all. */
static void blank_unheard(const Bundle *record, int trials, double *values) {
  const float *entropies = bundle_get(record, "trial_ideal_entropy", NULL);
  for (int t = 0; t < trials; t++)
    if (isnan(entropies[t])) values[t] = NAN;
}

static void ideal_time(const Bundle *record, int trials, double *values) {
  time_or_length(record, "trial_ideal_rt", trials, values);
  blank_unheard(record, trials, values);
}

/* For sound it counts as the trial's end. */
static void time_or_end(const Bundle *record, const char *output, int trials, double *values) {
  const float *times = bundle_get(record, output, NULL);
  const float *ends = bundle_get(record, "trial_end_ms", NULL);
  for (int t = 0; t < trials; t++) values[t] = isnan(times[t]) ? ends[t] : times[t];
}

static void own_ms(const Bundle *record, int trials, double *values) {
  time_or_end(record, "trial_rt_ms", trials, values);
}

static void ideal_ms(const Bundle *record, int trials, double *values) {
  time_or_end(record, "trial_ideal_rt_ms", trials, values);
  blank_unheard(record, trials, values);
}

/* Of the word that a recording is of, and not of what the ear made of it; 0 without a word. */
static void spoken_length(const Bundle *record, int trials, double *values) {
  g_autofree const char **spoken = bundle_texts(record, "trial_spoken", NULL);
  for (int t = 0; t < trials; t++) {
    g_auto(GStrv) phones = g_strsplit(spoken[t], " ", -1);
    values[t] = g_strv_length(phones);
  }
}

static void is_word(const Bundle *record, int trials, double *values) {
  const float *correct = bundle_get(record, "trial_correct", NULL);
  for (int t = 0; t < trials; t++) values[t] = !isnan(correct[t]);
}

static const Derived DERIVED_OF_TRIALS[] = {
    {"rt", {"trial_rt", "trial_length"}, own_time},
    {"ideal_rt", {"trial_ideal_rt", "trial_ideal_entropy", "trial_length"}, ideal_time},
    {"rt_ms", {"trial_rt_ms", "trial_end_ms"}, own_ms},
    {"ideal_rt_ms", {"trial_ideal_rt_ms", "trial_ideal_entropy", "trial_end_ms"}, ideal_ms},
    {"word_phones", {"trial_end_ms", "trial_spoken"}, spoken_length},
    {"is_word", {"trial_correct"}, is_word},
    {0}};

static const Items TRIAL_ITEMS = {
    .axis = TRIAL_AXIS,
    .measure = "rt",
    .noun = "item",
    .derived = DERIVED_OF_TRIALS,
    .log_frequency = "log_prior",
    .length = "phone_count",
    .is_word = "is_word",
    .trained_on = "trial_trained_on",
    .for_sound = {{"rt", "rt_ms"}, {"ideal_rt", "ideal_rt_ms"}, {"phone_count", "word_phones"}},
    .label = "trial_item",
    .may_repeat = true,
    .predictors = {"rt", "entropy", "word_evidence", "entropy_without_prior", "summed_surprisal"},
    .ideal_predictors = {"ideal_rt", "ideal_entropy", "ideal_word_evidence",
                         "ideal_entropy_without_prior", "ideal_summed_surprisal"}};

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
    .of_trials = &TRIAL_ITEMS,
    .responses = {.scores = "score_final",
                  .ideal_scores = "score_ideal",
                  .scores_key = "store_scores",
                  .word = "scored_word",
                  .homophones = "scored_homophones",
                  .pronunciation = "scored_pronunciation",
                  .log_frequency = "scored_log_prior",
                  .heard = "trial_heard",
                  .spoken = "trial_spoken",
                  .role_word = "step_candidate",
                  .spoken_role = "target"},
    .trials = {.item = "trial_item",
               .step_trial = "step_trial",
               .position = "step_position",
               .role = "step_role",
               .score = "step_score",
               .probability = "step_probability",
               .ideal_probability = "step_ideal_probability",
               .in_cohort = "step_in_cohort",
               .step_ms = "step_time"}};
