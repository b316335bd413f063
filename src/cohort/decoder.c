#include "cohort/decoder.h"

#include "cohort/learning/exact/exact.h"
#include "cohort/learning/softmax/softmax.h"

static const Decoder DECODERS[] = {{.name = "margin",
                                    .train = exact_train_margin,
                                    .finish = thresholds_from_margins,
                                    .cost = exact_cost_margin},
                                   {.name = "perceptron",
                                    .train = exact_train_perceptron,
                                    .finish = thresholds_from_zero,
                                    .cost = exact_cost_perceptron},
                                   {.name = "delta",
                                    .train = exact_train_delta,
                                    .finish = thresholds_from_zero,
                                    .cost = exact_cost_delta},
                                   {.name = "softmax",
                                    .train = softmax_train,
                                    .finish = thresholds_from_zero,
                                    .cost = softmax_cost}};

const Decoder *decoder_of(const Parameters *parameters) {
  for (size_t d = 0; d < G_N_ELEMENTS(DECODERS); d++)
    if (parameter_is(parameters, "decoder", DECODERS[d].name)) return &DECODERS[d];
  g_error("there is no decoder '%s'", parameter_text(parameters, "decoder"));
}
