#include "lexicon/ranking.h"

#include <math.h>

#include "base/files.h"
#include "base/text.h"
#include "lexicon/counts.h"
#include "lexicon/source.h"

/* A score for each spelling, whatever its case. */
typedef struct {
  GHashTable *slot_of; /* folded spelling -> first entry + 1 */
  int *slots;          /* for each entry */
  double *scores;
} Board;

static double *score_of(const Board *board, const char *folded) {
  const int slot = GPOINTER_TO_INT(g_hash_table_lookup(board->slot_of, folded));
  return slot ? &board->scores[slot - 1] : NULL;
}

/* SCOWL sorts words into bands from 10, the commonest, up. Those beyond 70 are barely words. */
static Status score_by_scowl(Assets *assets, const Board *board) {
  static const int bands[] = {10, 20, 35, 40, 50, 55, 60, 70};
  static const char *const lists[] = {"english-words", "american-words"};
  g_autofree char *folder = installed_data("dict/scowl");
  REQUIRE(folder, "SCOWL is not installed: install scowl, or give a table of word frequencies");
  for (size_t i = 0; i < G_N_ELEMENTS(bands) * G_N_ELEMENTS(lists); i++) {
    const int band = bands[i / G_N_ELEMENTS(lists)];
    g_autofree char *label = g_strdup_printf("scowl/%s.%d", lists[i % G_N_ELEMENTS(lists)], band);
    g_autofree char *path = g_build_filename(folder, strchr(label, '/'), NULL);
    g_autofree char *text = NULL;
    if (!path_exists(path)) continue;
    TRY(assets_read_text(assets, path, label, &text));
    for (Lines in = lines_of(text); lines_next(&in);) {
      double *score = score_of(board, in.line);
      if (score) *score = fmax(*score, -band);
    }
  }
  return PERCEPT_OK;
}

static Status score_by_table(Assets *assets, const Value *value, const Board *board) {
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_autoptr(Counts) counts = NULL;
  TRY(assets_read_value(assets, value, &path, &text));
  TRY(counts_parse(path, text, &counts));
  for (int row = 0; row < counts->rows; row++) {
    g_autofree char *folded = text_fold(counts->items[row]);
    double *score = score_of(board, folded);
    if (score) *score = fmax(*score, 0) + counts->values[row];
  }
  return PERCEPT_OK;
}

static Status score_spellings(Assets *assets, const Value *value, GArray *entries, double *scores) {
  g_autoptr(GHashTable) slot_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree int *slots = g_new(int, entries->len);
  const Board board = {slot_of, slots, scores};
  for (guint e = 0; e < entries->len; e++) {
    g_autofree char *folded = text_fold(g_array_index(entries, Entry, e).spelling);
    const double *earlier = score_of(&board, folded);
    slots[e] = earlier ? (int)(earlier - scores) : (int)e;
    if (!earlier) g_hash_table_insert(slot_of, g_steal_pointer(&folded), GINT_TO_POINTER(e + 1));
  }
  const bool scowl = g_str_equal(value->text, "scowl");
  TRY(scowl ? score_by_scowl(assets, &board) : score_by_table(assets, value, &board));
  for (guint e = 0; e < entries->len; e++) {
    scores[e] = scores[slots[e]];
    if (!scowl) g_array_index(entries, Entry, e).frequency = isinf(scores[e]) ? NAN : scores[e];
  }
  return PERCEPT_OK;
}

Status ranking_score(const Parameters *parameters, Assets *assets, Lexicon *lexicon,
                     double **scored) {
  const Value *value = parameter(parameters, "word_ranking");
  GArray *entries = lexicon->entries;
  const bool own = g_str_equal(value->text, "lexicon");
  double *scores = *scored = g_new(double, entries->len);
  for (guint e = 0; e < entries->len; e++)
    scores[e] = fmax(-INFINITY, own ? g_array_index(entries, Entry, e).frequency : NAN);
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  if (!own) TRY(score_spellings(assets, value, entries, scores));
  guint ranked = 0;
  for (guint e = 0; e < entries->len; e++) ranked += !isinf(scores[e]);
  if (!ranked)
    return value_blame(value, BAD_INPUT("%s ranks none of the lexicon's words", value->text));
  assets_note(assets, "Ranking %s: %u of %u entries are ranked; the rest come last.", value->text,
              ranked, entries->len);
  return PERCEPT_OK;
}
