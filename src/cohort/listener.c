#include "cohort/listener.h"

enum { CHUNK_FLOATS = 1 << 25 };

Sequences sequences_create(void) {
  return (Sequences){g_array_new(FALSE, FALSE, sizeof(Sound)),
                     g_array_new(FALSE, FALSE, sizeof(int))};
}

void sequences_clear(Sequences *sequences) {
  g_clear_pointer(&sequences->sounds, g_array_unref);
  g_clear_pointer(&sequences->ends, g_array_unref);
}

void sequences_add_phones(Sequences *sequences, const int *phones, int count) {
  for (int i = 0; i < count; i++)
    g_array_append_vals(sequences->sounds, &(Sound){.phone = phones[i]}, 1);
}

void sequences_end(Sequences *sequences) {
  g_array_append_vals(sequences->ends, &(int){(int)sequences->sounds->len}, 1);
}

/* Sequences that are heard together. */
typedef struct {
  const Listener *listener;
  const Sequences *sequences;
  GPtrArray *screens;
  States *states;
  Step *steps; /* for each row */
  int rows;
  GHashTable *known;   /* a set of steps */
  int (*flags)[2];     /* for each row: any word active, any newly active */
  GArray *activations; /* of this rank's words */
  Range sounds;
  int *row_of_sound;
  bool *boundaries;
} Chunk;

typedef struct {
  int sound, end; /* in sequences->sounds */
  int row, trial; /* the present state, and the one that awaits a verdict or AT_REST */
} Cursor;

static guint hash_step(const void *step) { return (guint)hash_bytes(step, sizeof(Step)); }
static gboolean same_step(const void *one, const void *other) {
  const Step *a = one, *b = other;
  return a->parent == b->parent && a->sound.phone == b->sound.phone &&
         a->sound.other == b->sound.other && a->sound.blend == b->sound.blend;
}

static int row_for(Chunk *chunk, Step step) {
  const Step *known = g_hash_table_lookup(chunk->known, &step);
  if (known) return (int)(known - chunk->steps);
  chunk->steps[chunk->rows] = step;
  if (chunk->listener->noise.deviation == 0)
    g_hash_table_add(chunk->known, &chunk->steps[chunk->rows]);
  return chunk->rows++;
}

/* Goes as far as the settled states allow. */
static void advance(Chunk *chunk, Cursor *cursor) {
  while (cursor->sound < cursor->end) {
    if (cursor->trial == AT_REST)
      cursor->trial = row_for(chunk, (Step){cursor->row, g_array_index(chunk->sequences->sounds,
                                                                       Sound, cursor->sound)});
    if (cursor->trial >= chunk->states->count) return;
    const int *flags = chunk->flags[cursor->trial], at = cursor->sound - chunk->sounds.first;
    if (chunk->listener->segment && cursor->row != AT_REST && (!flags[0] || flags[1])) {
      chunk->boundaries[at] = true;
      cursor->row = AT_REST;
    } else {
      chunk->row_of_sound[at] = cursor->row = cursor->trial;
      cursor->sound++;
    }
    cursor->trial = AT_REST;
  }
}

static void note_active(int row, int word, void *context) {
  const Chunk *chunk = context;
  const OutputLayer *layer = chunk->listener->layer;
  const int parent = chunk->steps[row].parent;
  chunk->flags[row][0] = 1;
  if (chunk->listener->segment && parent != AT_REST && !chunk->flags[row][1])
    chunk->flags[row][1] = !word_is_active(layer, word, states_row(chunk->states, parent));
  if (!chunk->listener->list_active) return;
  const double margin =
      word_score(layer, word, states_row(chunk->states, row)) - word_levels(layer, word)->threshold;
  g_array_append_vals(chunk->activations, &(Activation){row, word, (float)margin}, 1);
}

