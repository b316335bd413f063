/* The cohort model's keys. */
#include "base/text.h"
#include "cohort/cohort.h"
#include "cohort/input/playlist.h"
#include "cohort/words/vocabulary.h"
#include "sound/vocoder.h"

static const char *without_excitation(const Parameters *parameters,
                                      const Assets *assets G_GNUC_UNUSED) {
  return parameter_real(parameters, "excitation") == 0 ? "excitation is 0" : NULL;
}

static const char *without_inhibition(const Parameters *parameters,
                                      const Assets *assets G_GNUC_UNUSED) {
  return parameter_real(parameters, "inhibition") == 0 ? "inhibition is 0" : NULL;
}

static const char *unless_margin(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "margin") ? NULL : "the decoder is not margin";
}

static const char *unless_delta(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "delta") ? NULL : "the decoder is not delta";
}

static const char *unless_by_epochs(const Parameters *parameters,
                                    const Assets *assets G_GNUC_UNUSED) {
  const bool by_epochs = text_listed("perceptron delta", parameter_text(parameters, "decoder"));
  return by_epochs ? NULL : "the decoder is neither perceptron nor delta";
}

static const char *unless_softmax(const Parameters *parameters,
                                  const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "softmax") ? NULL : "the decoder is not softmax";
}

static const char *with_softmax(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "softmax") ? "the decoder is softmax" : NULL;
}

static bool is_continuous(const Parameters *parameters) {
  if (parameter_is(parameters, "dynamics", "auto"))
    return parameter_is(parameters, "decoder", "softmax");
  return parameter_is(parameters, "dynamics", "continuous");
}

static bool parses(const Parameters *parameters) {
  if (parameter_is(parameters, "speech_rule", "auto"))
    return parameter_is(parameters, "decoder", "softmax");
  return parameter_is(parameters, "speech_rule", "best_parse");
}

static const char *unless_continuous(const Parameters *parameters,
                                     const Assets *assets G_GNUC_UNUSED) {
  return is_continuous(parameters) ? NULL : "the field's dynamics are settled";
}

static const char *without_copies(const Parameters *parameters, const Assets *assets) {
  return parameter_real(parameters, "train_noise") == 0 ? "train_noise is 0"
                                                        : with_softmax(parameters, assets);
}

static const char *without_features(const Parameters *parameters,
                                    const Assets *assets G_GNUC_UNUSED) {
  const bool has_some =
      ear_wanted(parameters) || !parameter_is(parameters, "phone_features", "none");
  return has_some ? NULL : "phone_features is none";
}

static const char *without_ear(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return ear_wanted(parameters) ? NULL : "there is no ear";
}

static const char *without_recordings(const Parameters *parameters,
                                      const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "recordings", "none") ? "there are no recordings" : NULL;
}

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

#define WITH_EAR(value) .implied = (value), .implied_by = "ear recordings"

