/* Sets each word's threshold: where the study says or, for `margin`, where training suggests. */
#include <math.h>

#include "cohort/draws.h"
#include "cohort/hearing.h"
#include "cohort/regime.h"
#include "cohort/screen.h"

/* On the decoder's scale, where the margins are at +1 and -1. */
static const float BELOW_FLOOR = 0.02F, LOWEST_TRIED = -0.6F, TRIAL_STEP = 0.05F;
enum { TRIALS = 29, VALIDATION_HEARINGS = 2 };

/* Clean states recur exactly, so a threshold just under a word's own scores loses nothing, and best
   keeps it silent on sequences that are no word. */
static void set_under_floors(const OutputLayer *layer) {
  for (Levels *levels = layer->levels; levels < layer->levels + layer->words.count; levels++) {
    const float under = levels->floor - BELOW_FLOOR,
                between = (levels->floor + levels->ceiling) / 2;
    levels->threshold = levels->floor > levels->ceiling ? MAX(under, between) : levels->zero;
  }
}

/* For each row, the thresholds that give its cohort exactly lie between these two scores. */
typedef struct {
  const Hearing *hearing;
  float *highest_stray, *lowest_member;
  int *members;
} Gaps;

static void note_score(int row, int word, void *context) {
  const Gaps *gaps = context;
  const OutputLayer *layer = gaps->hearing->simulation->layer;
  const float score = (float)word_score(layer, word, states_row(gaps->hearing->states, row)) -
                      word_levels(layer, word)->zero;
  if (hearing_wants(gaps->hearing, row, word))
    gaps->members[row]++, gaps->lowest_member[row] = MIN(gaps->lowest_member[row], score);
  else
    gaps->highest_stray[row] = MAX(gaps->highest_stray[row], score);
}

/* Adds up the rows that each trial threshold gets right, on noise that nothing else uses. */
static Status validate(Simulation *simulation, int index, int right[TRIALS]) {
  MPI_Comm comm = simulation->run->comm;
  InputNoise noise = simulation_noise(
      simulation, simulation->copies > 1 ? "train_noise" : "test_noise", DRAW_VALIDATION_NOISE);
  noise.first_index = (uint64_t)index << 32;
  g_autoptr(Hearing) hearing = NULL;
  TRY(hearing_create(simulation, noise, NULL, &hearing));
  const int rows = hearing->count;
  g_autofree float *strays = g_new(float, rows);
  g_autofree float *lowest = g_new(float, rows);
  g_autofree int *members = g_new0(int, rows);
  for (int row = 0; row < rows; row++) strays[row] = -INFINITY, lowest[row] = INFINITY;
  TRY(stages_agree(&simulation->stages,
                   layer_active(simulation->layer, NULL, hearing->states, (Range){0, rows},
                                note_score, &(Gaps){hearing, strays, lowest, members},
                                &simulation->stages)));
  comm_reduce(comm, strays, rows, MPI_FLOAT, MPI_MAX);
  comm_reduce(comm, lowest, rows, MPI_FLOAT, MPI_MIN);
  comm_reduce(comm, members, rows, MPI_INT, MPI_SUM);
  for (int row = 0; row < rows; row++)
    for (int t = 0; t < TRIALS && members[row] == simulation->cohort_sizes[hearing->prefixes[row]];
         t++) {
      const float threshold = LOWEST_TRIED + TRIAL_STEP * (float)t;
      right[t] += strays[row] <= threshold && threshold < lowest[row];
    }
  return PERCEPT_OK;
}

static Status set_by_validation(Simulation *simulation) {
  int right[TRIALS] = {0}, first = 0, last = 0;
  output_layer_set_threshold(simulation->layer, LOWEST_TRIED);
  for (int index = 0; index < VALIDATION_HEARINGS; index++) TRY(validate(simulation, index, right));
  for (int t = 0; t < TRIALS; t++) {
    if (right[t] > right[first]) first = t;
    if (right[t] == right[first]) last = t;
  }
  output_layer_set_threshold(simulation->layer,
                             LOWEST_TRIED + TRIAL_STEP * (float)(first + last) / 2);
  return PERCEPT_OK;
}

Status simulation_set_thresholds(Simulation *simulation) {
  const double given = parameter_real(simulation->run->parameters, "threshold");
  if (!isnan(given) || !parameter_is(simulation->run->parameters, "decoder", "margin"))
    output_layer_set_threshold(simulation->layer, isnan(given) ? 0 : (float)given);
  else if (expects_noise(simulation->run->parameters))
    return set_by_validation(simulation);
  else
    set_under_floors(simulation->layer);
  return PERCEPT_OK;
}
