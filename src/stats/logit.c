#include "stats/logit.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

#include "base/memory.h"
#include "stats/vector/logit.h"

static const double PRIOR_PRECISION = 0.01;
/* Newton's method stops once it expects to gain less than this, in nats. */
static const double SETTLED = 1e-4;
/* The share of a value that sums in single precision cannot resolve. */
static const double ROUNDING = 1e-6;
enum { MOST_STEPS = 200, MOST_SHORTENINGS = 24, NO_FOLD = -1 };
/* A large fit starts from a fit to about so many of its choices. */
enum { SAMPLED_CHOICES = 128 };

/* One of the b. `term` is a place in the LogitTerms. */
typedef struct {
  int term, covariate; /* -1 for none */
} Weight;

typedef struct {
  const ChoiceData *data;
  const LogitTerms *terms;
  const struct LogitKernels *kernels;
  int count;
  Weight *weights;
  /* Of the choice in hand. */
  const float *rows[MOST_TERMS];
  float *utilities, *odds;
  double odds_sum, log_sum; /* the latter of exp(utility) */
  double *scales;           /* z for each b */
} Fitter;

static Fitter fitter_start(const ChoiceData *data, const LogitTerms *terms) {
  const int most = terms->count * (data->covariate_count + 1) + 1;
  Fitter self = {.data = data,
                 .terms = terms,
                 .kernels = logit_kernels_in(kernel_set),
                 .weights = g_new0(Weight, most),
                 .utilities = aligned_new(float, data->width),
                 .odds = aligned_new(float, data->width),
                 .scales = g_new0(double, most)};
  for (int k = 0; k < terms->count; k++)
    for (int c = -1; c < (terms->scaled[k] ? data->covariate_count : 0); c++)
      self.weights[self.count++] = (Weight){k, c};
  return self;
}

static void fitter_clear(Fitter *self) {
  g_free(self->weights);
  g_free(self->utilities);
  g_free(self->odds);
  g_free(self->scales);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fitter, fitter_clear)

static void take_choice(Fitter *self, const Choice *choice, const double *b) {
  const int width = self->data->width, count = self->terms->count;
  double sums[MOST_TERMS] = {0};
  float weights[MOST_TERMS];
  for (int i = 0; i < self->count; i++) {
    const Weight weight = self->weights[i];
    self->scales[i] = weight.covariate < 0 ? 1 : choice->covariates[weight.covariate];
    sums[weight.term] += b[i] * self->scales[i];
  }
  for (int k = 0; k < count; k++) {
    self->rows[k] = choice->terms[self->terms->terms[k]];
    weights[k] = (float)sums[k];
  }
  const float largest =
      self->kernels->utilities(self->rows, weights, count, choice->barred, width, self->utilities);
  self->odds_sum = self->kernels->odds(self->utilities, largest, width, self->odds);
  self->log_sum = largest + log(self->odds_sum);
}

static double mean_of(const Fitter *self, const float *row) {
  return self->kernels->first_moment(self->odds, row, self->data->width) / self->odds_sum;
}

static double covariance_of(const Fitter *self, const float *one, double one_mean,
                            const float *other, double other_mean) {
  return self->kernels->second_moment(self->odds, one, (float)one_mean, other, (float)other_mean,
                                      self->data->width) /
         self->odds_sum;
}

static float best_utility(const Fitter *self, const Answer *answer) {
  float best = -INFINITY;
  for (int i = 0; i < answer->option_count; i++)
    best = fmaxf(best, self->utilities[answer->options[i]]);
  return best;
}

static double log_probability(const Fitter *self, const Answer *answer) {
  const double best = best_utility(self, answer);
  double odds = 0;
  for (int i = 0; i < answer->option_count; i++)
    odds += exp(self->utilities[answer->options[i]] - best);
  return best + log(odds) - self->log_sum;
}

static double answers_to(const ChoiceData *data, const Choice *choice) {
  double count = 0;
  for (int a = 0; a < choice->answer_count; a++)
    count += data->answers[choice->first_answer + a].count;
  return count;
}