const Key COHORT_KEYS[] = {
    /* The field's dynamics. */
    {"field_size", KEY_INTEGER, "32", 8, LARGEST_SIDE,
     .help = "Units along each side of the field."},
    {"excitation", KEY_REAL, "34", 0, 1000,
     .help = "How strongly a unit excites its near neighbours."},
    {"excitation_width", KEY_REAL, "0.8", 0.1, 6,
     .help = "How far that excitation reaches, in units.", .idle = without_excitation},
    {"inhibition", KEY_REAL, "38", 0, 1000,
     .help = "How strongly a unit inhibits its wider surround."},
    {"inhibition_width", KEY_REAL, "1.6", 0.1, 6,
     .help = "How far that inhibition reaches, in units.", .idle = without_inhibition},
    {"field_bias", KEY_REAL, "0", -100, 100, .help = "Constant input to every unit."},
    {"settle_rate", KEY_REAL, "0.3", 0.001, 1, .help = "Step size of settling."},
    {"settle_tolerance", KEY_REAL, "0.0001", 1e-6, 1,
     .help = "A state is settled when no unit's rate of change exceeds this."},
    {"settle_steps", KEY_INTEGER, "1000", 1, 100000,
     .help = "Steps after which a state is counted as unsettled."},
    {"dynamics", KEY_CHOICE, "auto", .words = "auto settled continuous", .earlier = "settled",
     .help = "Whether the field settles after each input, as in the paper, or is still moving when "
             "the next comes; auto is continuous for softmax, and settled for the others."},
    {"retention", KEY_REAL, "1.25", 0, 100, WITH_EAR("1.35"),
     .help = "continuous: how strongly earlier phones are retained.", .idle = unless_continuous},
    {"drift", KEY_REAL, "0", 0, 1, WITH_EAR("0.25"),
     .help = "continuous: how much of the retained state moves along the field at each input, "
             "which helps to tell the order of the phones.",
     .idle = unless_continuous},
    {"input_gain", KEY_REAL, "0.1", 0.001, 100, .help = "continuous: multiplies each input.",
     .idle = unless_continuous},
    {"input_steps", KEY_INTEGER, "1", 1, 1000,
     .help = "continuous: the steps for which each input moves the field.",
     .idle = unless_continuous},
    {"input_rate", KEY_REAL, "0.02", 0, 1, WITH_EAR("0.012"),
     .help = "continuous: the size of those steps.", .idle = unless_continuous},
    /* What the field hears. */
    {"pattern_deviation", KEY_REAL, "2", 0.001, 100,
     .help = "Standard deviation of the random input from which each phone's pattern is made."},
    {"phone_features", KEY_PATH, "none", .words = "none arpabet auto", WITH_EAR("auto"),
     .help = "A table of phones and their features, such as PanPhon's. Similar phones then get "
             "similar patterns, and are misheard as each other. auto is arpabet for ARPAbet's "
             "phones, and otherwise none. With none, an ear's own confusions serve."},
    {"feature_share", KEY_REAL, "1", 0, 1,
     .help = "How much of a phone's pattern comes from its features.", .idle = without_features},
    {"confusion_rate", KEY_REAL, "0.11", 0, 0.9, .default_in_1_1 = "0.14",
     .help = "softmax: the proportion of phones that are heard as another, in training and in the "
             "identification test.",
     .idle = unless_softmax},
    {"deletion_rate", KEY_REAL, "0.06", 0, 0.9, .earlier = "0",
     .help = "softmax: the proportion that are dropped.", .idle = unless_softmax},
    {"insertion_rate", KEY_REAL, "0.04", 0, 0.5, .earlier = "0",
     .help =
         "softmax: the probability that a random phone is added before a phone or after the last.",
     .idle = unless_softmax},
    {"train_confusions", KEY_PATH, "none", .words = "none",
     .help = "softmax: a confusion matrix, with a row for each spoken phone, by which those phones "
             "are misheard instead.",
     .idle = unless_softmax},
    {"train_noise", KEY_REAL, "0", 0, 10,
     .help = "Standard deviation of Gaussian noise on the field's input in training."},
    {"noise_copies", KEY_INTEGER, "40", 1, 1000,
     .help = "Noisy copies of each prefix to train on, besides the clean one.",
     .idle = without_copies},
    {"test_noise", KEY_REAL, "0", 0, 10,
     .help = "Standard deviation of Gaussian noise on the field's input in the tests.",
     .test = true},
    {"phone_confusions", KEY_PATH, "none", .words = "none",
     .help = "A confusion matrix, with a row for each spoken phone, by which phones are misheard "
             "in the tests.",
     .test = true},
    {"lesion", KEY_REAL, "0", 0, 1,
     .help = "softmax: the proportion of the field's units, chosen at random, that are silenced.",
     .test = true, .idle = unless_softmax},
    /* The ear. */
    {"ear", KEY_PATH, "none", .words = "none english",
     .help = "What turns sound into phones: the English ear that comes with percept, or a "
             "saved model whose ear is used. With none, and no recordings, the field hears phone "
             "symbols."},
    {"recordings", KEY_LIST, "none", .words = "none",
     .help = "Speech from which each run trains an ear of its own: a TIMIT or TextGrid folder, a "
             "folder of talkers with a .lab or .txt beside each sound file, or a table of audio, "
             "text and talker; or a list of those."},
    {"ear_units", KEY_INTEGER, "192", 16, 1024,
     .help = "Units in each layer of that ear, rounded up to a multiple of 16.",
     .idle = without_recordings},
    {"ear_epochs", KEY_REAL, "auto", 0.01, 10000, "auto",
     .help = "Its passes over the recordings, each with fresh distortions; auto is 45, or more "
             "for less than 20 minutes of speech.",
     .idle = without_recordings},
    {"test_masker", KEY_PATH, "none", .words = "none white speech_shaped",
     .help = "A sound file or a noise, to mix into the recordings that are tested.", .test = true,
     .idle = without_ear},
    {"test_snr", KEY_REAL, "none", -WIDEST_SNR, WIDEST_SNR, "none",
     .help = "The ratio of the speech's power to the masker's, in dB.", .test = true,
     .idle = without_ear},
    {"test_channels", KEY_INTEGER, "none", 1, MOST_VOCODER_CHANNELS, "none",
     .help = "The channels of a noise vocoder, through which those recordings then pass.",
     .test = true, .idle = without_ear},
    {"ear_adversity", KEY_REAL, "0.3", 0, 1,
     .help = "The proportion of the ear's training speech that is in noise. Smaller proportions "
             "have echoes or a telephone's narrow band.",
     .idle = without_recordings},
    /* The decoders. */
    {"decoder", KEY_CHOICE, "margin", .words = "margin perceptron delta softmax",
     WITH_EAR("softmax"),
     .help = "How the output weights are learnt. softmax gives probabilities; the others, exact "
             "cohorts."},
    {"threshold", KEY_REAL, "auto", -1e6, 1e6, "auto",
     .help = "A word is active above this output. With auto, margin chooses from its training "
             "data, and the others use 0.",
     .test = true, .idle = with_softmax},
    {"ridge", KEY_REAL, "0.001", 0, 1e6,
     .help = "margin: a constant that is added to the units' variances before they are "
             "decorrelated, relative to their mean.",
     .idle = unless_margin},
    {"decoder_epochs", KEY_INTEGER, "auto", 1, 100000, "auto",
     .help = "Most passes over the states; auto is 50 for perceptron and 10 for delta.",
     .idle = unless_by_epochs},
    {"decoder_batch", KEY_INTEGER, "1", 1, LARGEST_DECODER_BATCH,
     .help = "perceptron, delta: states for each update.", .idle = unless_by_epochs},
    {"decoder_rate", KEY_REAL, "0.1", 0, 1,
     .help = "delta: the learning rate, relative to the size of the resting state.",
     .idle = unless_delta},
    {"training_tokens", KEY_INTEGER, "auto", 1, 1000000, "auto",
     .help = "softmax: fresh tokens of each word to learn from; auto is 192, or 100,000 in all if "
             "that is more, and with an ear four times as many.",
     .idle = unless_softmax},
    {"twice_share", KEY_REAL, "0.5", 0, 1, .earlier = "0",
     .help = "softmax: the proportion of training tokens that are misheard twice over, since "
             "harder tokens teach more.",
     .idle = unless_softmax},
    {"inner_share", KEY_REAL, "auto", 0, 1, "auto", .earlier = "1",
     .help = "softmax: the proportion of a token's unfinished states that are learnt too; auto is "
             "0.16, and more in proportion if there are under 100,000 tokens.",
     .idle = unless_softmax},
    {"softmax_rate", KEY_REAL, "3", 0, 100, WITH_EAR("6"), .default_in_1_1 = "4",
     .help = "softmax: the learning rate at the start, from which it falls steadily to 0.",
     .idle = unless_softmax},
    {"softmax_ridge", KEY_REAL, "2", 0, 1e6, WITH_EAR("0.7"), .default_in_1_1 = "0.1",
     .help = "softmax: as ridge is for margin.", .idle = unless_softmax},
    /* What is tested and kept. */
    {"extra_words", KEY_LIST, "none", .words = "none",
     .help = "Words to learn besides the first lexicon_size, such as [beaker, beetle]."},
    {"sentences", KEY_PATH, "none", .words = "none",
     .help = "Sentences, one a line, to hear as running speech. A corpus brings its own.",
     .test = true},
    {"test_corpus", KEY_PATH, "none", .words = "none",
     .help = "A corpus to hear as running speech, including words that were not learnt. Of a TIMIT "
             "that has parts, TEST is heard.",
     .test = true},
    {"speech_rule", KEY_CHOICE, "auto", .words = "auto paper best_parse", .default_in_1_1 = "paper",
     .help = "How running speech is divided: where the cohort ends, or into the likeliest chain of "
             "words. auto is best_parse for softmax, and paper for the others.",
     .test = true},
    {"mishear_speech", KEY_CHOICE, "no", .words = "no yes",
     .help = "softmax: whether running speech has phones substituted, dropped and added, as the "
             "words of the identification test have.",
     .test = true, .idle = unless_softmax},
    {"trials", KEY_PATH, "none", .words = "none",
     .help = "A table of stimuli, with a column word, or phones (blends allowed), or both; for an "
             "ear, audio. "
             "Its words are learnt too.",
     .test = true, .shapes_training = true},
    {"trial_roles", KEY_LIST, "none", .words = "none",
     .help = "Columns of trials that hold competitor words, such as [cohort, rhyme, unrelated].",
     .test = true, .shapes_training = true, .idle = without_trials},
    {"frequency_weight", KEY_REAL, "1", 0, 10,
     .help =
         "How strongly common words are favoured by softmax and best_parse; 0 ignores frequency.",
     .test = true, .idle = without_priors},
    {"response_criterion", KEY_REAL, "0.8", 0.5, 0.999999,
     .help = "softmax: the probability at which a word is recognised.", .test = true,
     .idle = unless_softmax},
    {"lexical_weight", KEY_REAL, "1", 0, 100,
     .help = "softmax: how far the lexicon sways a phone judgement, in log odds at most; 0 judges "
             "by the sound alone.",
     .test = true, .idle = unless_softmax},
    {"test_tokens", KEY_INTEGER, "auto", 1, 100000, "auto",
     .help = "softmax: misheard tokens of each word in the identification test; auto gives at "
             "least 10,000 in all.",
     .test = true, .idle = unless_softmax},
    {"word_results", KEY_CHOICE, "yes", .words = "yes no",
     .help = "Whether to store results for each word.", .test = true, .storage = true},
    {"store_scores", KEY_CHOICE, "no", .words = "no yes",
     .help = "Whether to store every word's score at the end of each trial, for at most 20 million "
             "pairs of a trial and a word in a run.",
     .test = true, .storage = true, .idle = without_trials},
    {0}};

