/* The keys of what is tested and kept. */
#include "cohort/cohort.h"
#include "cohort/words/vocabulary.h"

static const char *without_trials(const Parameters *parameters,
                                  const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "trials", "none") ? "there are no trials" : NULL;
}

static const char *without_priors(const Parameters *parameters, const Assets *assets) {
  if (unless_softmax(parameters, assets) && !parameter_is(parameters, "speech_rule", "best_parse"))
    return "the decoder is not softmax, and speech_rule is not best_parse";
  g_autoptr(Vocabulary) vocabulary = vocabulary_whole(parameters, assets);
  for (int word = 0; word < vocabulary->word_count; word++)
    if (vocabulary->frequencies[word] > 0) return NULL;
  return "the words have no frequencies; give word_ranking a table of them";
}

const Key READOUT_KEYS[] = {
    {"extra_words", KEY_LIST, "none", .words = "none",
     .help = "Words to learn besides the first lexicon_size, such as [beaker, beetle]."},
    {"sentences", KEY_PATH, "none", .words = "none",
     .help = "Sentences, one a line, to hear as running speech. A corpus brings its own.",
     .test = true},
    {"test_corpus", KEY_PATH, "none", .words = "none",
     .help = "Another corpus to hear in their place, with the words that were not learnt. Of a "
             "TIMIT that has parts, TEST.",
     .test = true},
    {"speech_rule", KEY_CHOICE, "paper", .words = "paper best_parse",
     .help = "How running speech is divided: where the cohort ends, or into the likeliest chain of "
             "words.",
     .test = true},
    {"trials", KEY_PATH, "none", .words = "none",
     .help = "A table of stimuli, with a column word, or phones (blends allowed), or both. "
             "Its words are learnt too.",
     .test = true, .shapes_training = true},
    {"trial_roles", KEY_LIST, "none", .words = "none",
     .help = "Columns of trials that hold competitor words, such as [cohort, rhyme, unrelated].",
     .test = true, .shapes_training = true, .idle = without_trials},
    {"frequency_weight", KEY_REAL, "1", 0, 10,
     .help = "Multiplies each word's log frequency as its prior, for softmax and best_parse; 0 is "
             "none.",
     .test = true, .idle = without_priors},
    {"response_criterion", KEY_REAL, "0.8", 0.5, 0.999999,
     .help = "softmax: the probability at which a word is recognised.", .test = true,
     .idle = unless_softmax},
    {"test_tokens", KEY_INTEGER, "auto", 1, 100000, "auto",
     .help = "softmax: misheard tokens of each word in the identification test; auto gives at "
             "least 10,000 in all.",
     .test = true, .idle = unless_softmax},
    {"word_results", KEY_CHOICE, "yes", .words = "yes no",
     .help = "Whether to store results for each word.", .test = true, .storage = true},
    {0}};