void logit_variances(const ChoiceData *data, double variances[MOST_TERMS]) {
  const LogitTerms none = {0};
  g_auto(Fitter) self = fitter_start(data, &none);
  double sums[MOST_TERMS] = {0}, sizes[MOST_TERMS] = {0}, answers = 0;
  for (const Choice *choice = data->choices; choice < data->choices + data->choice_count;
       choice++) {
    const double count = answers_to(data, choice);
    take_choice(&self, choice, (double[]){0});
    answers += count;
    for (int k = 0; k < data->term_count; k++) {
      const double mean = mean_of(&self, choice->terms[k]);
      const double variance = covariance_of(&self, choice->terms[k], mean, choice->terms[k], mean);
      sums[k] += count * variance;
      sizes[k] += count * mean * mean;
    }
  }
  for (int k = 0; k < data->term_count; k++)
    variances[k] = sqrt(sums[k]) > 10 * ROUNDING * sqrt(sizes[k]) ? sums[k] / answers : 0;
}

/* The log of likelihood x prior at some weights, its gradient, and the information. */
typedef struct {
  double value;
  double *gradient, *information;
} Slope;

static void slope_clear(Slope *slope) {
  g_free(slope->gradient);
  g_free(slope->information);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Slope, slope_clear)

/* Adds to `surplus` how far each term's value in the answer exceeds its mean. */
static double add_answer(const Fitter *self, const Answer *answer, const double *means,
                         double *surplus) {
  const double log_chance = log_probability(self, answer);
  for (int i = 0; i < answer->option_count; i++) {
    const int option = answer->options[i];
    const double share = exp(self->utilities[option] - self->log_sum - log_chance);
    for (int k = 0; k < self->terms->count; k++)
      surplus[k] += answer->count * share * (self->rows[k][option] - means[k]);
  }
  return answer->count * log_chance;
}

static void add_choice(const Fitter *self, const Choice *choice, Slope *slope) {
  double means[MOST_TERMS] = {0}, surplus[MOST_TERMS] = {0}, covariances[MOST_TERMS][MOST_TERMS];
  for (int k = 0; k < self->terms->count; k++) {
    means[k] = mean_of(self, self->rows[k]);
    for (int l = 0; l <= k; l++)
      covariances[k][l] = covariances[l][k] =
          covariance_of(self, self->rows[k], means[k], self->rows[l], means[l]);
  }
  for (int a = 0; a < choice->answer_count; a++)
    slope->value +=
        add_answer(self, &self->data->answers[choice->first_answer + a], means, surplus);
  const double count = answers_to(self->data, choice);
  for (int i = 0; i < self->count; i++) {
    const int k = self->weights[i].term;
    slope->gradient[i] += self->scales[i] * surplus[k];
    for (int j = 0; j < self->count; j++)
      slope->information[i * self->count + j] +=
          count * self->scales[i] * self->scales[j] * covariances[k][self->weights[j].term];
  }
}

/* The choices to which weights are fitted. */
typedef struct {
  int left_out_fold, stride;
} Part;

static Slope slope_at(Fitter *self, Part part, const double *b) {
  Slope slope = {.gradient = g_new0(double, self->count),
                 .information = g_new0(double, (size_t)self->count * self->count)};
  for (int c = 0; c < self->data->choice_count; c += part.stride) {
    const Choice *choice = &self->data->choices[c];
    if (choice->fold == part.left_out_fold) continue;
    take_choice(self, choice, b);
    add_choice(self, choice, &slope);
  }
  for (int i = 0; i < self->count; i++) {
    const double precision = PRIOR_PRECISION * self->terms->variances[self->weights[i].term];
    slope.value -= precision * b[i] * b[i] / 2;
    slope.gradient[i] -= precision * b[i];
    slope.information[i * self->count + i] += precision;
  }
  return slope;
}

/* Returns the gain that the step promises, and spoils the information. Rounding can leave that
   short of positive where terms repeat each other, which the modified factor bears. */
