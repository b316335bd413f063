#include "cohort/learning/softmax/snapshot.h"

enum { PIECE_BYTES = 4 << 20 };

typedef struct {
  int64_t sets, unsettled;
  Range words;
} Heading;

void snapshot_save(const Run *run, const OutputLayer *layer, Milestone reached) {
  const size_t row_bytes = layer->stride * sizeof(float);
  const int most = (int)MAX(1, PIECE_BYTES / row_bytes);
  const int end = layer->words.first + layer->words.count;
  for (int first = layer->words.first; first < end; first += most) {
    const Heading heading = {.sets = reached.sets,
                             .unsettled = reached.unsettled,
                             .words = {first, MIN(most, end - first)}};
    g_autoptr(Bundle) piece = bundle_create();
    bundle_add(piece, "heading", &heading, sizeof heading);
    bundle_add(piece, "weights", word_weights(layer, first), heading.words.count * row_bytes);
    for (int i = 0; i < heading.words.count; i++)
      bundle_add_float(piece, "zeros", word_thresholds(layer, first + i)->zero);
    run->host->save_piece(run->host, piece);
  }
}

static bool is_whole(const GArray *headings, int64_t sets, int words) {
  g_autofree bool *present = g_new0(bool, words);
  for (guint i = 0; i < headings->len; i++) {
    const Heading *heading = &g_array_index(headings, Heading, i);
    if (heading->sets == sets) memset(present + heading->words.first, true, heading->words.count);
  }
  return !memchr(present, false, words);
}

/* On the first rank: the numbers of the pieces to restore. */
static Bundle *choose_pieces(Host *host, int words) {
  g_autoptr(GArray) headings = g_array_new(FALSE, FALSE, sizeof(Heading));
  for (;;) {
    g_autoptr(Bundle) piece = host->load_piece(host, (int)headings->len);
    if (!piece) break;
    const Heading *heading = bundle_get(piece, "heading", NULL);
    const Heading damaged = {0};
    g_array_append_vals(headings, heading ? heading : &damaged, 1);
  }
  int64_t latest = 0;
  for (int i = (int)headings->len - 1; i >= 0; i--) {
    const int64_t sets = g_array_index(headings, Heading, i).sets;
    if (sets > latest && is_whole(headings, sets, words)) latest = sets;
  }
  Bundle *chosen = bundle_create();
  for (int i = 0; latest && i < (int)headings->len; i++)
    if (g_array_index(headings, Heading, i).sets == latest) bundle_add_int(chosen, "pieces", i);
  return chosen;
}

static Milestone restore_piece(const Bundle *piece, OutputLayer *layer) {
  const Heading *heading = bundle_get(piece, "heading", NULL);
  const float *weights = bundle_get(piece, "weights", NULL);
  const float *zeros = bundle_get(piece, "zeros", NULL);
  for (int i = 0; i < heading->words.count; i++) {
    const int word = heading->words.first + i;
    if (!layer_owns(layer, word)) continue;
    memcpy(word_weights(layer, word), weights + (size_t)i * layer->stride,
           layer->stride * sizeof(float));
    word_thresholds(layer, word)->zero = zeros[i];
  }
  return (Milestone){.sets = heading->sets, .unsettled = (int)heading->unsettled};
}

Milestone snapshot_restore(const Run *run, OutputLayer *layer, int words) {
  const bool first = comm_rank(run->comm) == 0;
  g_autoptr(Bundle) chosen = first ? choose_pieces(run->host, words) : NULL;
  comm_broadcast(run->comm, 0, &chosen);
  const int *numbers = bundle_get(chosen, "pieces", NULL);
  Milestone reached = {0};
  for (size_t i = 0; i < bundle_count(chosen, "pieces", sizeof(int)); i++) {
    g_autoptr(Bundle) piece = first ? run->host->load_piece(run->host, numbers[i]) : NULL;
    comm_broadcast(run->comm, 0, &piece);
    reached = restore_piece(piece, layer);
  }
  return reached;
}