static FieldOptions field_options(const Parameters *keys) {
  return (FieldOptions){.side = parameter_int(keys, "field_size"),
                        .excitation = parameter_real(keys, "excitation"),
                        .excitation_width = parameter_real(keys, "excitation_width"),
                        .inhibition = parameter_real(keys, "inhibition"),
                        .inhibition_width = parameter_real(keys, "inhibition_width"),
                        .bias = parameter_real(keys, "field_bias"),
                        .rate = parameter_real(keys, "settle_rate"),
                        .tolerance = parameter_real(keys, "settle_tolerance"),
                        .step_limit = parameter_int(keys, "settle_steps"),
                        .pattern_deviation = parameter_real(keys, "pattern_deviation"),
                        .feature_share = parameter_real(keys, "feature_share"),
                        .continuous = is_continuous(keys),
                        .hears_silence = parameter_is(keys, "decoder", "softmax"),
                        .motion = {.retention = parameter_real(keys, "retention"),
                                   .drift = parameter_real(keys, "drift"),
                                   .gain = parameter_real(keys, "input_gain"),
                                   .rate = parameter_real(keys, "input_rate"),
                                   .steps = parameter_int(keys, "input_steps")}};
}

static LearningOptions learning_options(const Parameters *keys) {
  enum { DELTA_EPOCHS = 10, PERCEPTRON_EPOCHS = 50 };
  const DecoderKind decoder = parameter_choice(keys, "decoder");
  const double noise = parameter_real(keys, "train_noise");
  double epochs = parameter_real(keys, "decoder_epochs");
  if (isnan(epochs)) epochs = decoder == DECODER_DELTA ? DELTA_EPOCHS : PERCEPTRON_EPOCHS;
  return (LearningOptions){
      .decoder = decoder,
      .noise = noise,
      .confusion_rate = parameter_real(keys, "confusion_rate"),
      .deletion_rate = parameter_real(keys, "deletion_rate"),
      .insertion_rate = parameter_real(keys, "insertion_rate"),
      .twice_share = parameter_real(keys, "twice_share"),
      .inner_share = parameter_real(keys, "inner_share"),
      .ridge = parameter_real(keys, decoder == DECODER_SOFTMAX ? "softmax_ridge" : "ridge"),
      .rate = parameter_real(keys, decoder == DECODER_SOFTMAX ? "softmax_rate" : "decoder_rate"),
      .copies = noise == 0 ? 1 : 1 + parameter_int(keys, "noise_copies"),
      .epochs = (int)epochs,
      .batch = parameter_int(keys, "decoder_batch"),
      .tokens = parameter_real(keys, "training_tokens"),
      .splices = ear_wanted(keys)};
}

