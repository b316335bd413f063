#include "analysis/fits/response_fit.h"

#include <math.h>

#include "base/random.h"
#include "base/text.h"
#include "stats/clustered.h"

enum { NO_LISTENER = -1 };

typedef struct {
  const char *name;
  bool with_baseline;
  int listener; /* the first of its two terms */
} Predictor;

/* The baseline comes first, since the others are measured against it. */
static const Predictor PREDICTORS[RESPONSE_PREDICTORS] = {
    {"baseline", true, NO_LISTENER},
    {"model", false, MODEL_SCORE},
    {"ideal", false, IDEAL_SCORE},
    {"baseline+model", true, MODEL_SCORE},
    {"baseline+ideal", true, IDEAL_SCORE},
    {"uniform", false, NO_LISTENER},
    {"shuffled", false, TERM_SHUFFLED_SCORE},
    {"baseline+shuffled", true, TERM_SHUFFLED_SCORE}};

/* The chosen rows as choices and answers. Items that are held out together are a cluster. */
typedef struct {
  const Responses *responses;
  const ResponseOptions *options;
  GArray *rows; /* of the table, one for each answer, by condition */
  Grouping clusters, participants, pairs;
  const ItemOptions **donors; /* for each cluster, the item whose scores it is dealt */
  const float **terms;        /* choices x term_count */
  Choice *choices;
  Answer *answers;
  double *counts;
} Sample;

static void sample_clear(Sample *self) {
  g_array_unref(self->rows);
  grouping_clear(&self->clusters);
  grouping_clear(&self->participants);
  grouping_clear(&self->pairs);
  g_free(self->donors);
  g_free(self->terms);
  g_free(self->choices);
  g_free(self->answers);
  g_free(self->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static int row_of(const Sample *self, int answer) { return g_array_index(self->rows, int, answer); }

static const ItemOptions *item_of(const Sample *self, int answer) {
  return self->options->matches[row_of(self, answer)].item;
}

static GArray *choose_rows(const Responses *responses, const ResponseOptions *options, int group,
                           bool wrong_only) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(int));
  const Members *by_group = &responses->by_group;
  for (int at = by_group->starts[group]; at < by_group->starts[group + 1]; at++) {
    const Match *match = &options->matches[by_group->rows[at]];
    if (match->fate == FITTED && (match->is_wrong || !wrong_only))
      g_array_append_val(rows, by_group->rows[at]);
  }
  return rows;
}

static void find_clusters(Sample *self) {
  const int count = (int)self->rows->len;
  g_autofree const char **names = g_new0(const char *, count + 1);
  for (int a = 0; a < count; a++) names[a] = item_of(self, a)->held_out_with;
  self->clusters = grouping_by_text(names, count);
}

static void find_participants(Sample *self) {
  g_auto(Grouping) all = grouping_whole(self->clusters.rows);
  g_auto(Grouping) of_table = grouping_whole(self->clusters.rows);
  of_table.count = self->responses->participants.count;
  for (int a = 0; a < of_table.rows; a++)
    of_table.of_row[a] = self->responses->participants.of_row[row_of(self, a)];
  /* Crossing leaves out those who have no answer here. */
  self->participants = grouping_cross(&all, &of_table);
  self->pairs = grouping_cross(&self->clusters, &self->participants);
}

/* The clusters stand in a random ring, and each gets the scores of the next one's first item. */
static void deal_scores(Sample *self) {
  const int count = self->clusters.count;
  g_autofree const ItemOptions **firsts = g_new0(const ItemOptions *, count);
  for (int a = 0; a < self->clusters.rows; a++) {
    const ItemOptions **first = &firsts[self->clusters.of_row[a]], *item = item_of(self, a);
    if (!*first || strcmp(item->label, (*first)->label) < 0) *first = item;
  }
  Random random = random_stream((RunKey){0}, 0, 0);
  g_autofree int *ring = random_permutation(&random, count);
  self->donors = g_new0(const ItemOptions *, count);
  for (int i = 0; i < count; i++) self->donors[ring[i]] = firsts[ring[(i + 1) % count]];
}

static Choice start_choice(const Sample *self, int answer, bool wrong_only, const float **terms) {
  const ItemOptions *item = item_of(self, answer);
  const int cluster = self->clusters.of_row[answer];
  memcpy(terms, item->terms, self->options->term_count * sizeof *terms);
  terms[TERM_SHUFFLED_SCORE] = self->donors[cluster]->terms[MODEL_SCORE];
  terms[TERM_SHUFFLED_RULED_OUT] = self->donors[cluster]->terms[MODEL_RULED_OUT];
  return (Choice){.terms = terms,
                  .barred = wrong_only ? item->right : item->barred,
                  .covariates = self->responses->covariates +
                                (size_t)row_of(self, answer) * self->responses->covariate_count,
                  .fold = cluster % LOGIT_FOLDS,
                  .first_answer = answer};
}

