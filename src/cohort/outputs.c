/* The cohort model's outputs. */
#include "cohort/cohort.h"

#define OF_RUN(name, type, units, decimals, text)                                                  \
  { name, type, PER_RUN, {NULL}, units, text, .summary_decimals = (decimals) }
#define SHARE(name, decimals, text) OF_RUN(name, VALUE_DOUBLE, "1", decimals, text)
#define COUNT(name, decimals, text) OF_RUN(name, VALUE_INT, "1", decimals, text)
#define MEGABYTES(name, text) OF_RUN(name, VALUE_DOUBLE, "MB", 0, text)
#define OF_STAGE(name, units, text)                                                                \
  { name, VALUE_DOUBLE, PER_RUN, {"stage"}, units, .help = (text) }
/* On a ragged axis. */
#define ROW(axis, name, type, units, text)                                                         \
  { name, type, RAGGED, {axis}, units, .help = (text) }
#define LABEL(axis, name, type, units, text)                                                       \
  { name, type, RAGGED, {axis}, units, text, .identifies_row = true }
#define COLUMN(axis, name, heading, type, units, text)                                             \
  { name, type, RAGGED, {axis}, units, text, .column = (heading) }

const Output COHORT_OUTPUTS[] = {
    COUNT("word_count", -1, "distinct pronunciations"),
    COUNT("prefix_count", -1, "distinct prefixes"),
    SHARE("word_accuracy", 4, "words whose active set is the true cohort after every phone"),
    SHARE("word_recognition", 0, "words that have a recognition point"),
    SHARE("active_share", 0, "phones of words after which any word is active"),
    SHARE("boundary_detection", 4,
          "boundaries that can be detected, follow an active word, and give an empty set or no "
          "subset"),
    SHARE("boundary_detection_literal", 4, "the same where it is not a subset: the paper's test"),
    SHARE("boundary_ceiling", 4, "boundaries where the word plus the next phone begins no word"),
    SHARE("false_boundaries", 4, "phones within words at which the boundary rule fires"),
    COUNT("boundary_count", 0, "boundaries tested"),
    COUNT("state_collisions", -1, "prefixes that share their state with another"),
    COUNT("unsettled_states", -1, "states that reached settle_steps"),

    SHARE("identification_accuracy", 4,
          "softmax: misheard words that are named at their end, among the words of that length and "
          "without the prior"),
    SHARE("ideal_identification_accuracy", 4, "the same for the ideal listener"),
    SHARE("clean_identification_accuracy", 4, "softmax: the same for words heard right"),
    OF_RUN("identification_tokens", VALUE_DOUBLE, "1", 0, "misheard words tested"),

    COUNT("speech_utterances", -1, "utterances heard as running speech"),
    OF_RUN("speech_utterances_given", VALUE_DOUBLE, "1", -1,
           "those, and the ones left out for a word that was not learnt"),
    SHARE("speech_precision", 4, "detected boundaries that are real, in running speech"),
    SHARE("speech_recall", 4, "real boundaries that are detected, in running speech"),
    SHARE("speech_f_score", 4, "harmonic mean of speech_precision and speech_recall"),
    SHARE("speech_word_accuracy", 4, "best_parse: spoken words that it returns, in their places"),
    SHARE("speech_words_learnt", 4, "spoken words of test_corpus whose pronunciations were learnt"),
    SHARE("exact_listener_precision", 4, "speech_precision with the true cohorts"),
    SHARE("exact_listener_recall", 4, "speech_recall with the true cohorts"),
    SHARE("exact_listener_f_score", 4, "speech_f_score with the true cohorts"),
    SHARE("exact_listener_word_accuracy", 4, "speech_word_accuracy with the true cohorts"),

    OF_RUN("run_seconds", VALUE_DOUBLE, "s", 1,
           "time of the attempt that finished the run: its training and this test"),
    MEGABYTES("peak_memory", "most memory that any one rank held alone"),
    MEGABYTES("shared_memory", "most memory that the ranks of a node shared"),
    MEGABYTES("node_traffic", "states and factor that the first node received from others"),
    OF_STAGE("stage_seconds", "s", "time of each stage"),
    OF_STAGE("stage_memory", "MB", "peak_memory within each stage"),
    COUNT("rank_count", 0, "ranks that did the run"),
    COUNT("restored_words", 0, "words taken from a checkpoint"),

    LABEL("word_row", "word", VALUE_TEXT, NULL, "best-known spelling"),
    LABEL("word_row", "pronunciation", VALUE_TEXT, NULL, "phones"),
    ROW("word_row", "homophones", VALUE_TEXT, NULL, "other spellings, joined by |"),
    ROW("word_row", "lexicon_index", VALUE_INT, NULL,
        "place of the pronunciation in the whole lexicon, from 0"),
    ROW("word_row", "word_length", VALUE_INT, "phones", "length"),
    ROW("word_row", "word_frequency", VALUE_FLOAT, "1",
        "frequency in the ranking table or the lexicon"),
    ROW("word_row", "uniqueness_point", VALUE_INT, "phones",
        "where the true cohort is the word alone"),
    ROW("word_row", "recognition_point", VALUE_FLOAT, "phones",
        "from where the word alone is active or, with softmax, stays over response_criterion"),
    ROW("word_row", "first_error", VALUE_INT, "phones",
        "first position with a wrong active set; 0 if none"),
    ROW("word_row", "intruders", VALUE_TEXT, NULL,
        "up to five words wrongly active at first_error"),
    ROW("word_row", "missed", VALUE_INT, "1",
        "words of the cohort that were silent at first_error"),

    {"position_word", VALUE_INT, RAGGED, .axes = {"position_row"},
     .help = "index among the run's words", .identifies_row = true, .source = "word"},
    LABEL("position_row", "position", VALUE_INT, "phones", "phones heard"),
    ROW("position_row", "cohort_size", VALUE_INT, "1", "words that begin so"),
    ROW("position_row", "active_count", VALUE_INT, "1", "words active"),

    COLUMN(TRIAL_AXIS, "trial_number", "trial", VALUE_INT, NULL, "row of the trials, from 1"),
    COLUMN(TRIAL_AXIS, "trial_item", "item", VALUE_TEXT, NULL, "the trial's item, word or phones"),
    COLUMN(TRIAL_AXIS, "trial_response", "response", VALUE_TEXT, NULL,
           "the word named at the end; empty if none"),
    COLUMN(TRIAL_AXIS, "trial_correct", "correct", VALUE_FLOAT, "1",
           "whether that is the trial's word; missing if it has none"),
    COLUMN(TRIAL_AXIS, "trial_rt", "rt", VALUE_FLOAT, "phones", "the response's recognition point"),
    COLUMN(TRIAL_AXIS, "trial_entropy", "entropy", VALUE_FLOAT, "bit",
           "softmax: of the words' probabilities after the last phone"),
    COLUMN(TRIAL_AXIS, "trial_word_evidence", "word_evidence", VALUE_FLOAT, "1",
           "softmax: the top score among the words as long as the stimulus, less their mean when "
           "each is heard right"),
    COLUMN(TRIAL_AXIS, "trial_ideal_response", "ideal_response", VALUE_TEXT, NULL,
           "softmax: the ideal listener's response"),
    COLUMN(TRIAL_AXIS, "trial_ideal_correct", "ideal_correct", VALUE_FLOAT, "1",
           "whether that is the trial's word"),
    COLUMN(TRIAL_AXIS, "trial_ideal_rt", "ideal_rt", VALUE_FLOAT, "phones",
           "its recognition point"),
    COLUMN(TRIAL_AXIS, "trial_ideal_entropy", "ideal_entropy", VALUE_FLOAT, "bit", "its entropy"),
    COLUMN(TRIAL_AXIS, "trial_ideal_word_evidence", "ideal_word_evidence", VALUE_FLOAT, "1",
           "its word_evidence"),
    COLUMN(TRIAL_AXIS, "trial_heard", "heard", VALUE_TEXT, NULL,
           "the phones, after any substitutions"),
    COLUMN(TRIAL_AXIS, "trial_length", "phone_count", VALUE_INT, "phones", "how many they are"),
    COLUMN(TRIAL_AXIS, "trial_log_prior", "log_prior", VALUE_FLOAT, "1",
           "log of the trial's word's share of the frequencies"),

    COLUMN(STEP_AXIS, "step_trial", "trial", VALUE_INT, NULL, "row of the trials, from 1"),
    COLUMN(STEP_AXIS, "step_position", "position", VALUE_INT, "phones", "phones heard"),
    COLUMN(STEP_AXIS, "step_role", "role", VALUE_TEXT, NULL, "target, or one of trial_roles"),
    COLUMN(STEP_AXIS, "step_candidate", "candidate", VALUE_TEXT, NULL, "the word in that role"),
    COLUMN(STEP_AXIS, "step_score", "score", VALUE_FLOAT, "1",
           "its output less its threshold; missing if it was not learnt"),
    COLUMN(STEP_AXIS, "step_probability", "probability", VALUE_DOUBLE, "1",
           "softmax: its probability, with the prior"),
    COLUMN(STEP_AXIS, "step_ideal_probability", "ideal_probability", VALUE_DOUBLE, "1",
           "the same for the ideal listener"),
    COLUMN(STEP_AXIS, "step_in_cohort", "in_cohort", VALUE_FLOAT, "1",
           "whether it begins with what was heard: the exact listener"),

    COLUMN("score_row", "score_trial", "trial", VALUE_INT, NULL, "row of the trials, from 1"),
    {"score_word", VALUE_INT, RAGGED, .axes = {"score_row"}, .help = "index among scored_word",
     .source = "scored_word", .column = "word"},
    COLUMN("score_row", "score_final", "score", VALUE_FLOAT, "1",
           "store_scores: the word's output less its threshold, after the trial's last phone"),
    COLUMN("score_row", "score_probability", "probability", VALUE_FLOAT, "1",
           "softmax: its probability among all words, with the prior"),
    COLUMN("score_row", "score_ideal", "ideal_score", VALUE_FLOAT, "1",
           "softmax: the ideal listener's score, a log likelihood"),
    COLUMN("score_row", "score_ideal_probability", "ideal_probability", VALUE_FLOAT, "1",
           "its probability"),

    LABEL("scored_word_row", "scored_word", VALUE_TEXT, NULL, "store_scores: best-known spelling"),
    LABEL("scored_word_row", "scored_pronunciation", VALUE_TEXT, NULL, "phones"),
    ROW("scored_word_row", "scored_homophones", VALUE_TEXT, NULL, "other spellings, joined by |"),
    ROW("scored_word_row", "scored_log_prior", VALUE_FLOAT, "1",
        "log of the word's share of the frequencies"),

    LABEL("course_row", "course_word", VALUE_TEXT, NULL, "the example word"),
    LABEL("course_row", "course_kind", VALUE_TEXT, NULL, "how the scored words relate to it"),
    LABEL("course_row", "course_position", VALUE_INT, "phones", "phones heard"),
    LABEL("course_row", "course_phone", VALUE_TEXT, NULL, "the last phone heard"),
    ROW("course_row", "course_score", VALUE_FLOAT, "1", "mean output of those words"),

    ROW("example_unit", "example_previous", VALUE_FLOAT, "1",
        "the state after the example's first phone"),
    ROW("example_unit", "example_input", VALUE_FLOAT, "1", "the input of its second phone"),
    ROW("example_unit", "example_settled", VALUE_FLOAT, "1",
        "the state into which their sum settles"),
    ROW("example_unit", "example_lateral_weight", VALUE_FLOAT, "1",
        "the Mexican hat's weight from unit 0 to this one"),
    {0}};
