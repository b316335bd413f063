/* A checkpoint is a list of pieces. Each has some rows of the whitening's factor, or some words. An
   exact decoder saves a word once, when it is finished. The softmax saves all of them again and
   again, and only the last complete copy counts. */
#include "cohort/learning/shared/training.h"

enum { PIECE_BYTES = 4 << 20, TAG_PIECE = 1 };

static Bundle *load_piece(const Training *self, int index) {
  return self->network->run->host->load_piece(self->network->run->host, index);
}

/* Finds the `sets` of the last complete copy, and returns the first piece that it has. */
static int find_last_copy(Training *self) {
  typedef struct {
    int first_piece, words;
    bool has[];
  } Copy;
  const int word_count = self->network->vocabulary->word_count;
  g_autoptr(GHashTable) copies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  for (int index = 0, first_piece = 0;; index++) {
    g_autoptr(Bundle) piece = load_piece(self, index);
    if (!piece) return first_piece;
    const int sets = bundle_int(piece, "sets"), *words = bundle_get(piece, "words", NULL);
    Copy *copy = g_hash_table_lookup(copies, GINT_TO_POINTER(sets));
    if (!copy) {
      copy = g_malloc0(sizeof(Copy) + word_count * sizeof(bool));
      copy->first_piece = index;
      g_hash_table_insert(copies, GINT_TO_POINTER(sets), copy);
    }
    for (size_t i = 0; i < bundle_count(piece, "words", sizeof(int)); i++) {
      copy->words += !copy->has[words[i]];
      copy->has[words[i]] = true;
    }
    if (copy->words < word_count || sets <= self->sets) continue;
    self->sets = sets;
    self->network->unsettled_in_training = bundle_int(piece, "unsettled");
    first_piece = copy->first_piece;
  }
}

static void restore_words(Training *self, const Bundle *piece) {
  const OutputLayer *layer = self->network->layer;
  const int *words = bundle_get(piece, "words", NULL);
  const float *weights = bundle_get(piece, "weights", NULL);
  const Thresholds *thresholds = bundle_get(piece, "thresholds", NULL);
  for (size_t i = 0; i < bundle_count(piece, "thresholds", sizeof(Thresholds)); i++) {
    if (!layer_owns(layer, words[i])) continue;
    memcpy(word_weights(layer, words[i]), weights + i * layer->stride,
           layer->stride * sizeof(float));
    *word_thresholds(layer, words[i]) = thresholds[i];
    self->restored[words[i] - layer->words.first] = true;
  }
}

static void restore_factor(const SharedRows *factor, const Bundle *piece, bool *rows_present) {
  size_t bytes = 0;
  const void *rows = bundle_get(piece, "factor", &bytes);
  if (!rows) return;
  const size_t first = bundle_int(piece, "first_row");
  memcpy((char *)factor->data + first * factor->row_bytes, rows, bytes);
  memset(rows_present + first, true, bytes / factor->row_bytes);
}

/* A piece was saved by one rank, so its words lie close together. */
static void send_to_owners(const CohortNetwork *network, const Bundle *piece) {
  const int *words = bundle_get(piece, "words", NULL), size = comm_size(network->run->comm);
  int lowest = INT_MAX, highest = -1;
  for (size_t i = 0, count = bundle_count(piece, "words", sizeof(int)); i < count; i++) {
    lowest = MIN(lowest, words[i]);
    highest = MAX(highest, words[i]);
  }
  g_autoptr(GBytes) packed = size > 1 && words ? bundle_pack(piece) : NULL;
  for (int rank = 1; rank < size; rank++) {
    const Range own = range_part(network->vocabulary->word_count, rank, size);
    if (highest < own.first || lowest >= own.first + own.count) continue;
    MPI_Send(g_bytes_get_data(packed, NULL), narrow(g_bytes_get_size(packed)), MPI_BYTE, rank,
             TAG_PIECE, network->run->comm);
  }
}

