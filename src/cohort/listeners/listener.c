#include "cohort/listeners/listener.h"

#include "base/memory.h"
#include "cohort/decoder.h"
#include "cohort/listeners/scorer.h"
#include "cohort/listeners/transition.h"
#include "cohort/network/screen.h"

enum { CHUNK_FLOATS = 1 << 25 };
/* How far a graded decoder's active words may score under the best: log 20. */
static const double ACTIVE_RANGE = 2.995732273553991;

/* Which thresholds a sequence is judged by. */
typedef enum { AS_SET, AT_ZERO, JUDGEMENTS } Judgement;

/* Sequences that are heard together. */
typedef struct {
  const Listener *listener;
  const Sequences *sequences;
  const OutputLayer *layers[JUDGEMENTS]; /* they share their weights */
  GPtrArray *screens;
  Scorer *scorer; /* in their place, for a graded decoder */
  States *states;
  Range sounds;

  int rows, judged;
  Step *steps; /* this and the next four: for each row */
  int *depths; /* sounds since rest */
  Belief *beliefs;
  Judgement *judgements;
  Transition *transitions;
  GHashTable *known[JUDGEMENTS]; /* sets of steps */
  Judgement screening;
  GArray *activations; /* of this rank's words */

  int *row_of_sound; /* AT_REST once the listener has given up */
  bool *boundaries;
} Chunk;

