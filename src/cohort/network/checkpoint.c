#include "cohort/network/checkpoint.h"

#include <math.h>

#include "cohort/review.h"

enum { PIECE_BYTES = 4 << 20, TAG_PIECE = 1 };

static void restore_words(Checkpoint *self, const Bundle *piece, bool *restored) {
  const OutputLayer *layer = self->layer;
  if (!bundle_int(piece, "revision") && revision_1_trained_otherwise(self->run->parameters)) return;
  const int *words = bundle_get(piece, "words", NULL);
  const float *weights = bundle_get(piece, "weights", NULL);
  const Thresholds *thresholds = bundle_get(piece, "levels", NULL);
  for (size_t i = 0, count = bundle_count(piece, "words", sizeof(int)); i < count; i++) {
    const int own = words[i] - layer->words.first;
    if (!layer_owns(layer, words[i])) continue;
    /* Revision 1 kept no ceiling for a word whose states collide. */
    if (self->whitening && isinf(thresholds[i].ceiling)) continue;
    memcpy(word_weights(layer, words[i]), weights + i * layer->stride,
           layer->stride * sizeof(float));
    layer->thresholds[own] = thresholds[i];
    self->restored_words += !restored[own];
    restored[own] = true;
  }
}

static void restore_factor(const Checkpoint *self, const Bundle *piece, bool *rows_present) {
  size_t bytes = 0;
  const void *rows = bundle_get(piece, "factor", &bytes);
  if (!rows || !self->whitening) return;
  const SharedRows *factor = self->whitening->factor;
  const size_t first = bundle_int(piece, "first_row");
  memcpy((char *)factor->data + first * factor->row_bytes, rows, bytes);
  memset(rows_present + first, true, bytes / factor->row_bytes);
}

/* The rank whose comm_share of the words has this one. */
static int owner_of(int word, int words, int size) {
  int rank = (int)((int64_t)word * size / words);
  while (range_part(words, rank, size).first > word) rank--;
  while (rank + 1 < size && range_part(words, rank + 1, size).first <= word) rank++;
  return rank;
}

/* Marks the ranks that need a piece: the owners of its words, or for the factor, one a node. */
static void find_takers(const Checkpoint *self, const Bundle *piece, bool *takes) {
  const int size = comm_size(self->run->comm);
  const int *words = bundle_get(piece, "words", NULL);
  for (size_t i = 0, count = bundle_count(piece, "words", sizeof(int)); i < count; i++)
    if (words[i] < self->word_count) takes[owner_of(words[i], self->word_count, size)] = true;
  if (!self->whitening || !bundle_get(piece, "factor", NULL)) return;
  /* Nodes are numbered in the order of their leaders. */
  const int *node_of_rank = self->whitening->factor->topology->node_of_rank;
  for (int rank = 0, node = 0; rank < size; rank++) {
    takes[rank] = node_of_rank[rank] == node;
    node += takes[rank];
  }
}

/* On the first rank. An empty message tells each of the others that no more will come. */
static void deal_pieces(Checkpoint *self, bool *rows_present) {
  const Run *run = self->run;
  const int size = comm_size(run->comm);
  for (int index = 0;; index++) {
    g_autoptr(Bundle) piece = run->host->load_piece(run->host, index);
    if (!piece) break;
    g_autofree bool *takes = g_new0(bool, size);
    g_autoptr(GBytes) packed = size > 1 ? bundle_pack(piece) : NULL;
    find_takers(self, piece, takes);
    for (int rank = 1; rank < size; rank++)
      if (takes[rank])
        MPI_Send(g_bytes_get_data(packed, NULL), narrow(g_bytes_get_size(packed)), MPI_BYTE, rank,
                 TAG_PIECE, run->comm);
    restore_words(self, piece, self->finished);
    restore_factor(self, piece, rows_present);
  }
  for (int rank = 1; rank < size; rank++) MPI_Send(NULL, 0, MPI_BYTE, rank, TAG_PIECE, run->comm);
}