/* On the first rank. An empty message tells each of the others that no more will come. */
static void deal_pieces(Training *self) {
  const CohortNetwork *network = self->network;
  const SharedRows *factor = self->lacks_factor ? self->whitening->factor : NULL;
  const int units = network->field->units;
  g_autofree bool *rows_present = g_new0(bool, units);
  const int first = network->options.learning.decoder == DECODER_SOFTMAX ? find_last_copy(self) : 0;
  for (int index = first;; index++) {
    g_autoptr(Bundle) piece = load_piece(self, index);
    if (!piece) break;
    if (bundle_int(piece, "sets") != self->sets) continue;
    send_to_owners(network, piece);
    restore_words(self, piece);
    if (factor) restore_factor(factor, piece, rows_present);
  }
  for (int rank = 1; rank < comm_size(network->run->comm); rank++)
    MPI_Send(NULL, 0, MPI_BYTE, rank, TAG_PIECE, network->run->comm);
  self->lacks_factor = factor && memchr(rows_present, false, units);
  /* What there is of a factor that was not saved whole would be merged into the new one. */
  if (self->lacks_factor && memchr(rows_present, true, units))
    memset(factor->data, 0, factor->bytes);
}

static void take_pieces(Training *self, MPI_Comm comm) {
  for (;;) {
    MPI_Status waiting;
    int bytes = 0;
    MPI_Probe(0, TAG_PIECE, comm, &waiting);
    MPI_Get_count(&waiting, MPI_BYTE, &bytes);
    g_autofree char *packed = g_malloc(bytes);
    MPI_Recv(packed, bytes, MPI_BYTE, 0, TAG_PIECE, comm, MPI_STATUS_IGNORE);
    if (!bytes) return;
    g_autoptr(Bundle) piece = bundle_unpack(packed, bytes);
    restore_words(self, piece);
  }
}

void checkpoint_restore(Training *self) {
  CohortNetwork *network = self->network;
  MPI_Comm comm = network->run->comm;
  const bool lacked_factor = self->lacks_factor;
  if (comm_rank(comm) == 0)
    deal_pieces(self);
  else
    take_pieces(self, comm);
  for (int i = 0; i < network->layer->words.count; i++)
    network->restored_words += self->restored[i];
  comm_reduce(comm, &network->restored_words, 1, MPI_INT, MPI_SUM);
  MPI_Bcast(&self->sets, 1, MPI_INT, 0, comm);
  MPI_Bcast(&network->unsettled_in_training, 1, MPI_INT, 0, comm);
  MPI_Bcast(&self->lacks_factor, 1, MPI_C_BOOL, 0, comm);
  if (lacked_factor && !self->lacks_factor) shared_rows_merge(self->whitening->factor);
}

static void save_factor(const Run *run, const Whitening *whitening) {
  const SharedRows *factor = whitening->factor;
  const Range own = comm_share(run->comm, whitening->units);
  const int each = (int)MAX(1, PIECE_BYTES / factor->row_bytes);
  for (int at = 0; at < own.count; at += each) {
    g_autoptr(Bundle) piece = bundle_create();
    bundle_add_int(piece, "first_row", own.first + at);
    bundle_add(piece, "factor", (const char *)factor->data + (own.first + at) * factor->row_bytes,
               MIN(each, own.count - at) * factor->row_bytes);
    run->host->save_piece(run->host, piece);
  }
}

void checkpoint_save(Training *self) {
  const CohortNetwork *network = self->network;
  const size_t row_bytes = network->layer->stride * sizeof(float);
  if (self->lacks_factor) save_factor(network->run, self->whitening);
  self->lacks_factor = false;
  for (guint at = 0; at < self->unsaved->len;) {
    g_autoptr(Bundle) piece = bundle_create();
    bundle_add_int(piece, "sets", self->sets);
    bundle_add_int(piece, "unsettled", network->unsettled_in_training);
    for (size_t bytes = 0; at < self->unsaved->len && bytes < PIECE_BYTES; bytes += row_bytes) {
      const int word = g_array_index(self->unsaved, int, at++);
      bundle_add_int(piece, "words", word);
      bundle_add(piece, "weights", word_weights(network->layer, word), row_bytes);
      bundle_add(piece, "thresholds", word_thresholds(network->layer, word), sizeof(Thresholds));
    }
    network->run->host->save_piece(network->run->host, piece);
  }
  g_array_set_size(self->unsaved, 0);
}

void checkpoint_add(Training *self, const int *words, int count) {
  Host *host = self->network->run->host;
  g_array_append_vals(self->unsaved, words, count);
  if (host->checkpoint_due(host)) checkpoint_save(self);
}