static Criterion criterion_of(const Parameters *keys) {
  const double threshold = parameter_real(keys, "threshold");
  if (parameter_is(keys, "decoder", "softmax")) return (Criterion){.given = 0};
  if (!isnan(threshold)) return (Criterion){.given = threshold};
  if (!parameter_is(keys, "decoder", "margin")) return (Criterion){.given = 0};
  const double train_noise = parameter_real(keys, "train_noise");
  return (Criterion){.given = NAN,
                     .noise = train_noise > 0 ? train_noise : parameter_real(keys, "test_noise")};
}

static TestOptions test_options(const Parameters *keys) {
  const double noise = parameter_real(keys, "test_noise");
  const bool graded = parameter_is(keys, "decoder", "softmax");
  return (TestOptions){.criterion = criterion_of(keys),
                       .noise = noise,
                       .lesion = graded ? parameter_real(keys, "lesion") : 0,
                       .frequency_weight = parameter_real(keys, "frequency_weight"),
                       .lexical_weight = parameter_real(keys, "lexical_weight"),
                       .response_criterion = parameter_real(keys, "response_criterion"),
                       .tokens = parameter_real(keys, "test_tokens"),
                       .clean = noise == 0 && parameter_is(keys, "phone_confusions", "none"),
                       .parses = parses(keys),
                       .mishears_speech = parameter_is(keys, "mishear_speech", "yes"),
                       .has_corpus = !parameter_is(keys, "test_corpus", "none"),
                       .word_results = parameter_is(keys, "word_results", "yes"),
                       .store_scores = parameter_is(keys, "store_scores", "yes")};
}

CohortOptions cohort_options(const Parameters *keys) {
  return (CohortOptions){field_options(keys), learning_options(keys), test_options(keys)};
}
