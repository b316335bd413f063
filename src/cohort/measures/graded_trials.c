/* Presents trials to the graded decoder, and to the ideal listener beside it. */
#include "cohort/input/mishearing.h"
#include "cohort/listeners/courses.h"
#include "cohort/listeners/ideal.h"
#include "cohort/measures/experiment.h"
#include "cohort/measures/identification.h"
#include "cohort/words/priors.h"

/* What words of one length score when they are heard right. Scores grow with length, so the
   evidence that a stimulus was a word counts from there. */
typedef struct {
  double model, ideal;
  int words;
} UsualScores;

/* For each length; NaN if no word has it. */
static UsualScores *usual_scores(const CohortNetwork *network, const double *chances) {
  const Vocabulary *vocabulary = network->vocabulary;
  UsualScores *by_length = g_new0(UsualScores, LONGEST_SEQUENCE + 1);
  for (int word = 0; word < vocabulary->word_count; word++) {
    UsualScores *sums = &by_length[word_length(vocabulary, word)];
    sums->model += network->clean_scores[word];
    sums->ideal += ideal_clean_score(vocabulary, chances, word);
    sums->words++;
  }
  for (UsualScores *usual = by_length; usual <= by_length + LONGEST_SEQUENCE; usual++) {
    usual->model = usual->words ? usual->model / usual->words : NAN;
    usual->ideal = usual->words ? usual->ideal / usual->words : NAN;
  }
  return by_length;
}

static void record_responses(const Experiment *experiment, const Courses *model,
                             const Courses *ideal, UsualScores usual, int trial) {
  Bundle *record = experiment->record;
  const double criterion =
      parameter_real(experiment->network->run->parameters, "response_criterion");
  const Response response = courses_response(model, trial, criterion);
  const Response best = courses_response(ideal, trial, criterion);
  record_trial(experiment, trial, response.word, response.time);
  bundle_add_float(record, "trial_entropy", (float)response.entropy);
  bundle_add_float(record, "trial_word_evidence", (float)(response.top_score - usual.model));
  record_response(experiment, trial, best.word, "trial_ideal_response", "trial_ideal_correct");
  bundle_add_float(record, "trial_ideal_rt", (float)best.time);
  bundle_add_float(record, "trial_ideal_entropy", (float)best.entropy);
  bundle_add_float(record, "trial_ideal_word_evidence", (float)(best.top_score - usual.ideal));
}

static void record_steps(const Experiment *experiment, const Courses *model, const Courses *ideal,
                         int trial) {
  Bundle *record = experiment->record;
  for (int position = 0; position < sequence_at(&experiment->heard, trial).count; position++)
    for (int role = 0; role < model->role_count; role++) {
      if (!record_step(experiment, trial, position, role,
                       courses_score(model, trial, position, role)))
        continue;
      bundle_add_double(record, "step_probability",
                        courses_probability(model, trial, position, role));
      bundle_add_double(record, "step_ideal_probability",
                        courses_probability(ideal, trial, position, role));
    }
}

Status present_to_graded(const Experiment *experiment) {
  CohortNetwork *network = experiment->network;
  const Vocabulary *vocabulary = network->vocabulary;
  const int roles = (int)experiment->role_count;
  g_autofree double *priors =
      priors_weighted(network->log_priors, vocabulary->word_count, network->run->parameters);
  g_autofree double *chances =
      mishearing_in_test(network->mishearing, experiment->confusions, vocabulary->phone_count);
  g_auto(Courses) model =
      courses_create(&experiment->heard, priors, experiment->named_words, roles);
  g_auto(Courses) ideal =
      courses_create(&experiment->heard, priors, experiment->named_words, roles);
  TRY(courses_follow_model(&model, network, test_noise(network->run, DRAW_TRIAL_NOISE)));
  TRY(courses_follow_ideal(&ideal, network, chances));
  TRY(network_find_clean_scores(network));
  g_autofree UsualScores *usual = usual_scores(network, chances);
  for (int trial = 0; experiment->record && trial < sequence_count(&experiment->heard); trial++) {
    record_responses(experiment, &model, &ideal,
                     usual[sequence_at(&experiment->heard, trial).count], trial);
    record_steps(experiment, &model, &ideal, trial);
  }
  return PERCEPT_OK;
}
