/* The keys of what the field hears. */
#include "cohort/cohort.h"

static const char *without_train_noise(const Parameters *parameters,
                                       const Assets *assets G_GNUC_UNUSED) {
  return parameter_real(parameters, "train_noise") == 0 ? "train_noise is 0" : NULL;
}

const Key INPUT_KEYS[] = {
    {"pattern_deviation", KEY_REAL, "2", 0.001, 100,
     .help = "Standard deviation of the noise from which each phone's pattern settles."},
    {"train_noise", KEY_REAL, "0", 0, 10,
     .help = "Standard deviation of Gaussian noise on the field's input in training."},
    {"noise_copies", KEY_INTEGER, "40", 1, 1000,
     .help = "Noisy copies of each prefix to train on, besides the clean one.",
     .idle = without_train_noise},
    {"test_noise", KEY_REAL, "0", 0, 10, .help = "The same in testing, always drawn afresh.",
     .test = true},
    {"phone_confusions", KEY_PATH, "none", .words = "none",
     .help = "A confusion matrix, spoken by heard, for substitutions in testing.", .test = true},
    {0}};
