/* The keys of what the field hears. */
#include "cohort/cohort.h"

static const char *without_copies(const Parameters *parameters, const Assets *assets) {
  return parameter_real(parameters, "train_noise") == 0 ? "train_noise is 0"
                                                        : with_softmax(parameters, assets);
}

static const char *without_features(const Parameters *parameters,
                                    const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "phone_features", "none") ? "phone_features is none" : NULL;
}

const Key INPUT_KEYS[] = {
    {"pattern_deviation", KEY_REAL, "2", 0.001, 100,
     .help = "Standard deviation of the noise from which each phone's pattern settles."},
    {"phone_features", KEY_PATH, "none", .words = "none arpabet",
     .help = "A table of phones and their features, such as PanPhon's. Similar phones then get "
             "similar patterns, and are misheard as each other."},
    {"feature_share", KEY_REAL, "1", 0, 1,
     .help = "The share of that noise's variance that comes from the features.",
     .idle = without_features},
    {"confusion_rate", KEY_REAL, "0.14", 0, 0.9,
     .help = "softmax: the share of phones misheard, in training and in the identification test.",
     .idle = unless_softmax},
    {"train_confusions", KEY_PATH, "none", .words = "none",
     .help = "softmax: a confusion matrix, spoken by heard. The phones that it has rows for are "
             "misheard so instead.",
     .idle = unless_softmax},
    {"train_noise", KEY_REAL, "0", 0, 10,
     .help = "Standard deviation of Gaussian noise on the field's input in training."},
    {"noise_copies", KEY_INTEGER, "40", 1, 1000,
     .help = "Noisy copies of each prefix to train on, besides the clean one.",
     .idle = without_copies},
    {"test_noise", KEY_REAL, "0", 0, 10, .help = "The same in testing, always drawn afresh.",
     .test = true},
    {"phone_confusions", KEY_PATH, "none", .words = "none",
     .help = "A confusion matrix, spoken by heard, for substitutions in testing.", .test = true},
    {0}};
