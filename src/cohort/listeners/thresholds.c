/* Sets each word's threshold: where the study says or, for `margin`, where training suggests. */

#include "cohort/listeners/hearing.h"
#include "cohort/network/screen.h"

/* On the decoder's scale, where the margins are at +1 and -1. */
static const float LOWEST_TRIED = -0.6F, TRIED_STEP = 0.05F;
enum { TRIED = 29, VALIDATION_HEARINGS = 2 };

static double tried_threshold(int tried) { return LOWEST_TRIED + (double)TRIED_STEP * tried; }

/* The first tried threshold that is not under a score, or TRIED. */
static int first_silencing(double score) {
  return (int)CLAMP(ceil((score - LOWEST_TRIED) / TRIED_STEP), 0, TRIED);
}

/* For each row, the tried thresholds from `first` to before `end` give its cohort exactly. */
typedef struct {
  const Hearing *hearing;
  int *first, *end, *members;
} Gaps;

/* A pair is scored in full only if its bounds could narrow a gap that is still open. */
static void narrow_gap(Pair pair, void *context) {
  const Gaps *gaps = context;
  const OutputLayer *layer = gaps->hearing->network->layer;
  int *first = &gaps->first[pair.row], *end = &gaps->end[pair.row];
  if (*first >= *end) return;
  const double zero = word_thresholds(layer, pair.word)->zero;
  const bool member = hearing_wants(gaps->hearing, pair.row, pair.word);
  gaps->members[pair.row] += member;
  if (member && pair.least - zero > tried_threshold(*end - 1)) return;
  if (!member && pair.most - zero <= tried_threshold(*first)) return;
  const float *state = states_row(gaps->hearing->states, pair.row);
  const int tried = first_silencing(word_score(layer, pair.word, state) - zero);
  if (member)
    *end = MIN(*end, tried);
  else
    *first = MAX(*first, tried);
}

/* Adds up the rows that each tried threshold gets right, on noise that nothing else uses. */
static Status validate(CohortNetwork *network, double deviation, int index, int right[TRIED]) {
  MPI_Comm comm = network->run->comm;
  const InputNoise noise = {.deviation = deviation,
                            .key = network->run->key,
                            .purpose = DRAW_VALIDATION_NOISE,
                            .first_index = (uint64_t)index << 32};
  g_auto(Hearing) hearing = {0};
  TRY(hearing_begin(&hearing, network, noise, NULL));
  const int rows = hearing.count;
  g_autofree int *first = g_new0(int, rows);
  g_autofree int *end = g_new(int, rows);
  g_autofree int *members = g_new0(int, rows);
  for (int row = 0; row < rows; row++) end[row] = TRIED;
  Gaps gaps = {.hearing = &hearing, .first = first, .end = end, .members = members};
  const Search search = {hearing.states, {0, rows}, narrow_gap, &gaps, .unconfirmed = true};
  TRY(stages_agree(&network->stages, layer_search(network->layer, search, &network->stages)));
  comm_reduce(comm, first, rows, MPI_INT, MPI_MAX);
  comm_reduce(comm, end, rows, MPI_INT, MPI_MIN);
  comm_reduce(comm, members, rows, MPI_INT, MPI_SUM);
  for (int row = 0; row < rows; row++) {
    if (members[row] != hearing_cohort_size(&hearing, row)) continue;
    for (int tried = first[row]; tried < end[row]; tried++) right[tried]++;
  }
  return PERCEPT_OK;
}

static Status set_by_validation(CohortNetwork *network, double deviation) {
  TRY(network_list_prefixes(network));
  int right[TRIED] = {0}, first = 0, last = 0;
  output_layer_set_threshold(network->layer, LOWEST_TRIED);
  for (int index = 0; index < VALIDATION_HEARINGS; index++)
    TRY(validate(network, deviation, index, right));
  for (int t = 0; t < TRIED; t++) {
    if (right[t] > right[first]) first = t;
    if (right[t] == right[first]) last = t;
  }
  output_layer_set_threshold(network->layer, LOWEST_TRIED + TRIED_STEP * (float)(first + last) / 2);
  return PERCEPT_OK;
}

static bool same_criterion(Criterion one, Criterion other) {
  return isnan(one.given) ? isnan(other.given) && one.noise == other.noise
                          : one.given == other.given;
}

Status network_set_thresholds(CohortNetwork *network) {
  const OutputLayer *layer = network->layer;
  const Criterion wanted = network->options.test.criterion;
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
