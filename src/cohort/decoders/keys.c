/* The decoders' keys. */
#include "base/text.h"
#include "cohort/cohort.h"
#include "cohort/decoders/regime.h"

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

const char *unless_softmax(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "softmax") ? NULL : "the decoder is not softmax";
}

const char *with_softmax(const Parameters *parameters, const Assets *assets G_GNUC_UNUSED) {
  return parameter_is(parameters, "decoder", "softmax") ? "the decoder is softmax" : NULL;
}

const Key DECODER_KEYS[] = {
    {"decoder", KEY_CHOICE, "margin", .words = "margin perceptron delta softmax",
     .help = "How the output weights are learnt. softmax gives probabilities; the others, exact "
             "cohorts."},
    {"threshold", KEY_REAL, "auto", -1e6, 1e6, "auto",
     .help = "A word is active above this output. With auto, margin chooses from its training "
             "data, and the others use 0.",
     .test = true, .idle = with_softmax},
    {"ridge", KEY_REAL, "0.001", 0, 1e6,
     .help = "margin: added to the states' variances before whitening, as a share of their mean.",
     .idle = unless_margin},
    {"decoder_epochs", KEY_INTEGER, "auto", 1, 100000, "auto",
     .help = "Most passes over the states; auto is 50 for perceptron and 10 for delta.",
     .idle = unless_by_epochs},
    {"decoder_batch", KEY_INTEGER, "1", 1, LARGEST_DECODER_BATCH,
     .help = "perceptron, delta: states for each update.", .idle = unless_by_epochs},
    {"decoder_rate", KEY_REAL, "0.1", 0, 1,
     .help = "delta: the learning rate, times the squared length of the resting state.",
     .idle = unless_delta},
    {"training_tokens", KEY_INTEGER, "auto", 1, 1000000, "auto",
     .help = "softmax: fresh tokens of each word to learn from; auto is 128, or 20,000 in all if "
             "that is more.",
     .idle = unless_softmax},
    {"softmax_rate", KEY_REAL, "4", 0, 100,
     .help = "softmax: the first learning rate, times the squared length of a whitened state. It "
             "falls in a line to 0.",
     .idle = unless_softmax},
    {"softmax_ridge", KEY_REAL, "0.1", 0, 1e6, .help = "softmax: as ridge is for margin.",
     .idle = unless_softmax},
    {0}};