static void take_pieces(Checkpoint *self, bool *rows_present) {
  for (;;) {
    MPI_Status waiting;
    int bytes = 0;
    MPI_Probe(0, TAG_PIECE, self->run->comm, &waiting);
    MPI_Get_count(&waiting, MPI_BYTE, &bytes);
    g_autofree char *packed = g_malloc(bytes);
    MPI_Recv(packed, bytes, MPI_BYTE, 0, TAG_PIECE, self->run->comm, MPI_STATUS_IGNORE);
    if (!bytes) return;
    g_autoptr(Bundle) piece = bundle_unpack(packed, bytes);
    restore_words(self, piece, self->finished);
    restore_factor(self, piece, rows_present);
  }
}

Checkpoint *checkpoint_open(const Run *run, OutputLayer *layer, Whitening *whitening) {
  Checkpoint *self = g_new(Checkpoint, 1);
  *self = (Checkpoint){.run = run,
                       .layer = layer,
                       .whitening = whitening,
                       .word_count = layer->words.count,
                       .finished = g_new0(bool, layer->words.count + 1),
                       .unsaved = g_array_new(FALSE, FALSE, sizeof(int))};
  comm_reduce(run->comm, &self->word_count, 1, MPI_INT, MPI_SUM);
  g_autofree bool *rows_present = g_new0(bool, layer->stride);
  if (comm_rank(run->comm) == 0)
    deal_pieces(self, rows_present);
  else
    take_pieces(self, rows_present);
  comm_reduce(run->comm, &self->restored_words, 1, MPI_INT, MPI_SUM);
  if (!whitening) return self;
  self->factor_saved = !memchr(rows_present, false, whitening->units);
  MPI_Bcast(&self->factor_saved, 1, MPI_C_BOOL, 0, run->comm);
  /* What there is of a factor that was not saved whole would be merged into the new one. */
  if (!self->factor_saved && memchr(rows_present, true, whitening->units))
    memset(whitening->factor->data, 0, whitening->factor->bytes);
  shared_rows_publish(whitening->factor, (Range){0, 0});
  return self;
}

void checkpoint_destroy(Checkpoint *self) {
  if (!self) return;
  g_free(self->finished);
  g_array_unref(self->unsaved);
  g_free(self);
}

static void save_factor(Checkpoint *self) {
  const SharedRows *factor = self->whitening->factor;
  const Range own = comm_share(self->run->comm, self->whitening->units);
  const int each = (int)MAX(1, PIECE_BYTES / factor->row_bytes);
  for (int at = 0; at < own.count; at += each) {
    g_autoptr(Bundle) piece = bundle_create();
    bundle_add_int(piece, "first_row", own.first + at);
    bundle_add(piece, "factor", (const char *)factor->data + (own.first + at) * factor->row_bytes,
               MIN(each, own.count - at) * factor->row_bytes);
    self->run->host->save_piece(self->run->host, piece);
  }
  self->factor_saved = true;
}

static void save_words(Checkpoint *self) {
  const size_t row_bytes = self->layer->stride * sizeof(float);
  for (guint at = 0; at < self->unsaved->len;) {
    g_autoptr(Bundle) piece = bundle_create();
    bundle_add_int(piece, "revision", COHORT_REVISION);
    for (size_t bytes = 0; at < self->unsaved->len && bytes < PIECE_BYTES; bytes += row_bytes) {
      const int word = g_array_index(self->unsaved, int, at++);
      bundle_add_int(piece, "words", word);
      bundle_add(piece, "weights", word_weights(self->layer, word), row_bytes);
      bundle_add(piece, "levels", word_thresholds(self->layer, word), sizeof(Thresholds));
    }
    self->run->host->save_piece(self->run->host, piece);
  }
  g_array_set_size(self->unsaved, 0);
}

void checkpoint_add(Checkpoint *self, const int *words, int count) {
  g_array_append_vals(self->unsaved, words, count);
  if (!self->run->host->checkpoint_due(self->run->host)) return;
  if (self->whitening && !self->factor_saved) save_factor(self);
  save_words(self);
}
