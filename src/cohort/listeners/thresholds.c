/* Sets each word's threshold: where the study says or, for `margin`, where training suggests. */
#include <math.h>

#include "cohort/decoder.h"
#include "cohort/learning/exact/exact.h"
#include "cohort/listeners/hearing.h"
#include "cohort/network/regime.h"
#include "cohort/network/screen.h"

/* On the decoder's scale, where the margins are at +1 and -1. */
static const float BELOW_FLOOR = 0.02F, LOWEST_TRIED = -0.6F, TRIAL_STEP = 0.05F;
enum { TRIALS = 29, VALIDATION_HEARINGS = 2 };

/* Clean states recur exactly, so a threshold just under a word's own scores loses nothing, and best
   keeps it silent on sequences that are no word. */
static float clean_threshold(const Thresholds *thresholds) {
  const float between = (thresholds->floor + thresholds->ceiling) / 2;
  return MAX(thresholds->floor - BELOW_FLOOR,
             thresholds->floor > thresholds->ceiling ? between : thresholds->zero);
}

/* Clean training may leave rivals above the decoder's own 0. Zero then rises to clear them. */
static float zero_above_rivals(const Thresholds *thresholds) {
  return thresholds->floor > thresholds->rival ? MAX(thresholds->zero, thresholds->rival)
                                               : thresholds->zero;
}

/* Training's ceiling leaves out the twins of a word's own states, so it proves nothing of them. */
static void forget_ceilings_of_twins(const CohortNetwork *network) {
  const Range own = network->layer->words;
  const int *starts = network->vocabulary->starts;
  for (int word = own.first; word < own.first + own.count; word++)
    for (int at = starts[word]; at < starts[word + 1]; at++)
      if (network->twins->has_twin[network->tree->of_sound[at]])
        word_thresholds(network->layer, word)->ceiling = INFINITY;
}

void thresholds_from_margins(CohortNetwork *network) {
  const OutputLayer *layer = network->layer;
  const bool clean = training_copies(network->run->parameters) == 1;
  for (int i = 0; i < layer->words.count; i++) {
    layer->clean_thresholds[i] = clean_threshold(&layer->thresholds[i]);
    if (clean) layer->thresholds[i].zero = zero_above_rivals(&layer->thresholds[i]);
  }
  forget_ceilings_of_twins(network);
}

void thresholds_from_zero(CohortNetwork *network) {
  const OutputLayer *layer = network->layer;
  for (int i = 0; i < layer->words.count; i++)
    layer->clean_thresholds[i] = layer->thresholds[i].zero;
}

static double trial_threshold(int trial) { return LOWEST_TRIED + (double)TRIAL_STEP * trial; }

/* The first trial whose threshold is not under a score, or TRIALS. */
static int first_silencing(double score) {
  return (int)CLAMP(ceil((score - LOWEST_TRIED) / TRIAL_STEP), 0, TRIALS);
}

/* For each row, the trials from `first` to before `end` give its cohort exactly. */
typedef struct {
  const Hearing *hearing;
  int *first, *end, *members;
} Gaps;

/* A pair is scored in full only if its bounds could narrow a gap that is still open. */
static void narrow_gap(Bounded pair, void *context) {
  const Gaps *gaps = context;
  const OutputLayer *layer = gaps->hearing->network->layer;
  int *first = &gaps->first[pair.row], *end = &gaps->end[pair.row];
  if (*first >= *end) return;
  const double zero = word_thresholds(layer, pair.word)->zero;
  const bool member = hearing_wants(gaps->hearing, pair.row, pair.word);
  gaps->members[pair.row] += member;
  if (member && pair.least - zero > trial_threshold(*end - 1)) return;
  if (!member && pair.most - zero <= trial_threshold(*first)) return;
  const float *state = states_row(gaps->hearing->states, pair.row);
  const int trial = first_silencing(word_score(layer, pair.word, state) - zero);
  if (member)
    *end = MIN(*end, trial);
  else
    *first = MAX(*first, trial);
}