static Status judge_new_rows(Chunk *chunk, InputNoise noise) {
  Stages *stages = chunk->listener->stages;
  const Range rows = {chunk->states->count, chunk->rows - chunk->states->count};
  TRY(states_settle(chunk->states, chunk->steps + rows.first, rows.count, chunk->states, 0, noise,
                    stages));
  memset(chunk->flags + rows.first, 0, rows.count * sizeof *chunk->flags);
  Status status = PERCEPT_OK;
  for (guint s = 0; s < chunk->screens->len && status == PERCEPT_OK; s++)
    status =
        screen_active(chunk->screens->pdata[s], chunk->states, rows, note_active, chunk, stages);
  TRY(stages_agree(stages, status));
  comm_reduce(stages->run->comm, chunk->flags + rows.first, 2 * (size_t)rows.count, MPI_INT,
              MPI_MAX);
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
    for (int position = 0; position < sounds.count; position++) {
      const int at = sounds.first + position - chunk->sounds.first, row = chunk->row_of_sound[at];
      const int count = first[row + 1] - first[row];
      const Percept percept = {s,
                               position,
                               chunk->boundaries[at],
                               states_row(chunk->states, row),
                               count ? &g_array_index(activations, Activation, first[row]) : NULL,
                               count};
      TRY(chunk->listener->report(&percept, chunk->listener->context));
    }
  }
  return PERCEPT_OK;
}

static Status hear_chunk(Chunk *chunk, Range sequences) {
  g_autofree Cursor *cursors = g_new(Cursor, sequences.count);
  for (int i = 0; i < sequences.count; i++) {
    const Range sounds = sequence_at(chunk->sequences, sequences.first + i);
    cursors[i] = (Cursor){sounds.first, sounds.first + sounds.count, AT_REST, AT_REST};
  }
  InputNoise noise = chunk->listener->noise;
  noise.first_index = 2 * (uint64_t)chunk->sounds.first;
  for (;;) {
    for (int i = 0; i < sequences.count; i++) advance(chunk, &cursors[i]);
    if (chunk->rows == chunk->states->count) break;
    TRY(judge_new_rows(chunk, noise));
  }
  Stages *stages = chunk->listener->stages;
  g_autoptr(GArray) all = comm_gather(stages->run->comm, chunk->activations);
  return stages_agree(stages, all ? report(chunk, sequences, all) : PERCEPT_OK);
}

static GPtrArray *load_screens(const OutputLayer *layer) {
  GPtrArray *screens = g_ptr_array_new_with_free_func((GDestroyNotify)screen_destroy);
  for (int at = 0; at < layer->words.count; at += BLOCK_WORDS) {
    int words[BLOCK_WORDS];
    for (int i = 0; i < BLOCK_WORDS; i++) words[i] = layer->words.first + at + i;
    g_ptr_array_add(screens, screen_create(layer));
    screen_load(screens->pdata[screens->len - 1], words, MIN(BLOCK_WORDS, layer->words.count - at));
  }
  return screens;
}

Status listener_hear(const Listener *listener, const Sequences *sequences) {
  const int rows_per_sound = listener->segment ? 2 : 1, total = (int)sequences->ends->len;
  const int most_sounds =
      MIN((int)sequences->sounds->len,
          MAX(LONGEST_SEQUENCE, CHUNK_FLOATS / listener->field->stride / rows_per_sound));
  const int capacity = most_sounds * rows_per_sound;
  g_autoptr(GPtrArray) screens = load_screens(listener->layer);
  g_autoptr(States) states = NULL;
  TRY(states_create(listener->topology, listener->field, capacity, &states));
  for (Range some = {0, 0}; some.first < total; some = (Range){some.first + some.count, 0}) {
    Range sounds = {sequence_at(sequences, some.first).first, 0};
    while (some.first + some.count < total &&
           sounds.count + sequence_at(sequences, some.first + some.count).count <= most_sounds)
      sounds.count += sequence_at(sequences, some.first + some.count++).count;
    ENSURE(some.count, "a sequence is longer than the limit of %d phones", LONGEST_SEQUENCE);
    g_autofree Step *steps = g_new(Step, capacity + 1);
    g_autofree int(*flags)[2] = g_malloc0_n(capacity + 1, sizeof *flags);
    g_autofree int *rows = g_new0(int, sounds.count + 1);
    g_autofree bool *boundaries = g_new0(bool, sounds.count + 1);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_step, same_step);
    g_autoptr(GArray) activations = g_array_new(FALSE, FALSE, sizeof(Activation));
    states->count = 0;
    Chunk chunk = {listener, sequences, screens,     states, steps, 0,
                   known,    flags,     activations, sounds, rows,  boundaries};
    TRY(hear_chunk(&chunk, some));
  }
  return PERCEPT_OK;
}
