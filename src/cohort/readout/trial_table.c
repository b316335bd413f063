/* Reads and checks the user's table of trials. */
#include "cohort/readout/trials.h"

#include "base/text.h"
#include "cohort/input/sequences.h"
#include "cohort/words/dictionary.h"
#include "cohort/words/vocabulary.h"

typedef struct {
  const Table *table;
  int phones_column, item_column; /* -1 if there is none */
  GArray *role_columns;           /* the first is the target's, or -1 */
  Dictionary *dictionary;
  const char **phones;
  GHashTable *learnt; /* the pronunciations of the saved model, or of the first run */
  Vocabulary *vocabulary;
  char *first_unlearnt;
  int unlearnt;
} Reader;

static void reader_clear(Reader *in) {
  g_array_unref(in->role_columns);
  dictionary_destroy(in->dictionary);
  g_free(in->phones);
  g_hash_table_unref(in->learnt);
  vocabulary_destroy(in->vocabulary);
  g_free(in->first_unlearnt);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static Status open_saved_lexicon(Reader *in, Dataset *file) {
  g_autofree char **pronunciations = NULL;
  size_t words = 0;
  TRY(dataset_read_all(file, "pronunciation", VALUE_TEXT, &words, &pronunciations));
  for (size_t w = 0; w < words; w++) g_hash_table_add(in->learnt, pronunciations[w]);
  TRY(dataset_read_all(file, "phone", VALUE_TEXT, &(size_t){0}, &in->phones));
  return dictionary_load(file, &in->dictionary);
}

static void open_prepared_lexicon(Reader *in, const Parameters *parameters, const Assets *assets) {
  const RunKey first_run = {.seed = (uint64_t)parameter_real(parameters, "seed")};
  in->vocabulary = vocabulary_of_run(parameters, assets, first_run);
  for (int w = 0; w < in->vocabulary->word_count; w++)
    g_hash_table_add(in->learnt, (char *)in->vocabulary->pronunciations[w]);
  in->phones = vocabulary_phones(parameters, assets);
  in->dictionary =
      dictionary_create(g_string_free(vocabulary_dictionary(parameters, assets), FALSE));
}

/* -1 if there is none. */
static Status find_column(const Table *table, const char *name, int *column) {
  *column = -1;
  for (int c = 0; c < table->columns; c++) {
    if (!table_is_named(table, c, name)) continue;
    REQUIRE(*column < 0, "%s: the columns '%s' and '%s' could both be '%s'; rename one",
            table->path, table->header[*column], table->header[c], name);
    *column = c;
  }
  return PERCEPT_OK;
}

static Status find_columns(Reader *in, const Parameters *parameters, Bundle *stimuli) {
  int column = -1;
  g_autofree char *outline = table_outline(in->table);
  TRY(find_column(in->table, "word", &column));
  TRY(find_column(in->table, "phones", &in->phones_column));
  REQUIRE(column >= 0 || in->phones_column >= 0, "%s: trials need a column 'word' or 'phones'; %s",
          in->table->path, outline);
  TRY(find_column(in->table, "item", &in->item_column));
  if (in->item_column >= 0) bundle_add_int(stimuli, REPEATED_COLUMNS, in->item_column);
  g_array_append_val(in->role_columns, column);
  bundle_add_text(stimuli, "roles", "target");
  const Value *value = parameter(parameters, "trial_roles");
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  g_auto(GStrv) roles = g_strsplit(value->text, LIST_SEPARATOR, -1);
  for (char **role = roles; *role; role++) {
    TRY(value_blame(value, table_column(in->table, *role, "trial_roles", &column)));
    bool taken = column == in->phones_column || g_str_equal(*role, "target");
    for (guint r = 0; r < in->role_columns->len; r++)
      taken |= column == g_array_index(in->role_columns, int, r);
    if (taken)
      return value_blame(value, BAD_INPUT("'%s' is the stimulus, or is listed twice", *role));
    g_array_append_val(in->role_columns, column);
    bundle_add_text(stimuli, "roles", *role);
  }
  return PERCEPT_OK;
}

static const char *cell_or_empty(const Reader *in, int row, int column) {
  return column < 0 ? "" : table_cell(in->table, row, column);
}

static Status add_named_word(Reader *in, int row, int column, Bundle *stimuli) {
  const char *spelling = cell_or_empty(in, row, column);
  const GPtrArray *pronunciations = dictionary_find(in->dictionary, spelling);
  if (g_str_equal(spelling, "NA")) pronunciations = NULL; /* R's empty cell, not the word "na" */
  if (!pronunciations && (!spelling[0] || table_is_missing(spelling))) spelling = "";
  REQUIRE(pronunciations || !spelling[0],
          "'%s', in the column '%s', is not in the lexicon; a pseudoword has only phones", spelling,
          in->table->header[column]);
  g_autoptr(GString) forms = g_string_new(NULL);
  bool learnt = !pronunciations;
  for (guint p = 0; pronunciations && p < pronunciations->len; p++) {
    g_string_append_printf(forms, "%s%s", p ? "\n" : "", (char *)pronunciations->pdata[p]);
    learnt |= g_hash_table_contains(in->learnt, pronunciations->pdata[p]);
  }
  if (!learnt && !in->first_unlearnt)
    in->first_unlearnt = g_strdup_printf("'%s' on line %d", spelling, table_line(in->table, row));
  in->unlearnt += !learnt;
  bundle_add_text(stimuli, "named", spelling);
  bundle_add_text(stimuli, "forms", forms->str);
  return PERCEPT_OK;
}

static Status add_trial(Reader *in, int row, Sequences *checked, Bundle *stimuli) {
  const char *phones = cell_or_empty(in, row, in->phones_column);
  const char *word = cell_or_empty(in, row, g_array_index(in->role_columns, int, 0));
  if (table_is_missing(phones) && text_find(phones, in->phones) < 0) phones = "";
  const bool has_word = !g_str_equal(word, "NA") &&
                        (!table_is_missing(word) || dictionary_find(in->dictionary, word));
  REQUIRE(phones[0] || has_word, "the trial has neither a word nor phones");
  if (phones[0]) TRY(sequences_read(checked, phones));
  bundle_add_text(stimuli, "items", cell_or_empty(in, row, in->item_column));
  bundle_add_text(stimuli, "phones", phones);
  for (guint r = 0; r < in->role_columns->len; r++)
    TRY(add_named_word(in, row, g_array_index(in->role_columns, int, r), stimuli));
  return PERCEPT_OK;
}

Status word_trials_read(const Parameters *parameters, Assets *assets, Dataset *file,
                        const Trials *trials, Bundle *stimuli) {
  const Table *table = trials->table;
  g_auto(Reader) in = {.table = table,
                       .role_columns = g_array_new(FALSE, FALSE, sizeof(int)),
                       .learnt = g_hash_table_new(g_str_hash, g_str_equal)};
  TRY(find_columns(&in, parameters, stimuli));
  if (file)
    TRY(open_saved_lexicon(&in, file));
  else
    open_prepared_lexicon(&in, parameters, assets);
  g_auto(Sequences) checked = sequences_create(in.phones);
  for (int row = 0; row < table->rows; row++)
    TRY_AT(add_trial(&in, row, &checked, stimuli), "%s:%d: ", table->path, table_line(table, row));
  if (in.unlearnt)
    assets_warn(assets,
                "%s: words that are in the lexicon but not among the %u learnt have no score, and "
                "are never the response: %d, such as %s.",
                trials->label, g_hash_table_size(in.learnt), in.unlearnt, in.first_unlearnt);
  return PERCEPT_OK;
}