/* Adds up the rows that each trial threshold gets right, on noise that nothing else uses. */
static Status validate(CohortNetwork *network, double deviation, int index, int right[TRIALS]) {
  MPI_Comm comm = network->run->comm;
  const InputNoise noise = {.deviation = deviation,
                            .key = network->run->key,
                            .purpose = DRAW_VALIDATION_NOISE,
                            .first_index = (uint64_t)index << 32};
  g_autoptr(Hearing) hearing = NULL;
  TRY(hearing_create(network, noise, NULL, &hearing));
  const int rows = hearing->count;
  g_autofree int *first = g_new0(int, rows);
  g_autofree int *end = g_new(int, rows);
  g_autofree int *members = g_new0(int, rows);
  for (int row = 0; row < rows; row++) end[row] = TRIALS;
  Gaps gaps = {.hearing = hearing, .first = first, .end = end, .members = members};
  TRY(stages_agree(&network->stages,
                   layer_nearly_active(network->layer, hearing->states, (Range){0, rows},
                                       narrow_gap, &gaps, &network->stages)));
  comm_reduce(comm, first, rows, MPI_INT, MPI_MAX);
  comm_reduce(comm, end, rows, MPI_INT, MPI_MIN);
  comm_reduce(comm, members, rows, MPI_INT, MPI_SUM);
  for (int row = 0; row < rows; row++) {
    if (members[row] != network->cohort_sizes[hearing->prefixes[row]]) continue;
    for (int trial = first[row]; trial < end[row]; trial++) right[trial]++;
  }
  return PERCEPT_OK;
}

static Status set_by_validation(CohortNetwork *network, double deviation) {
  TRY(network_list_prefixes(network));
  int right[TRIALS] = {0}, first = 0, last = 0;
  output_layer_set_threshold(network->layer, LOWEST_TRIED);
  for (int index = 0; index < VALIDATION_HEARINGS; index++)
    TRY(validate(network, deviation, index, right));
  for (int t = 0; t < TRIALS; t++) {
    if (right[t] > right[first]) first = t;
    if (right[t] == right[first]) last = t;
  }
  output_layer_set_threshold(network->layer, LOWEST_TRIED + TRIAL_STEP * (float)(first + last) / 2);
  return PERCEPT_OK;
}

Criterion criterion_of(const Parameters *parameters) {
  const double threshold = parameter_real(parameters, "threshold");
  if (parameter_is(parameters, "decoder", "softmax")) return (Criterion){.given = 0};
  if (!isnan(threshold)) return (Criterion){.given = threshold};
  if (!parameter_is(parameters, "decoder", "margin")) return (Criterion){.given = 0};
  const double train_noise = parameter_real(parameters, "train_noise");
  return (Criterion){.given = NAN,
                     .noise =
                         train_noise > 0 ? train_noise : parameter_real(parameters, "test_noise")};
}

bool criterion_is_clean(Criterion criterion) {
  return isnan(criterion.given) && criterion.noise == 0;
}

static bool same_criterion(Criterion one, Criterion other) {
  return isnan(one.given) ? isnan(other.given) && one.noise == other.noise
                          : one.given == other.given;
}

Status network_set_thresholds(CohortNetwork *network) {
  const OutputLayer *layer = network->layer;
  const Criterion wanted = criterion_of(network->run->parameters);
  if (network->has_thresholds && same_criterion(wanted, network->criterion)) return PERCEPT_OK;
  network->has_thresholds = false;
  if (criterion_is_clean(wanted))
    for (int i = 0; i < layer->words.count; i++)
      layer->thresholds[i].threshold = layer->clean_thresholds[i];
  else if (isnan(wanted.given))
    TRY(set_by_validation(network, wanted.noise));
  else
    output_layer_set_threshold(layer, (float)wanted.given);
  network->criterion = wanted;
  network->has_thresholds = true;
  return PERCEPT_OK;
}
