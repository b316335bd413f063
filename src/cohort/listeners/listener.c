#include "cohort/listeners/listener.h"

enum { CHUNK_FLOATS = 1 << 25 };

Status listener_create(CohortNetwork *network, Listener **listener) {
  if (network->options.learning.decoder != DECODER_SOFTMAX)
    return exact_listener_create(network, listener);
  *listener = softmax_listener_create(network);
  return PERCEPT_OK;
}

void listener_destroy(Listener *self) {
  if (!self) return;
  self->clear(self);
  g_free(self->priors);
  g_free(self);
}

/* Sequences that are heard together. */
typedef struct {
  Listener *listener;
  const Sequences *sequences;
  Range sounds;
  Rows rows;
  int count, taken, judged; /* rows that are listed, given to the field, and judged */
  GHashTable *known[2];     /* sets of steps, by `at_zero` */
  int *row_of_sound;
  int *end_of_sound; /* the row of the silence after it, or AT_REST */
  bool *boundaries;
} Chunk;

static void chunk_clear(Chunk *self) {
  void *arrays[] = {self->rows.steps,       self->rows.heard,   self->rows.at_zero,
                    self->rows.transitions, self->rows.beliefs, self->row_of_sound,
                    self->boundaries,       self->rows.wanted,  self->end_of_sound};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
  g_hash_table_unref(self->known[false]);
  g_hash_table_unref(self->known[true]);
  g_array_unref(self->rows.activations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chunk, chunk_clear)

/* How far one sequence has been heard. */
typedef struct {
  int sound, end; /* in sequences->sounds */
  int row;        /* the present state */
  int pending;    /* the state that awaits a verdict, or AT_REST */
  bool at_zero;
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

static int find_row(Chunk *self, Step step, Heard heard, bool at_zero) {
  const Rows *rows = &self->rows;
  const Step *shared = g_hash_table_lookup(self->known[at_zero], &step);
  if (shared) return (int)(shared - rows->steps);
  const int row = self->count++;
  rows->steps[row] = step;
  rows->heard[row] = heard;
  rows->at_zero[row] = at_zero;
  rows->wanted[row] = rows->listening->judged == JUDGE_ALL;
  if (rows->listening->noise.deviation == 0)
    g_hash_table_add(self->known[at_zero], &rows->steps[row]);
  return row;
}

static int next_row(Chunk *self, const Cursor *cursor) {
  const Sound *sound = &g_array_index(self->sequences->sounds, Sound, cursor->sound);
  const int earlier = cursor->row == AT_REST ? 0 : self->rows.heard[cursor->row].count;
  return find_row(self, (Step){cursor->row, *sound}, (Heard){sound - earlier, earlier + 1},
                  cursor->at_zero);
}

static void add_silence(Chunk *self, int first_sound, const Cursor *cursor) {
  const Listening *listening = self->rows.listening;
  const int last = cursor->end - 1 - self->sounds.first;
  for (int at = first_sound - self->sounds.first; at <= last; at++)
    self->end_of_sound[at] = AT_REST;
  if (listening->silence == SILENCE_NEVER) return;
  const int row = self->row_of_sound[last];
  const Heard ended = {self->rows.heard[row].sounds, self->rows.heard[row].count, true};
  const int end = self->listener->hears_silence
                      ? find_row(self, (Step){row, sound_of_silence()}, ended, cursor->at_zero)
                      : row;
  self->rows.wanted[listening->judged == JUDGE_LAST_SOUNDS ? row : end] =
      listening->judged != JUDGE_NONE;
  self->end_of_sound[last] = end;
}

/* A field that is given up, or reset, needs a verdict on each step before it takes the next. */
static bool gives_up(const Chunk *self) { return self->rows.listening->listed == LIST_WHOLE; }

static bool verdicts_steer(const Chunk *self) {
  return self->rows.listening->segment || gives_up(self);
}

/* Goes as far as the rows that have been taken allow. A field takes them level by level; a listener
   without one gets them sequence by sequence. */
static void advance(Chunk *self, Cursor *cursor) {
  const Listening *listening = self->rows.listening;
  while (cursor->sound < cursor->end) {
    const int at = cursor->sound - self->sounds.first;
    if (listening->parse && listening->parse[cursor->sound] != WORD_GOES_ON &&
        cursor->row != AT_REST) {
      self->boundaries[at] = true;
      cursor->row = AT_REST;
    }
    if (cursor->pending == AT_REST) cursor->pending = next_row(self, cursor);
    if (cursor->pending >= self->taken && (self->rows.states || verdicts_steer(self))) return;
    const Transition transition = self->rows.transitions[cursor->pending];
    if (listening->segment && cursor->row != AT_REST && ends_word(transition)) {
      self->boundaries[at] = true;
      cursor->row = AT_REST;
    } else {
      cursor->row = cursor->pending;
      self->row_of_sound[at] = cursor->row;
      cursor->sound++;
      if (gives_up(self) && !transition.any_active) cursor->end = cursor->sound;
    }
    cursor->pending = AT_REST;
  }
}

static Status judge_new_rows(Chunk *self) {
  Stages *stages = &self->listener->network->stages;
  const Range range = {self->judged, self->count - self->judged};
  if (!range.count || self->rows.listening->judged == JUDGE_NONE) return PERCEPT_OK;
  self->judged = self->count;
  TRY(stages_agree(stages, self->listener->judge(self->listener, &self->rows, range)));
  transitions_join(stages->run->comm, self->rows.transitions + range.first, range.count);
  return PERCEPT_OK;
}

static int by_row(const void *a, const void *b) {
  return ((const Activation *)a)->row - ((const Activation *)b)->row;
}

/* The same step, with the outcome in a row. `first` has where each row's activations start. */
static Percept in_row(Percept percept, int row, const GArray *activations, const int *first) {
  const Rows *rows = percept.rows;
  percept.row = row;
  percept.active_count = first[row + 1] - first[row];
  percept.active =
      percept.active_count ? &g_array_index(activations, Activation, first[row]) : NULL;
  percept.belief = rows->beliefs && rows->wanted[row] ? &rows->beliefs[row] : NULL;
  return percept;
}

static Status report(const Chunk *self, Range sequences, const Cursor *cursors,
                     GArray *activations) {
  const Listening *listening = self->rows.listening;
  g_array_sort(activations, by_row); /* stable, so a row's words stay in order */
  g_autofree int *first = g_new0(int, self->count + 1);
  for (guint i = 0; i < activations->len; i++)
    first[g_array_index(activations, Activation, i).row + 1]++;
  for (int row = 0; row < self->count; row++) first[row + 1] += first[row];
  for (int s = 0; s < sequences.count; s++) {
    const int start = sequence_at(self->sequences, sequences.first + s).first;
    const int count = cursors[s].end - start;
    g_autofree Percept *percepts = g_new(Percept, count), *ends = g_new(Percept, count);
    Percept step = {.sequence = sequences.first + s, .rows = &self->rows};
    for (int i = 0; i < count; i++) {
      const int at = start + i - self->sounds.first;
      step.sound = start + i;
      step.time = i + 1;
      step.boundary = self->boundaries[at];
      percepts[i] = in_row(step, self->row_of_sound[at], activations, first);
      if (self->end_of_sound[at] == AT_REST) continue;
      ends[i] = in_row(step, self->end_of_sound[at], activations, first);
      ends[i].time += SILENCE;
      percepts[i].ended = &ends[i];
    }
    TRY(listening->report(percepts, count, listening->context));
  }
  return PERCEPT_OK;
}

/* Lets the field take the rows that it has not. */
static Status take_new_rows(Chunk *self) {
  States *states = self->rows.states;
  const Range fresh = {self->taken, self->count - self->taken};
  InputNoise noise = self->rows.listening->noise;
  noise.first_index += ROWS_PER_SOUND * (uint64_t)self->sounds.first;
  self->taken = self->count;
  if (!states || !fresh.count) return PERCEPT_OK;
  return states_settle(states, self->rows.steps + fresh.first, fresh.count, states, 0, noise,
                       &self->listener->network->stages);
}

static Status hear_chunk(Chunk *self, Range sequences) {
  CohortNetwork *network = self->listener->network;
  const Listening *listening = self->rows.listening;
  States *states = self->rows.states;
  g_autofree Cursor *cursors = g_new(Cursor, sequences.count);
  for (int i = 0; i < sequences.count; i++) {
    const Range sounds = sequence_at(self->sequences, sequences.first + i);
    const bool uncertain =
        listening->noise.deviation > 0 || sequence_has_blend(self->sequences, sequences.first + i);
    cursors[i] = (Cursor){.sound = sounds.first,
                          .end = sounds.first + sounds.count,
                          .row = AT_REST,
                          .pending = AT_REST,
                          .at_zero = uncertain && criterion_is_clean(network->criterion)};
  }
  if (states) states->count = 0;
  for (;;) {
    for (int i = 0; i < sequences.count; i++) advance(self, &cursors[i]);
    if (self->count == self->taken) break;
    TRY(take_new_rows(self));
    /* Otherwise all rows are judged at the end, in fewer passes over the weights. */
    if (verdicts_steer(self)) TRY(judge_new_rows(self));
  }
  for (int i = 0; i < sequences.count; i++)
    add_silence(self, sequence_at(self->sequences, sequences.first + i).first, &cursors[i]);
  TRY(take_new_rows(self));
  TRY(judge_new_rows(self));
  g_autoptr(GArray) all = comm_gather(network->run->comm, self->rows.activations);
  g_array_set_size(self->rows.activations, 0);
  return stages_agree(&network->stages,
                      report(self, sequences, cursors, all ? all : self->rows.activations));
}

Status listener_hear(Listener *listener, const Sequences *sequences, Listening listening) {
  const CohortNetwork *network = listener->network;
  const bool has_silences = listener->hears_silence && listening.silence != SILENCE_NEVER;
  const int rows_per_sound = listening.segment || has_silences ? ROWS_PER_SOUND : 1;
  int longest = LONGEST_SEQUENCE;
  for (int s = 0; s < sequence_count(sequences); s++)
    longest = MAX(longest, sequence_at(sequences, s).count);
  const int most_sounds = MIN((int)sequences->sounds->len,
                              MAX(longest, CHUNK_FLOATS / network->field->stride / rows_per_sound));
  const int capacity = most_sounds * rows_per_sound;
  g_autoptr(States) states = NULL;
  if (listener->has_field) TRY(states_create(network->topology, network->field, capacity, &states));
  for (int done = 0; done < sequence_count(sequences);) {
    Range sounds;
    const Range some = sequences_next(sequences, done, most_sounds, &sounds);
    g_auto(Chunk) chunk = {
        .listener = listener,
        .sequences = sequences,
        .sounds = sounds,
        .rows = {.listening = &listening,
                 .states = states,
                 .steps = g_new(Step, capacity + 1),
                 .heard = g_new0(Heard, capacity + 1),
                 .at_zero = g_new0(bool, capacity + 1),
                 .wanted = g_new0(bool, capacity + 1),
                 .transitions = g_new0(Transition, capacity + 1),
                 .beliefs = listener->has_beliefs ? g_new0(Belief, capacity + 1) : NULL,
                 .activations = g_array_new(FALSE, FALSE, sizeof(Activation))},
        .known = {g_hash_table_new(hash_step, same_step), g_hash_table_new(hash_step, same_step)},
        .row_of_sound = g_new0(int, sounds.count + 1),
        .end_of_sound = g_new0(int, sounds.count + 1),
        .boundaries = g_new0(bool, sounds.count + 1)};
    TRY(hear_chunk(&chunk, some));
    done += some.count;
  }
  if (states) listener->unsettled += states->unsettled;
  return PERCEPT_OK;
}
