/* The keys of what is tested and kept. */
#include "cohort/cohort.h"

static const char *without_trials(const Parameters *parameters,
                                  const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "trials", "none") ? "there are no trials" : NULL;
}

const Key READOUT_KEYS[] = {
    {"sentences", KEY_PATH, "none", .words = "none",
     .help = "Sentences, one a line, to hear as running speech. A corpus brings its own.",
     .test = true},
    {"trials", KEY_PATH, "none", .words = "none",
     .help = "A table of stimuli, with a column word, or phones (blends allowed), or both.",
     .test = true},
    {"trial_roles", KEY_LIST, "none", .words = "none",
     .help = "Columns of trials that hold competitor words, such as [cohort, rhyme, unrelated].",
     .test = true, .idle = without_trials},
    {"word_results", KEY_CHOICE, "yes", .words = "yes no",
     .help = "Whether to store results for each word.", .test = true, .storage = true},
    {0}};
