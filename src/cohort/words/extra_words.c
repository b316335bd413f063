#include "cohort/words/extra_words.h"

#include "base/text.h"
#include "cohort/words/dictionary.h"
#include "cohort/words/trial_columns.h"
#include "cohort/words/vocabulary.h"
#include "model/experiment.h"

/* Whether the lexicon has the word. */
static bool add_word(Dictionary *dictionary, const char *spelling, Bundle *product) {
  const GPtrArray *pronunciations = dictionary_find(dictionary, spelling);
  for (guint p = 0; pronunciations && p < pronunciations->len; p++)
    bundle_add_text(product, "pronunciations", pronunciations->pdata[p]);
  if (pronunciations) bundle_add_text(product, "spellings", spelling);
  return pronunciations != NULL;
}

static Status add_listed(const Value *value, const Parameters *parameters, const Assets *assets,
                         Bundle *product) {
  g_auto(GStrv) words = value_items(value);
  g_autoptr(Dictionary) dictionary = dictionary_of_lexicon(parameters, assets);
  for (char **word = words; *word; word++)
    REQUIRE(add_word(dictionary, *word, product), "'%s' is not in the lexicon", *word);
  return PERCEPT_OK;
}

/* A word that the lexicon lacks is refused later, with its line, when the trials are read. */
static Status add_trial_words(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autoptr(Table) table = NULL;
  g_auto(TrialColumns) columns = {0};
  TRY(experiment_read_trials_table(parameters, assets, &table));
  TRY(trial_columns_find(table, parameters, &columns));
  g_autofree const char **words = trial_words(table, &columns);
  g_autoptr(Dictionary) dictionary = dictionary_of_lexicon(parameters, assets);
  for (const char **word = words; *word; word++) add_word(dictionary, *word, product);
  return PERCEPT_OK;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  const Value *listed = parameter(parameters, "extra_words");
  const Value *trials = experiment_trials(parameters);
  if (!g_str_equal(listed->text, "none"))
    TRY(value_blame(listed, add_listed(listed, parameters, assets, product)));
  if (trials) TRY(value_blame(trials, add_trial_words(parameters, assets, product)));
  return PERCEPT_OK;
}

static const Recipe RECIPE = {"extra words", LEXICON_KEYS " " EXTRA_WORD_KEYS, build};

Status extra_words_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &RECIPE, parameters);
}

const char **extra_pronunciations(const Parameters *parameters, const Assets *assets) {
  return bundle_texts(assets_get(assets, &RECIPE, parameters), "pronunciations", NULL);
}

TextIndex *extra_spellings(const Parameters *parameters, const Assets *assets) {
  g_autofree const char **spellings =
      bundle_texts(assets_get(assets, &RECIPE, parameters), "spellings", NULL);
  if (!spellings[0]) return NULL;
  TextIndex *named = text_index_create();
  for (const char **spelling = spellings; *spelling; spelling++) {
    g_autofree char *folded = text_fold_trimmed(*spelling);
    text_index_add(named, folded);
  }
  return named;
}