static ChoiceData list_choices(Sample *self, bool wrong_only) {
  const Responses *responses = self->responses;
  const int count = (int)self->rows->len, term_count = self->options->term_count;
  const int most = MIN(count, responses->conditions.count);
  self->terms = g_new0(const float *, (size_t)most *term_count);
  self->choices = g_new0(Choice, most);
  self->answers = g_new0(Answer, count);
  self->counts = g_new0(double, count);
  int choices = 0;
  for (int a = 0; a < count; a++) {
    const int row = row_of(self, a), *conditions = responses->conditions.of_row;
    if (!a || conditions[row] != conditions[row_of(self, a - 1)]) {
      self->choices[choices] =
          start_choice(self, a, wrong_only, self->terms + (size_t)choices * term_count);
      choices++;
    }
    self->choices[choices - 1].answer_count++;
    const GArray *options = self->options->matches[row].options;
    self->counts[a] = responses->counts[row];
    self->answers[a] =
        (Answer){&g_array_index(options, int, 0), (int)options->len, self->counts[a]};
  }
  return (ChoiceData){.width = self->options->width,
                      .term_count = term_count,
                      .covariate_count = responses->covariate_count,
                      .choice_count = choices,
                      .answer_count = count,
                      .choices = self->choices,
                      .answers = self->answers};
}

static LogitTerms terms_of(const Predictor *predictor, const double *variances, int term_count) {
  LogitTerms terms = {0};
  for (int term = 0; term < term_count; term++) {
    const bool of_baseline = term >= TERM_SPOKEN;
    const bool of_listener = predictor->listener != NO_LISTENER &&
                             (term == predictor->listener || term == predictor->listener + 1);
    if (!variances[term] || !(of_baseline ? predictor->with_baseline : of_listener)) continue;
    terms.terms[terms.count] = term;
    terms.scaled[terms.count] = of_baseline;
    terms.variances[terms.count++] = variances[term];
  }
  return terms;
}

/* `added` counts the weights beyond the baseline's, and is negative for a fit without those. */
static Interval gain_over(const Observations *observations, const LogitFit *baseline,
                          const LogitFit *fit, int added) {
  g_autofree double *held_out = g_new(double, observations->count);
  g_autofree double *fitted = g_new(double, observations->count);
  for (int a = 0; a < observations->count; a++) {
    held_out[a] = baseline->bits[a] - fit->bits[a];
    fitted[a] = baseline->fitted_bits[a] - fit->fitted_bits[a];
  }
  return added < 0 ? clustered_mean(observations, held_out)
                   : clustered_nested_gain(observations, held_out, fitted, added);
}

static Clustering clustering_of(const Grouping *grouping) {
  return (Clustering){grouping->count, grouping->of_row};
}

static void fit_predictors(const Sample *sample, const ChoiceData *data, ResponseFit *result) {
  const Observations observations = {.count = data->answer_count,
                                     .weights = sample->counts,
                                     .items = clustering_of(&sample->clusters),
                                     .participants = clustering_of(&sample->participants),
                                     .pairs = clustering_of(&sample->pairs)};
  double variances[MOST_TERMS] = {0};
  logit_variances(data, variances);
  for (int term = 0; term < MOST_TERMS; term++) result->has_term[term] = variances[term] > 0;
  const LogitTerms baseline_terms = terms_of(PREDICTORS, variances, data->term_count);
  g_auto(LogitFit) baseline = logit_fit(data, &baseline_terms);
  for (const Predictor *predictor = PREDICTORS; predictor < PREDICTORS + RESPONSE_PREDICTORS;
       predictor++) {
    if (predictor->listener == IDEAL_SCORE && !sample->options->has_ideal) continue;
    const LogitTerms terms = terms_of(predictor, variances, data->term_count);
    const int added = predictor->with_baseline ? terms.count - baseline_terms.count : -1;
    g_auto(LogitFit) own = added ? logit_fit(data, &terms) : (LogitFit){0};
    const LogitFit *fit = added ? &own : &baseline;
    result->fits[result->count++] = (PredictorFit){
        .predictor = predictor->name,
        .top_1 = interval_within(clustered_mean(&observations, fit->top_1), 1),
        .top_10 = interval_within(clustered_mean(&observations, fit->top_10), 1),
        .bits = interval_within(clustered_mean(&observations, fit->bits), INFINITY),
        .gain = predictor == PREDICTORS ? NO_INTERVAL
                                        : gain_over(&observations, &baseline, fit, added)};
  }
}

ResponseFit response_fit(const Responses *responses, const ResponseOptions *options, int group,
                         bool wrong_only) {
  g_auto(Sample) sample = {.responses = responses,
                           .options = options,
                           .rows = choose_rows(responses, options, group, wrong_only)};
  find_clusters(&sample);
  ResponseFit result = {.items = sample.clusters.count};
  for (int a = 0; a < sample.clusters.rows; a++)
    result.responses += responses->counts[row_of(&sample, a)];
  if (result.items < 2) return result;
  find_participants(&sample);
  deal_scores(&sample);
  const ChoiceData data = list_choices(&sample, wrong_only);
  fit_predictors(&sample, &data, &result);
  return result;
}
