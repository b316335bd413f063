#include "lexicon/ranking.h"

#include <math.h>

#include "base/files.h"
#include "base/text.h"
#include "lexicon/counts.h"
#include "lexicon/input.h"
#include "lexicon/source.h"

/* A score for each spelling, whatever its case. */
typedef struct {
  TextIndex *slot_of; /* folded spelling -> its first entry */
  double *scores;
} Board;

static double *score_of(const Board *board, const char *folded) {
  const int slot = text_index_find(board->slot_of, folded);
  return slot < 0 ? NULL : &board->scores[slot];
}

bool ranking_is_table(const Parameters *parameters) {
  return !text_listed("none scowl lexicon", parameter_text(parameters, "word_ranking"));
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

static Status score_by_table(const Parameters *parameters, Assets *assets, Lexicon *lexicon,
                             const Board *board, char **reading) {
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_autoptr(Counts) counts = NULL;
  CountColumns columns = {input_choice(parameters, "word_column"),
                          input_choice(parameters, "frequency_column"), lexicon->options.repeats};
  /* A position in the lexicon's table says nothing of this one. */
  if (lexicon->took_word_column && table_is_number(columns.word)) columns.word = NULL;
  TRY(input_read(parameters, assets, "word_ranking", &path, &text));
  TRY(counts_parse(path, text, columns, &counts));
  for (int row = 0; row < counts->table->rows; row++) {
    g_autofree char *folded = text_fold(table_text(counts->table, row, COUNTS_ITEM));
    double *score = score_of(board, folded);
    const double value = counts->values[row];
    if (score) *score = counts->only_order ? fmax(*score, value) : fmax(*score, 0) + value;
  }
  lexicon->only_order = counts->only_order;
  lexicon->took_word_column |= table_took_choice(counts->table, COUNTS_ITEM);
  g_autofree char *columns_read = table_reading(counts->table);
  *reading = counts->added ? g_strdup_printf("%s; %d rows that repeat a word are added",
                                             columns_read, counts->added)
                           : g_steal_pointer(&columns_read);
  return PERCEPT_OK;
}

/* `*reading` is left NULL unless a table is read. */
static Status score_spellings(const Parameters *parameters, Assets *assets, Lexicon *lexicon,
                              double *scores, char **reading) {
  GArray *entries = lexicon->entries;
  g_autoptr(TextIndex) slot_of = text_index_create();
  g_autofree int *slots = g_new(int, entries->len);
  const Board board = {slot_of, scores};
  for (guint e = 0; e < entries->len; e++) {
    g_autofree char *folded = text_fold(g_array_index(entries, Entry, e).spelling);
    const int earlier = text_index_find(slot_of, folded);
    slots[e] = earlier < 0 ? (int)e : earlier;
    if (earlier < 0) text_index_set(slot_of, folded, (int)e);
  }
  const bool table = ranking_is_table(parameters);
  TRY(table ? score_by_table(parameters, assets, lexicon, &board, reading)
            : score_by_scowl(assets, &board));
  for (guint e = 0; e < entries->len; e++) {
    scores[e] = scores[slots[e]];
    if (table) g_array_index(entries, Entry, e).frequency = isinf(scores[e]) ? NAN : scores[e];
  }
  return PERCEPT_OK;
}

Status ranking_score(const Parameters *parameters, Assets *assets, Lexicon *lexicon,
                     double **scored) {
  const Value *value = parameter(parameters, "word_ranking");
  GArray *entries = lexicon->entries;
  const bool own = g_str_equal(value->text, "lexicon"), none = g_str_equal(value->text, "none");
  double *scores = g_new(double, entries->len);
  *scored = scores;
  for (guint e = 0; e < entries->len; e++)
    scores[e] = fmax(-INFINITY, own ? g_array_index(entries, Entry, e).frequency : NAN);
  g_autofree char *reading = NULL;
  if (!own && !none) TRY(score_spellings(parameters, assets, lexicon, scores, &reading));
  const Value *column = parameter(parameters, "word_column");
  if (lexicon->options.word_column && !lexicon->took_word_column)
    return value_blame(column, BAD_INPUT("no table that was read has a column '%s'", column->text));
  guint ranked = 0;
  for (guint e = 0; e < entries->len; e++) {
    ranked += !isinf(scores[e]);
    if (lexicon->only_order) g_array_index(entries, Entry, e).frequency = NAN;
  }
  if (none) return PERCEPT_OK;
  g_autofree char *how = reading ? g_strdup_printf(" (%s)", reading) : g_strdup("");
  if (!ranked)
    return value_blame(value,
                       BAD_INPUT("%s ranks none of the lexicon's words%s", value->text, how));
  assets_note(assets, "Ranking %s%s: %u of %u entries are ranked; the rest come last.%s",
              value->text, how, ranked, entries->len,
              lexicon->only_order ? " Its values give an order but no frequencies." : "");
  return PERCEPT_OK;
}