static void chunk_clear(Chunk *chunk) {
  g_free(chunk->steps);
  g_free(chunk->depths);
  g_free(chunk->beliefs);
  g_free(chunk->judgements);
  g_free(chunk->transitions);
  g_hash_table_unref(chunk->known[AS_SET]);
  g_hash_table_unref(chunk->known[AT_ZERO]);
  g_array_unref(chunk->activations);
  g_free(chunk->row_of_sound);
  g_free(chunk->boundaries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chunk, chunk_clear)

typedef struct {
  int sound, end; /* in sequences->sounds */
  int row;        /* the present state */
  int pending;    /* the state that awaits a verdict, or AT_REST */
  Judgement judgement;
} Cursor;

static guint hash_step(const void *data) {
  const Step *step = data;
  const uint64_t fields[] = {step->parent, step->sound.phone, (uintptr_t)step->sound.mixture};
  return (guint)hash_bytes(fields, sizeof fields);
}

static gboolean same_step(const void *one, const void *other) {
  const Step *a = one, *b = other;
  return a->parent == b->parent && a->sound.phone == b->sound.phone &&
         a->sound.mixture == b->sound.mixture;
}

static int next_row(Chunk *chunk, const Cursor *cursor) {
  const Step step = {cursor->row, sound_at(chunk->sequences, cursor->sound)};
  GHashTable *known = chunk->known[cursor->judgement];
  const Step *shared = g_hash_table_lookup(known, &step);
  if (shared) return (int)(shared - chunk->steps);
  chunk->steps[chunk->rows] = step;
  chunk->depths[chunk->rows] = step.parent == AT_REST ? 1 : chunk->depths[step.parent] + 1;
  chunk->judgements[chunk->rows] = cursor->judgement;
  if (chunk->listener->noise.deviation == 0) g_hash_table_add(known, &chunk->steps[chunk->rows]);
  return chunk->rows++;
}

/* Goes as far as the settled states allow. */
static void advance(Chunk *chunk, Cursor *cursor) {
  while (cursor->sound < cursor->end) {
    const int at = cursor->sound - chunk->sounds.first;
    const int *parse = chunk->listener->parse;
    if (parse && parse[cursor->sound] != WORD_GOES_ON && cursor->row != AT_REST) {
      chunk->boundaries[at] = true;
      cursor->row = AT_REST;
    }
    if (cursor->pending == AT_REST) cursor->pending = next_row(chunk, cursor);
    if (cursor->pending >= chunk->states->count) return;
    if (chunk->listener->segment && cursor->row != AT_REST &&
        ends_word(chunk->transitions[cursor->pending])) {
      chunk->boundaries[at] = true;
      cursor->row = AT_REST;
    } else {
      cursor->row = cursor->pending;
      chunk->row_of_sound[at] = cursor->row;
      cursor->sound++;
      const bool silent = !chunk->scorer && !chunk->transitions[cursor->row].any_active;
      if (silent && chunk->listener->listed == LIST_WHOLE) cursor->end = cursor->sound;
    }
    cursor->pending = AT_REST;
  }
}

static bool is_listed(const Chunk *chunk, int row, int word) {
  const Listener *listener = chunk->listener;
  if (listener->listed != LIST_WHOLE) return listener->listed == LIST_ACTIVE;
  return word_length(listener->network->vocabulary, word) == chunk->depths[row];
}

static void note_active(int row, int word, void *context) {
  const Chunk *chunk = context;
  if (chunk->judgements[row] != chunk->screening) return;
  const OutputLayer *layer = chunk->layers[chunk->screening];
  const int parent = chunk->steps[row].parent;
  chunk->transitions[row].any_active = 1;
  if (chunk->listener->segment && parent != AT_REST)
    transition_note(&chunk->transitions[row], layer, word, states_row(chunk->states, parent));
  if (!is_listed(chunk, row, word)) return;
  const Activation activation = {row, word,
                                 (float)word_margin(layer, word, states_row(chunk->states, row))};
  g_array_append_val(chunk->activations, activation);
}

static Status screen_rows_judged(Chunk *chunk, Range rows, Judgement judgement) {
  bool any = false;
  for (int i = 0; i < rows.count; i++) any |= chunk->judgements[rows.first + i] == judgement;
  chunk->screening = judgement;
  for (guint s = 0; any && s < chunk->screens->len; s++) {
    Screen *screen = chunk->screens->pdata[s];
    screen->layer = chunk->layers[judgement];
    TRY(screen_active(screen, chunk->states, rows, note_active, chunk,
                      &chunk->listener->network->stages));
  }
  return PERCEPT_OK;
}

static void note_graded(Chunk *chunk, int row, const double *scores) {
  const Candidates *candidates = &chunk->scorer->candidates;
  const int parent = chunk->steps[row].parent;
  Transition *transition = &chunk->transitions[row];
  transition->any_active = 1;
  for (int i = 0; i < candidates->count; i++) {
    if (scores[i] < chunk->beliefs[row].all.top_score - ACTIVE_RANGE) continue;
    const int word = candidates->words[i];
    if (chunk->listener->segment && parent != AT_REST && !transition->any_new)
      transition->any_new =
          word_margin(chunk->layers[AS_SET], word, states_row(chunk->states, parent)) <
          chunk->beliefs[parent].all.top_score - ACTIVE_RANGE;
    if (is_listed(chunk, row, word))
      g_array_append_vals(chunk->activations, &(Activation){row, word, (float)scores[i]}, 1);
  }
}

/* Collective. */
static Status believe_rows(Chunk *chunk, Range rows) {
  const Listener *listener = chunk->listener;
  const size_t stride = listener->network->field->stride;
  /* Without resets, the rows that are judged together have all heard as much. */
  const bool whole = listener->listed == LIST_WHOLE;
  g_auto(Scorer) of_length =
      whole ? scorer_create(listener->network, chunk->depths[rows.first], listener->priors)
            : (Scorer){0};
  Scorer *scorer = whole ? &of_length : chunk->scorer;
  g_autofree float *block = aligned_new(float, SCORED_AT_ONCE *stride);
  Status status = PERCEPT_OK;
  for (int first = rows.first; first < rows.first + rows.count && status == PERCEPT_OK;
       first += SCORED_AT_ONCE) {
    const int count = MIN(SCORED_AT_ONCE, rows.first + rows.count - first);
    for (int i = 0; i < count; i++)
      memcpy(block + i * stride, states_row(chunk->states, first + i), stride * sizeof(float));
    scorer_believe(scorer, block, chunk->depths + first, count, chunk->beliefs + first);
    for (int i = 0; i < count && (listener->segment || listener->listed == LIST_ACTIVE); i++)
      note_graded(chunk, first + i, scorer_scores(scorer, i));
    status = stages_agree(&listener->network->stages, stages_poll(&listener->network->stages, -1));
  }
  return status;
}

/* Of the rows that were settled since the last call. */
static Status judge_new_rows(Chunk *chunk) {
  Stages *stages = &chunk->listener->network->stages;
  const Range rows = {chunk->judged, chunk->rows - chunk->judged};
  if (!rows.count) return PERCEPT_OK;
  chunk->judged = chunk->rows;
  Status status =
      chunk->scorer ? believe_rows(chunk, rows) : screen_rows_judged(chunk, rows, AS_SET);
  if (status == PERCEPT_OK && !chunk->scorer) status = screen_rows_judged(chunk, rows, AT_ZERO);
  TRY(stages_agree(stages, status));
  transitions_join(stages->run->comm, chunk->transitions + rows.first, rows.count);
  return PERCEPT_OK;
}

static int by_row(const void *a, const void *b) {
  return ((const Activation *)a)->row - ((const Activation *)b)->row;
}

static Status report(const Chunk *chunk, Range sequences, GArray *activations) {
  g_array_sort(activations, by_row); /* stable, so a row's words stay in order */
  g_autofree int *first = g_new0(int, chunk->rows + 1);
  for (guint i = 0; i < activations->len; i++)
    first[g_array_index(activations, Activation, i).row + 1]++;
  for (int row = 0; row < chunk->rows; row++) first[row + 1] += first[row];
  for (int s = sequences.first; s < sequences.first + sequences.count; s++) {
    const Range sounds = sequence_at(chunk->sequences, s);
    const int *rows = chunk->row_of_sound + sounds.first - chunk->sounds.first;
    int heard = sounds.count;
    while (rows[heard - 1] == AT_REST) heard--;
    for (int position = 0; position < heard; position++) {
      const int at = sounds.first + position - chunk->sounds.first;
      const int row = rows[position];
      const int count = first[row + 1] - first[row];
      const Percept percept = {
          .sequence = s,
          .position = position,
          .boundary = chunk->boundaries[at],
          .state = states_row(chunk->states, row),
          .layer = chunk->layers[chunk->judgements[row]],
          .active = count ? &g_array_index(activations, Activation, first[row]) : NULL,
          .active_count = count,
          .belief = chunk->scorer ? &chunk->beliefs[row] : NULL,
          .last_belief = chunk->scorer ? &chunk->beliefs[rows[heard - 1]] : NULL};
      TRY(chunk->listener->report(&percept, chunk->listener->context));
    }
  }
  return PERCEPT_OK;
}

static Judgement judgement_of(const Listener *listener, const Sequences *sequences, int index) {
  const bool uncertain = listener->noise.deviation > 0 || sequence_has_blend(sequences, index);
  return uncertain && criterion_is_clean(listener->network->criterion) ? AT_ZERO : AS_SET;
}

static Status hear_chunk(Chunk *chunk, Range sequences) {
  g_autofree Cursor *cursors = g_new(Cursor, sequences.count);
  for (int i = 0; i < sequences.count; i++) {
    const int index = sequences.first + i;
    const Range sounds = sequence_at(chunk->sequences, index);
    cursors[i] = (Cursor){.sound = sounds.first,
                          .end = sounds.first + sounds.count,
                          .row = AT_REST,
                          .pending = AT_REST,
                          .judgement = judgement_of(chunk->listener, chunk->sequences, index)};
  }
  InputNoise noise = chunk->listener->noise;
  for (int at = 0; at < chunk->sounds.count; at++) chunk->row_of_sound[at] = AT_REST;
  noise.first_index += 2 * (uint64_t)chunk->sounds.first;
  chunk->states->count = 0;
  Stages *stages = &chunk->listener->network->stages;
  /* Otherwise all rows are judged at the end, in fewer passes over the weights. */
  const bool verdicts_steer = chunk->listener->segment || chunk->listener->listed == LIST_WHOLE;
  for (;;) {
    for (int i = 0; i < sequences.count; i++) advance(chunk, &cursors[i]);
    const int settled = chunk->states->count;
    if (chunk->rows == settled) break;
    TRY(states_settle(chunk->states, chunk->steps + settled, chunk->rows - settled, chunk->states,
                      0, noise, stages));
    if (verdicts_steer) TRY(judge_new_rows(chunk));
  }
  TRY(judge_new_rows(chunk));
  g_autoptr(GArray) all = comm_gather(stages->run->comm, chunk->activations);
  g_array_set_size(chunk->activations, 0);
  return stages_agree(stages, report(chunk, sequences, all ? all : chunk->activations));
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

Status listener_hear(const Listener *listener, const Sequences *sequences) {
  const CohortNetwork *network = listener->network;
  const int rows_per_sound = listener->segment ? 2 : 1;
  const int most_sounds =
      MIN((int)sequences->sounds->len,
          MAX(LONGEST_SEQUENCE, CHUNK_FLOATS / network->field->stride / rows_per_sound));
  const int capacity = most_sounds * rows_per_sound;
  OutputLayer at_zero = *network->layer;
  g_autofree Thresholds *thresholds =
      g_memdup2(at_zero.thresholds, at_zero.words.count * sizeof(Thresholds));
  at_zero.thresholds = thresholds;
  output_layer_set_threshold(&at_zero, 0);
  const bool graded = network_is_graded(network);
  g_autoptr(GPtrArray) screens = graded ? NULL : load_screens(network->layer);
  g_auto(Scorer) scorer =
      graded ? scorer_create(network, ANY_LENGTH, listener->priors) : (Scorer){0};
  g_autoptr(States) states = NULL;
  TRY(states_create(network->topology, network->field, capacity, &states));
  for (int done = 0; done < sequence_count(sequences);) {
    Range sounds;
    const Range some = sequences_next(sequences, done, most_sounds, &sounds);
    g_auto(Chunk) chunk = {
        .listener = listener,
        .sequences = sequences,
        .layers = {[AS_SET] = network->layer, [AT_ZERO] = &at_zero},
        .screens = screens,
        .scorer = graded ? &scorer : NULL,
        .states = states,
        .sounds = sounds,
        .steps = g_new(Step, capacity + 1),
        .depths = g_new0(int, capacity + 1),
        .beliefs = graded ? g_new0(Belief, capacity + 1) : NULL,
        .judgements = g_new0(Judgement, capacity + 1),
        .transitions = g_new0(Transition, capacity + 1),
        .known = {g_hash_table_new(hash_step, same_step), g_hash_table_new(hash_step, same_step)},
        .activations = g_array_new(FALSE, FALSE, sizeof(Activation)),
        .row_of_sound = g_new0(int, sounds.count + 1),
        .boundaries = g_new0(bool, sounds.count + 1)};
    TRY(hear_chunk(&chunk, some));
    done += some.count;
  }
  return PERCEPT_OK;
}