static double newton_step(Slope *slope, int count, double *step) {
  gsl_matrix_view information = gsl_matrix_view_array(slope->information, count, count);
  gsl_vector_view gradient = gsl_vector_view_array(slope->gradient, count);
  gsl_vector_view solution = gsl_vector_view_array(step, count);
  gsl_permutation *pivots = gsl_permutation_alloc(count);
  gsl_linalg_mcholesky_decomp(&information.matrix, pivots, NULL);
  gsl_linalg_mcholesky_solve(&information.matrix, pivots, &gradient.vector, &solution.vector);
  gsl_permutation_free(pivots);
  double gain = 0;
  for (int i = 0; i < count; i++) gain += step[i] * slope->gradient[i] / 2;
  return gain;
}

/* Shortens the step until it loses nothing, and takes it. */
static bool advance(Fitter *self, Part part, const double *step, double *b, Slope *slope) {
  g_autofree double *tried = g_new(double, self->count);
  for (int shortenings = 0; shortenings < MOST_SHORTENINGS; shortenings++) {
    for (int i = 0; i < self->count; i++) tried[i] = b[i] + ldexp(step[i], -2 * shortenings);
    Slope there = slope_at(self, part, tried);
    const bool is_better = there.value >= slope->value - ROUNDING * fabs(slope->value);
    slope_clear(is_better ? slope : &there);
    if (!is_better) continue;
    *slope = there;
    memcpy(b, tried, self->count * sizeof *b);
    return true;
  }
  return false;
}

/* Starts from `b`, and leaves the best weights there. */
static void maximise(Fitter *self, Part part, double *b) {
  if (!self->count) return;
  g_autofree double *step = g_new0(double, self->count);
  g_auto(Slope) slope = slope_at(self, part, b);
  for (int steps = 0; steps < MOST_STEPS; steps++) {
    if (newton_step(&slope, self->count, step) < SETTLED) {
      for (int i = 0; i < self->count; i++) b[i] += step[i];
      return;
    }
    if (!advance(self, part, step, b, &slope)) return;
  }
}

static void judge_fold(Fitter *self, int fold, const double *b, LogitFit *fit) {
  const ChoiceData *data = self->data;
  for (const Choice *choice = data->choices; choice < data->choices + data->choice_count;
       choice++) {
    if (fold != NO_FOLD && choice->fold != fold) continue;
    take_choice(self, choice, b);
    for (int a = choice->first_answer; a < choice->first_answer + choice->answer_count; a++) {
      double *bits = fold == NO_FOLD ? fit->fitted_bits : fit->bits;
      bits[a] = -log_probability(self, &data->answers[a]) / G_LN2;
      if (fold == NO_FOLD) continue;
      int above = 0, tied = 0;
      self->kernels->rank(self->utilities, best_utility(self, &data->answers[a]), data->width,
                          &above, &tied);
      fit->top_1[a] = CLAMP((1.0 - above) / tied, 0, 1);
      fit->top_10[a] = CLAMP((10.0 - above) / tied, 0, 1);
    }
  }
}

LogitFit logit_fit(const ChoiceData *data, const LogitTerms *terms) {
  LogitFit fit = {.bits = g_new0(double, data->answer_count),
                  .top_1 = g_new0(double, data->answer_count),
                  .top_10 = g_new0(double, data->answer_count),
                  .fitted_bits = g_new0(double, data->answer_count)};
  g_auto(Fitter) self = fitter_start(data, terms);
  g_autofree double *of_all = g_new0(double, self.count + 1);
  const int stride = data->choice_count / SAMPLED_CHOICES;
  if (stride > 1) maximise(&self, (Part){NO_FOLD, stride}, of_all);
  maximise(&self, (Part){NO_FOLD, 1}, of_all);
  judge_fold(&self, NO_FOLD, of_all, &fit);
  for (int fold = 0; fold < LOGIT_FOLDS; fold++) {
    g_autofree double *of_others = g_memdup2(of_all, (self.count + 1) * sizeof *of_all);
    maximise(&self, (Part){fold, 1}, of_others);
    judge_fold(&self, fold, of_others, &fit);
  }
  return fit;
}

void logit_fit_clear(LogitFit *fit) {
  g_free(fit->bits);
  g_free(fit->top_1);
  g_free(fit->top_10);
  g_free(fit->fitted_bits);
}
