#include "base/memory.h"
#include "cohort/measures/measures.h"

typedef enum { TARGET, COMPETITOR, RHYME, UNRELATED, KINDS, NEITHER = KINDS } Kind;
static const char *const KIND_NAMES[] = {"target", "cohort competitors", "rhymes", "unrelated"};
enum { ONSET = 2, RIME = 3, GOOD_LENGTH = 5, WORDS_TRIED = 200 };

static Kind kind_of(const Vocabulary *vocabulary, int target, int word) {
  const int *a = word_phones(vocabulary, target), *b = word_phones(vocabulary, word);
  const int m = word_length(vocabulary, target), n = word_length(vocabulary, word);
  if (word == target) return TARGET;
  if (a[0] == b[0])
    return MIN(m, n) >= ONSET && !memcmp(a, b, ONSET * sizeof *a) ? COMPETITOR : NEITHER;
  return MIN(m, n) >= RIME && !memcmp(a + m - RIME, b + n - RIME, RIME * sizeof *a) ? RHYME
                                                                                    : UNRELATED;
}

/* The first long word with both competitors and rhymes, or the nearest to that. */
static int choose_target(const Vocabulary *vocabulary) {
  int best = 0;
  for (int word = 0, most = 0;
       word < MIN(vocabulary->word_count, WORDS_TRIED) && most < GOOD_LENGTH + 2; word++) {
    bool has[KINDS + 1] = {false};
    const int length = MIN(word_length(vocabulary, word), GOOD_LENGTH);
    for (int other = 0; length + 2 > most && other < vocabulary->word_count; other++)
      has[kind_of(vocabulary, word, other)] = true;
    if (length + has[COMPETITOR] + has[RHYME] <= most) continue;
    most = length + has[COMPETITOR] + has[RHYME];
    best = word;
  }
  return best;
}

/* The state after each of its phones, end to end. */
static float *hear_word(const Field *field, const int *phones, int length) {
  float *states = aligned_new(float, (size_t)length * field->stride);
  for (size_t i = 0; i < (size_t)length; i++) {
    float *state = states + i * field->stride;
    field_present(field, (Sound){phones[i]}, i ? state - field->stride : NULL, state);
    field_settle(field, state, 1);
  }
  return states;
}

static void record_field_step(const Field *field, const int *phones, const float *states,
                              size_t step, Bundle *record) {
  const size_t bytes = field->units * sizeof(float);
  bundle_add(record, "example_previous", step ? states : field->resting, bytes);
  bundle_add(record, "example_input", field->input_weights + (size_t)phones[step] * field->stride,
             bytes);
  bundle_add(record, "example_settled", states + step * field->stride, bytes);
  for (int unit = 0; unit < field->units; unit++)
    bundle_add_float(record, "example_lateral_weight", field_lateral_weight(field, unit));
}

void example_record(const CohortNetwork *network, Bundle *record) {
  const Vocabulary *vocabulary = network->vocabulary;
  const OutputLayer *layer = network->layer;
  const int target = choose_target(vocabulary), length = word_length(vocabulary, target);
  const int *phones = word_phones(vocabulary, target);
  g_autofree float *states = hear_word(network->field, phones, length);
  double sums[KINDS][LONGEST_WORD + 1] = {{0}}; /* the last of each is the count of words */
  for (int word = layer->words.first; word < layer->words.first + layer->words.count; word++) {
    const Kind kind = kind_of(vocabulary, target, word);
    if (kind == NEITHER) continue;
    sums[kind][LONGEST_WORD]++;
    for (int i = 0; i < length; i++)
      sums[kind][i] += word_score(layer, word, states + (size_t)i * layer->stride) -
                       word_thresholds(layer, word)->zero;
  }
  comm_reduce(network->run->comm, sums, sizeof sums / sizeof(double), MPI_DOUBLE, MPI_SUM);
  for (int kind = 0; kind < KINDS; kind++)
    for (int i = 0; i < length && sums[kind][LONGEST_WORD] > 0; i++) {
      bundle_add_text(record, "course_word", vocabulary->words[target]);
      bundle_add_text(record, "course_kind", KIND_NAMES[kind]);
      bundle_add_int(record, "course_position", i + 1);
      bundle_add_text(record, "course_phone", vocabulary->phones[phones[i]]);
      bundle_add_float(record, "course_score", (float)(sums[kind][i] / sums[kind][LONGEST_WORD]));
    }
  record_field_step(network->field, phones, states, length > 1, record);
}
