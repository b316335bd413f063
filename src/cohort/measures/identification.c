#include "cohort/input/confusions.h"
#include "cohort/input/mishearing.h"
#include "cohort/listeners/graded.h"
#include "cohort/listeners/spoken_words.h"
#include "cohort/measures/courses.h"
#include "cohort/measures/measures.h"

typedef struct {
  Listener *listeners[2]; /* the model's, and perhaps the ideal one */
  double named[2], count;
} Tally;

static Status name_tokens(const Tokens *tokens, void *context) {
  Tally *tally = context;
  const size_t stride = tally->listeners[0]->network->field->stride;
  Belief beliefs[SCORED_AT_ONCE];
  Heard heard[SCORED_AT_ONCE];
  tally->count += tokens->count;
  for (int first = 0; first < tokens->count; first += SCORED_AT_ONCE) {
    const int count = MIN(SCORED_AT_ONCE, tokens->count - first);
    for (int t = 0; t < count; t++)
      heard[t] = (Heard){tokens->sounds + (size_t)(first + t) * tokens->length, tokens->length};
    for (int l = 0; l < 2 && tally->listeners[l]; l++) {
      TRY(graded_believe((Graded *)tally->listeners[l], tokens->length, heard,
                         tokens->ends + first * stride, count, beliefs));
      for (int t = 0; t < count; t++)
        tally->named[l] += beliefs[t].whole.top_scorer == tokens->words[first + t];
    }
  }
  return PERCEPT_OK;
}

/* Each word is heard right, but for any noise. */
static Status record_recognition(Listener *listener, Bundle *record) {
  const Vocabulary *vocabulary = listener->network->vocabulary;
  g_auto(Sequences) unsorted = sequences_create(vocabulary->phones);
  for (int word = 0; word < vocabulary->word_count; word++) {
    for (int i = 0; i < word_length(vocabulary, word); i++)
      sequences_add_phone(&unsorted, word_phones(vocabulary, word)[i]);
    sequences_end(&unsorted);
  }
  g_autofree int *places = g_new(int, vocabulary->word_count);
  g_auto(Sequences) words = sequences_sorted(&unsorted, places);
  g_auto(Courses) courses = {listener};
  TRY(courses_follow(&courses, &words));
  for (int word = 0; word < vocabulary->word_count; word++) {
    const bool named = courses.responses[places[word]].word == word;
    bundle_add_float(record, "recognition_point", named ? (float)courses.times[places[word]] : NAN);
  }
  return PERCEPT_OK;
}

Status identification_test(CohortNetwork *network, Bundle *record) {
  const Run *run = network->run;
  const int phones = network->vocabulary->phone_count;
  const double *given = confusions_get(run, IN_TESTS);
  g_autofree double *chances = mishearing_in_test(network->mishearing, given, phones);
  g_autofree double *totals = mishearing_totals(chances, phones);
  g_autoptr(Listener) model = softmax_listener_create(network);
  g_autoptr(Listener) ideal = NULL;
  TRY(ideal_listener_create(network, given, &ideal));
  Tally clean = {{model}}, misheard = {{model, ideal}};
  const int copies =
      identification_tokens(network->options.test.tokens, network->vocabulary->word_count);
  const InputNoise noise = test_noise(network, DRAW_TEST_NOISE);
  int unsettled = 0;
  TRY(words_speak(network, (Speaking){name_tokens, &clean, .copies = 1}, &unsettled));
  TRY(words_speak(network, (Speaking){name_tokens, &misheard, copies, totals, noise}, &unsettled));
  comm_reduce(run->comm, &unsettled, 1, MPI_INT, MPI_SUM);
  bundle_add_int(record, "unsettled_states", network->unsettled_in_training + unsettled);
  bundle_add_double(record, "clean_identification_accuracy", clean.named[0] / clean.count);
  bundle_add_double(record, "identification_accuracy", misheard.named[0] / misheard.count);
  bundle_add_double(record, "ideal_identification_accuracy", misheard.named[1] / misheard.count);
  bundle_add_double(record, "identification_tokens", misheard.count);
  return network->options.test.word_results ? record_recognition(model, record) : PERCEPT_OK;
}
