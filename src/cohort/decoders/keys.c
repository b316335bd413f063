/* The decoders' keys. */
#include "cohort/cohort.h"
#include "cohort/decoders/screen.h"

static const char *unless_margin(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "margin") ? NULL : "the decoder is not margin";
}

static const char *unless_delta(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "delta") ? NULL : "the decoder is not delta";
}

static const char *with_margin(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "margin") ? "the decoder is margin" : NULL;
}

const Key DECODER_KEYS[] = {
    {"decoder", KEY_CHOICE, "margin", .words = "margin perceptron delta",
     .help = "How the output weights are learnt."},
    {"threshold", KEY_REAL, "auto", -1e6, 1e6, "auto",
     .help = "A word is active above this output. With auto, margin chooses from its training "
             "data, and the others use 0.",
     .test = true},
    {"ridge", KEY_REAL, "0.001", 0, 1e6,
     .help = "margin: added to the states' variances before whitening, as a share of their mean.",
     .idle = unless_margin},
    {"decoder_epochs", KEY_INTEGER, "auto", 1, 100000, "auto",
     .help = "Most passes over the states; auto is 50 for perceptron and 10 for delta.",
     .idle = with_margin},
    {"decoder_batch", KEY_INTEGER, "1", 1, SCREEN_ROWS,
     .help = "perceptron, delta: states for each update.", .idle = with_margin},
    {"decoder_rate", KEY_REAL, "0.1", 0, 1,
     .help = "delta: the learning rate, times the squared length of the resting state.",
     .idle = unless_delta},
    {0}};
