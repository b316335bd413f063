#include "lexicon/ranking.h"

#include <math.h>

#include "base/files.h"
#include "base/text.h"
#include "lexicon/counts.h"
#include "lexicon/input.h"
#include "lexicon/source.h"

/* A score for each spelling of the lexicon, whatever its case. */
typedef struct {
  TextIndex *spellings; /* folded */
  double *scores;
} SpellingScores;

static double *score_of(const SpellingScores *known, const char *folded) {
  const int spelling = text_index_find(known->spellings, folded);
  return spelling < 0 ? NULL : &known->scores[spelling];
}

/* SCOWL sorts words into bands from 10, the commonest, up. Those beyond 70 are barely words. */
static Status score_by_scowl(Assets *assets, const SpellingScores *known) {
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
      double *score = score_of(known, in.line);
      if (score) *score = fmax(*score, -band);
    }
  }
  return PERCEPT_OK;
}

/* Adds to `note` how the table was read. */
static Status score_by_table(Assets *assets, Lexicon *lexicon, const SpellingScores *known,
                             GString *note) {
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_autoptr(Counts) counts = NULL;
  const LexiconOptions *options = &lexicon->options;
  CountColumns columns = {options->word_column, options->frequency_column, options->repeats};
  /* A position in the lexicon's table says nothing of this one. */
  if (lexicon->took_word_column && table_is_number(columns.word)) columns.word = NULL;
  TRY(input_read_value(assets, options->ranking, options->encoding, &path, &text));
  TRY(counts_parse(path, text, columns, &counts));
  for (int row = 0; row < counts->table->rows; row++) {
    g_autofree char *folded = text_fold(table_text(counts->table, row, COUNTS_ITEM));
    double *score = score_of(known, folded);
    const double value = counts->values[row];
    if (score) *score = counts->only_order ? fmax(*score, value) : fmax(*score, 0) + value;
  }
  lexicon->only_order = counts->only_order;
  lexicon->took_word_column |= table_took_choice(counts->table, COUNTS_ITEM);
  g_autofree char *reading = table_reading(counts->table);
  g_string_append_printf(note, " (%s", reading);
  if (counts->added)
    g_string_append_printf(note, "; %d rows that repeat a word are added", counts->added);
  g_string_append_c(note, ')');
  return PERCEPT_OK;
}

static Status score_spellings(Assets *assets, Lexicon *lexicon, double *scores, GString *note) {
  GArray *entries = lexicon->entries;
  g_autoptr(TextIndex) spellings = text_index_create();
  g_autofree int *spelling_of = g_new(int, entries->len);
  g_autofree double *of_spelling = g_memdup2(scores, entries->len * sizeof *scores);
  for (guint e = 0; e < entries->len; e++) {
    g_autofree char *folded = text_fold(g_array_index(entries, Entry, e).spelling);
    spelling_of[e] = text_index_add(spellings, folded);
  }
  const SpellingScores known = {spellings, of_spelling};
  const bool table = value_is_file(lexicon->options.ranking);
  TRY(table ? score_by_table(assets, lexicon, &known, note) : score_by_scowl(assets, &known));
  for (guint e = 0; e < entries->len; e++) {
    scores[e] = of_spelling[spelling_of[e]];
    if (table) g_array_index(entries, Entry, e).frequency = isinf(scores[e]) ? NAN : scores[e];
  }
  return PERCEPT_OK;
}

Status ranking_score(const Parameters *parameters, Assets *assets, Lexicon *lexicon,
                     double **scored) {
  const Value *value = lexicon->options.ranking;
  GArray *entries = lexicon->entries;
  const bool own = g_str_equal(value->text, "lexicon"), none = g_str_equal(value->text, "none");
  double *scores = g_new(double, entries->len);
  *scored = scores;
  for (guint e = 0; e < entries->len; e++)
    scores[e] = fmax(-INFINITY, own ? g_array_index(entries, Entry, e).frequency : NAN);
  g_autoptr(GString) how = g_string_new(NULL);
  if (!own && !none) TRY(score_spellings(assets, lexicon, scores, how));
  const char *column = lexicon->options.word_column;
  if (column && !lexicon->took_word_column)
    return value_blame(parameter(parameters, "word_column"),
                       BAD_INPUT("no table that was read has a column '%s'", column));
  guint ranked = 0;
  for (guint e = 0; e < entries->len; e++) {
    ranked += !isinf(scores[e]);
    if (lexicon->only_order) g_array_index(entries, Entry, e).frequency = NAN;
  }
  if (none) return PERCEPT_OK;
  if (!ranked)
    return value_blame(value,
                       BAD_INPUT("%s ranks none of the lexicon's words%s", value->text, how->str));
  assets_note(assets, "Ranking %s%s: %u of %u entries are ranked; the rest come last.%s",
              value->text, how->str, ranked, entries->len,
              lexicon->only_order ? " Its values give an order but no frequencies." : "");
  return PERCEPT_OK;
}
