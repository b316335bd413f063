/* The keys of what is tested and kept. */
#include "cohort/cohort.h"

static const char *without_trials(const Parameters *parameters,
                                  const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "trials", "none") ? "there are no trials" : NULL;
}

const Key READOUT_KEYS[] = {
    {"extra_words", KEY_LIST, "none", .words = "none",
     .help = "Words to learn besides the first lexicon_size, such as [beaker, beetle]."},
    {"sentences", KEY_PATH, "none", .words = "none",
     .help = "Sentences, one a line, to hear as running speech. A corpus brings its own.",
     .test = true},
    {"trials", KEY_PATH, "none", .words = "none",
     .help = "A table of stimuli, with a column word, or phones (blends allowed), or both. "
             "Its words are learnt too.",
     .test = true, .shapes_training = true},
    {"trial_roles", KEY_LIST, "none", .words = "none",
     .help = "Columns of trials that hold competitor words, such as [cohort, rhyme, unrelated].",
     .test = true, .shapes_training = true, .idle = without_trials},
    {"word_results", KEY_CHOICE, "yes", .words = "yes no",
     .help = "Whether to store results for each word.", .test = true, .storage = true},
    {0}};
