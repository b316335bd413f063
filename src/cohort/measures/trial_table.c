/* Reads and checks the user's table of trials. */
#include "cohort/measures/trials.h"

#include "base/text.h"
#include "cohort/input/confusions.h"
#include "cohort/input/questions.h"
#include "cohort/measures/final_scores.h"
#include "cohort/measures/recorded_trials.h"
#include "cohort/words/trial_columns.h"
#include "cohort/words/vocabulary.h"

typedef struct {
  const Table *table;
  TrialColumns columns;
  Dictionary *dictionary;
  const char **phones;
  CohortNetwork *loaded; /* NULL in a study, which learns all the words */
  char *first_unlearnt;
  int unlearnt, forms, questions;
  bool graded;
} Reader;

static void reader_clear(Reader *in) {
  trial_columns_clear(&in->columns);
  g_free(in->first_unlearnt);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool is_learnt(const Reader *in, const char *pronunciation) {
  return !in->loaded || network_find_pronunciation(in->loaded, pronunciation) >= 0;
}

static const char *cell_or_empty(const Reader *in, int row, int column) {
  return column < 0 ? "" : table_cell(in->table, row, column);
}

static Status add_named_word(Reader *in, int row, int role, Bundle *stimuli) {
  const char *spelling = trial_word(in->table, &in->columns, row, role);
  const GPtrArray *pronunciations = dictionary_find(in->dictionary, spelling);
  if (!pronunciations && (!spelling[0] || table_is_missing(spelling))) spelling = "";
  REQUIRE(pronunciations || !spelling[0],
          "'%s', in the column '%s', is not in the lexicon; a pseudoword has only phones", spelling,
          in->table->header[g_array_index(in->columns.words, int, role)]);
  bool learnt = !pronunciations;
  for (guint p = 0; pronunciations && p < pronunciations->len; p++) {
    bundle_add_text(stimuli, "forms", pronunciations->pdata[p]);
    in->forms++;
    learnt = learnt || is_learnt(in, pronunciations->pdata[p]);
  }
  if (!learnt && !in->first_unlearnt)
    in->first_unlearnt = g_strdup_printf("'%s' on line %d", spelling, table_line(in->table, row));
  in->unlearnt += !learnt;
  bundle_add_text(stimuli, "named", spelling);
  bundle_add_int(stimuli, "form_starts", in->forms);
  return PERCEPT_OK;
}

/* "" if the cell has a mark for a missing value, which is neither noise nor a phone. */
static const char *filled_cell(const Reader *in, int row, int column) {
  const char *cell = cell_or_empty(in, row, column);
  if (column == in->columns.phones && g_str_equal(cell, "?")) return cell;
  return table_is_missing(cell) && text_find(cell, in->phones) < 0 ? "" : cell;
}

/* The pronunciation that a word without `phones` is spoken with. */
static const char *spoken_form(const Reader *in, const char *word) {
  const GPtrArray *forms = dictionary_find(in->dictionary, word);
  for (guint f = 0; f < forms->len; f++)
    if (is_learnt(in, forms->pdata[f])) return forms->pdata[f];
  return forms->pdata[0];
}

/* `stimulus` is the trial's phones, or "" if it speaks its word. */
static Status add_question(Reader *in, int row, const char *stimulus, Bundle *stimuli) {
  const char *position = filled_cell(in, row, in->columns.ask_position);
  const char *phones = filled_cell(in, row, in->columns.ask_phones);
  bundle_add_text(stimuli, "ask_positions", position);
  bundle_add_text(stimuli, "ask_phones", phones);
  if (!position[0] && !phones[0]) return PERCEPT_OK;
  in->questions++;
  REQUIRE(in->graded, "the trial asks about a phone, which only decoder: softmax can judge");
  if (!stimulus[0]) stimulus = spoken_form(in, trial_word(in->table, &in->columns, row, 0));
  g_auto(Sequences) spoken = sequences_create(in->phones);
  TRY(sequences_read(&spoken, stimulus));
  g_auto(Question) question = {0};
  return question_read(position, phones, &spoken, sequence_at(&spoken, 0).count, &question);
}

static Status add_trial(Reader *in, int row, Sequences *checked, Bundle *stimuli) {
  const char *phones = filled_cell(in, row, in->columns.phones);
  const char *word = trial_word(in->table, &in->columns, row, 0);
  const bool has_word = !table_is_missing(word) || dictionary_find(in->dictionary, word);
  REQUIRE(phones[0] || has_word || trials_are_recorded(&in->columns),
          "the trial has neither a word nor phones");
  if (phones[0]) TRY(sequences_read(checked, phones));
  bundle_add_text(stimuli, "items", cell_or_empty(in, row, in->columns.item));
  bundle_add_text(stimuli, "phones", phones);
  for (int role = 0; role < (int)in->columns.words->len; role++)
    TRY(add_named_word(in, row, role, stimuli));
  const bool may_ask = in->columns.ask_position >= 0 || in->columns.ask_phones >= 0;
  return may_ask ? add_question(in, row, phones, stimuli) : PERCEPT_OK;
}

static Status check_score_count(const Reader *in, const Parameters *parameters,
                                const Assets *assets) {
  if (!parameter_is(parameters, "store_scores", "yes")) return PERCEPT_OK;
  g_autoptr(Vocabulary) vocabulary =
      in->loaded ? NULL : vocabulary_of_run(parameters, assets, (RunKey){0, 0});
  const int words = (in->loaded ? in->loaded->vocabulary : vocabulary)->word_count;
  REQUIRE((double)in->table->rows * words <= MOST_FINAL_SCORES,
          "store_scores would keep %d trials x %d words, and the limit is %d scores; with these "
          "words, give at most %d trials at a time",
          in->table->rows, words, MOST_FINAL_SCORES, MOST_FINAL_SCORES / words);
  return PERCEPT_OK;
}

/* Release 1.1.0 carried a column `audio` along, as it does any other. */
static Status check_unrecorded(const Parameters *parameters, Assets *assets, const Trials *trials) {
  const char *lacking = ear_wanted(parameters) ? "the trials have no column 'audio'"
                                               : "the model has no ear; see the key ear";
  REQUIRE(!playlist_degrades(parameters), "%s: test_masker and test_channels need sound, but %s",
          trials->table->path, lacking);
  if (table_has_named(trials->table, "audio posteriors"))
    assets_warn(assets, "%s: the recordings are not heard, and words are spoken as phones: %s.",
                trials->label, lacking);
  return PERCEPT_OK;
}

Status word_trials_read(const Parameters *parameters, Assets *assets, void *loaded,
                        const Trials *trials, Bundle *stimuli) {
  const Table *table = trials->table;
  g_auto(Reader) in = {
      .table = table, .loaded = loaded, .graded = parameter_is(parameters, "decoder", "softmax")};
  TRY(trial_columns_find(table, parameters, &in.columns));
  if (in.columns.item >= 0) bundle_add_int(stimuli, REPEATED_COLUMNS, in.columns.item);
  for (guint role = 0; role < in.columns.roles->len; role++)
    bundle_add_text(stimuli, "roles", in.columns.roles->pdata[role]);
  g_autoptr(Dictionary) of_study = loaded ? NULL : dictionary_of_lexicon(parameters, assets);
  g_autofree const char **phones_of_study = loaded ? NULL : vocabulary_phones(parameters, assets);
  in.dictionary = loaded ? in.loaded->dictionary : of_study;
  in.phones = loaded ? in.loaded->vocabulary->phones : phones_of_study;
  TRY(check_score_count(&in, parameters, assets));
  TRY(confusions_read(parameters, assets, IN_TESTS, in.phones, stimuli));
  if (trials_are_recorded(&in.columns))
    TRY(recorded_trials_read(parameters, assets, loaded ? in.loaded->ear : NULL, trials,
                             &in.columns, stimuli));
  else
    TRY(check_unrecorded(parameters, assets, trials));
  bundle_add_int(stimuli, "form_starts", 0);
  g_auto(Sequences) checked = sequences_create(in.phones);
  for (int row = 0; row < table->rows; row++)
    TRY_AT(add_trial(&in, row, &checked, stimuli), "%s:%d: ", table->path, table_line(table, row));
  if (in.questions && parameter_real(parameters, "test_noise") > 0)
    assets_warn(assets,
                "%s: phones are not judged under test_noise, which is on the field alone. To make "
                "a phone unclear, blend it with noise, as in S+?:0.5.",
                trials->label);
  if (in.unlearnt)
    assets_warn(assets,
                "%s: words that are in the lexicon but not among the %d learnt have no score, and "
                "are never the response: %d, such as %s.",
                trials->label, in.loaded->vocabulary->word_count, in.unlearnt, in.first_unlearnt);
  return PERCEPT_OK;
}
