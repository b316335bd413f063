#include "cohort/listeners/spoken_words.h"

Sequences words_in_sequences(const Vocabulary *vocabulary, int *order) {
  g_auto(Sequences) unsorted = sequences_create(vocabulary->phones);
  for (int word = 0; word < vocabulary->word_count; word++) {
    for (int i = 0; i < word_length(vocabulary, word); i++)
      sequences_add_phone(&unsorted, word_phones(vocabulary, word)[i]);
    sequences_end(&unsorted);
  }
  g_autofree int *places = g_new(int, vocabulary->word_count);
  const Sequences sorted = sequences_sorted(&unsorted, places);
  for (int word = 0; word < vocabulary->word_count; word++) order[places[word]] = word;
  return sorted;
}

typedef struct {
  const OutputLayer *layer;
  const int *order;
  float *scores;
} Keeper;

static Status keep_own_word(const Percept *percepts, int count, void *context) {
  const Keeper *self = context;
  const int word = self->order[percepts->sequence];
  if (!layer_owns(self->layer, word)) return PERCEPT_OK;
  const float *end = states_row(percepts->rows->states, percepts[count - 1].ended->row);
  self->scores[word] = (float)word_margin(self->layer, word, end);
  return PERCEPT_OK;
}

Status words_speak_clearly(CohortNetwork *network) {
  const OutputLayer *layer = network->layer;
  const int count = network->vocabulary->word_count;
  g_autofree float *scores = g_new0(float, count);
  g_autofree int *order = g_new0(int, count);
  g_auto(Sequences) words = words_in_sequences(network->vocabulary, order);
  Keeper keeper = {layer, order, scores};
  g_autoptr(Listener) listener = softmax_listener_create(network);
  const Listening listening = {
      .silence = SILENCE_AT_END, .judged = JUDGE_NONE, .report = keep_own_word, .context = &keeper};
  const int dead_count = network->field->dead_count;
  network->field->dead_count = 0;
  const Status status = listener_hear(listener, &words, listening);
  network->field->dead_count = dead_count;
  TRY(status);
  comm_reduce(network->run->comm, scores, count, MPI_FLOAT, MPI_SUM);
  network->clean_scores = g_steal_pointer(&scores);
  return PERCEPT_OK;
}
