#include "cohort/rates.h"

#include <time.h>

#include "base/memory.h"
#include "cohort/field/patterns.h"
#include "cohort/network/screen.h"
#include "cohort/run/draws.h"
#include "linalg/blas.h"

static const double SECONDS_EACH = 0.04;
/* A run's time for the same work, over that of a loop whose data stay in the cache. */
static const double SETTLING_IN_A_RUN = 1.15, PRODUCT_IN_A_RUN = 1.4, SCREEN_IN_A_RUN = 1.12;
/* Usual seconds for each unit of a continuous field: to present an input, and for each step. */
static const double PRESENTING = 2.2e-10, STEPPING = 4.4e-10;
enum { PATTERNS = 7, PRODUCT_SIDE = 512 };

static double processor_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A field with a few equilibria from noise as its patterns. */
static Field *sample_field(FieldOptions options) {
  static const char *const phones[PATTERNS] = {"a", "b", "c", "d", "e", "f", "g"};
  Field *field = field_create(&options, PATTERNS);
  options.pattern_deviation = 1;
  patterns_draw(field, phones, &(Features){0}, &options, (RunKey){0, 0});
  return field;
}

Rates rates_usual(FieldOptions options) {
  Rates rates = USUAL_RATES;
  if (options.continuous) rates.settle = PRESENTING + STEPPING * options.motion.steps;
  return rates;
}

double field_active_share(FieldOptions options) {
  g_autoptr(Field) field = sample_field(options);
  /* A continuous field's states are not equilibria, so its patterns give way to such states. */
  for (int p = 0; options.continuous && p < PATTERNS; p++) {
    float *state = field->resting;
    field_present(field, (Sound){.phone = p}, state, state);
    field_settle(field, state, 1);
    memcpy(field->input_weights + (size_t)p * field->stride, state, field->stride * sizeof(float));
  }
  double active = 0;
  for (int i = 0; i < (PATTERNS + 1) * field->stride; i++) active += field->input_weights[i] > 0;
  return active / (PATTERNS + 1) / field->units;
}

/* Fills the rows with the states along a sequence, which it repeats if settling is slow. */
static double time_settling(const Field *field, float *rows) {
  const size_t stride = field->stride;
  Random random = random_stream((RunKey){0, 0}, DRAW_NEXT_WORDS, 0);
  const double start = processor_seconds();
  int count = 0;
  do {
    const Sound sound = {.phone = random_below(&random, PATTERNS)};
    float *state = rows + count * stride;
    field_present(field, sound, count ? state - stride : NULL, state);
    field_settle(field, state, 1);
    count++;
  } while (count < SCREEN_ROWS && processor_seconds() < start + SECONDS_EACH);
  const double seconds = processor_seconds() - start;
  for (int row = count; row < SCREEN_ROWS; row++)
    memcpy(rows + row * stride, rows + row % count * stride, stride * sizeof(float));
  return seconds / count / field->units;
}

static double time_screening(const States *states, Fineness fineness) {
  g_autoptr(OutputLayer) layer =
      output_layer_create((Range){0, BLOCK_WORDS}, states->field->stride);
  g_autoptr(Screen) screen = screen_create(layer);
  int words[BLOCK_WORDS], calls = 0;
  for (int word = 0; word < BLOCK_WORDS; word++) words[word] = word;
  screen_load(screen, words, BLOCK_WORDS, fineness);
  const Hit *hits = NULL;
  const double start = processor_seconds();
  do {
    screen_range(screen, states, (Range){0, SCREEN_ROWS}, &hits);
    calls++;
  } while (processor_seconds() < start + SECONDS_EACH);
  return (processor_seconds() - start) / calls / SCREEN_ROWS / BLOCK_WORDS / states->field->units;
}

static double time_product(void) {
  const size_t area = (size_t)PRODUCT_SIDE * PRODUCT_SIDE;
  g_autofree float *matrices = aligned_new(float, 2 * area);
  double start = 0;
  int calls = -1; /* the first only touches the memory */
  do {
    blas_dots(PRODUCT_SIDE, PRODUCT_SIDE, PRODUCT_SIDE, matrices, matrices, matrices + area);
    if (++calls == 0) start = processor_seconds();
  } while (processor_seconds() < start + SECONDS_EACH);
  return (processor_seconds() - start) / calls / (double)area / PRODUCT_SIDE;
}

Status rates_measure(FieldOptions options, Rates *rates) {
  g_autoptr(Field) field = sample_field(options);
  g_autofree float *rows = aligned_new(float, (size_t)SCREEN_ROWS * field->stride);
  memset(rows, 0, sizeof(float) * SCREEN_ROWS * field->stride); /* or page faults would be timed */
  g_autoptr(Topology) topology = topology_create(MPI_COMM_SELF);
  g_autoptr(States) states = NULL;
  TRY(states_create(topology, field, SCREEN_ROWS, &states));
  rates->settle = SETTLING_IN_A_RUN * time_settling(field, rows);
  states_append(states, rows, SCREEN_ROWS);
  rates->byte_product = SCREEN_IN_A_RUN * time_screening(states, FINE);
  rates->rough_product = SCREEN_IN_A_RUN * time_screening(states, ROUGH);
  rates->float_product = PRODUCT_IN_A_RUN * time_product();
  return PERCEPT_OK;
}
