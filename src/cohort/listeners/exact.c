/* The listener of the exact decoders: a word is active while its score is above its threshold. */
#include "cohort/listeners/hearing.h"
#include "cohort/listeners/listener.h"
#include "cohort/network/screen.h"

typedef struct {
  Listener listener;
  OutputLayer layers[2]; /* by a row's `at_zero`; they share their weights */
  GPtrArray *screens;
  const Rows *rows; /* being judged */
  bool at_zero;     /* which of them */
} Exact;

static void note_active(Pair pair, void *context) {
  const Exact *self = context;
  const Rows *rows = self->rows;
  if (rows->at_zero[pair.row] != self->at_zero) return;
  const OutputLayer *layer = &self->layers[self->at_zero];
  const int parent = rows->listening->segment ? rows->steps[pair.row].parent : AT_REST;
  transition_note(&rows->transitions[pair.row], layer, pair.word, rows->states, parent);
  Activation activation = {pair.row, pair.word};
  const Listed listed = rows->listening->listed;
  if (listed == LIST_ACTIVE)
    activation.score = (float)word_margin(layer, pair.word, states_row(rows->states, pair.row));
  const bool whole =
      word_length(self->listener.network->vocabulary, pair.word) == rows->heard[pair.row].count;
  if (listed == LIST_ACTIVE || (listed == LIST_WHOLE && whole))
    g_array_append_val(rows->activations, activation);
}

static Status judge(Listener *listener, Rows *rows, Range range) {
  Exact *self = (Exact *)listener;
  self->rows = rows;
  for (int at_zero = false; at_zero <= true; at_zero++) {
    if (!memchr(rows->at_zero + range.first, at_zero, range.count)) continue;
    self->at_zero = at_zero;
    for (guint s = 0; s < self->screens->len; s++) {
      Screen *screen = self->screens->pdata[s];
      screen->layer = &self->layers[at_zero];
      TRY(screen_search(screen, (Search){rows->states, range, note_active, self},
                        &listener->network->stages));
    }
  }
  return PERCEPT_OK;
}

static double score(const Listener *listener, const Percept *percept, int word) {
  const OutputLayer *layer =
      &((const Exact *)listener)->layers[percept->rows->at_zero[percept->row]];
  return word_margin(layer, word, states_row(percept->rows->states, percept->row));
}

static bool is_alone(const Percept *percept, int word) {
  return percept->active_count == 1 && percept->active[0].word == word;
}

/* The only active word or, of several, the strongest that is as long as what was heard. That one is
   recognised at the silence, if all the others begin with it. */
static Response respond(Listener *listener, const Percept *percepts, int count) {
  const Vocabulary *vocabulary = listener->network->vocabulary;
  const Percept *last = &percepts[count - 1];
  if (last->active_count == 1) {
    int since = count - 1;
    while (since > 0 && is_alone(&percepts[since - 1], last->active[0].word)) since--;
    return (Response){last->active[0].word, percepts[since].time};
  }
  const Activation *best = NULL;
  for (int i = 0; i < last->active_count; i++)
    if (word_length(vocabulary, last->active[i].word) == count &&
        (!best || last->active[i].score > best->score))
      best = &last->active[i];
  if (!best) return (Response){NO_WORD, NO_TIME};
  for (int i = 0; i < last->active_count; i++)
    if (!word_begins_with(vocabulary, last->active[i].word, best->word))
      return (Response){best->word, NO_TIME};
  return (Response){best->word, last->time + SILENCE};
}

static void clear(Listener *listener) {
  g_ptr_array_unref(((Exact *)listener)->screens);
  g_free(((Exact *)listener)->layers[true].thresholds);
}

static GPtrArray *load_screens(const OutputLayer *layer) {
  GPtrArray *screens = g_ptr_array_new_with_free_func((GDestroyNotify)screen_destroy);
  for (int at = 0; at < layer->words.count; at += BLOCK_WORDS) {
    int words[BLOCK_WORDS];
    for (int i = 0; i < BLOCK_WORDS; i++) words[i] = layer->words.first + at + i;
    Screen *screen = screen_create(layer);
    screen_load(screen, words, MIN(BLOCK_WORDS, layer->words.count - at), FINE);
    g_ptr_array_add(screens, screen);
  }
  return screens;
}

Status exact_listener_create(CohortNetwork *network, Listener **created) {
  TRY(network_set_thresholds(network));
  const OutputLayer *layer = network->layer;
  Exact *self = g_new(Exact, 1);
  *self = (Exact){.listener = {network, network_priors(network), .has_field = true, .judge = judge,
                               .score = score, .respond = respond, .clear = clear},
                  .layers = {*layer, *layer},
                  .screens = load_screens(layer)};
  self->layers[true].thresholds =
      g_memdup2(layer->thresholds, layer->words.count * sizeof(Thresholds));
  output_layer_set_threshold(&self->layers[true], 0);
  *created = &self->listener;
  return PERCEPT_OK;
}
