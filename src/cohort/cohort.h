#pragma once

#include "model/model.h"

extern const Model COHORT_MODEL;
extern const Output COHORT_OUTPUTS[];
extern const Items COHORT_ITEMS;

/* Each part of the model has its own keys. */
extern const Key FIELD_KEYS[], INPUT_KEYS[], DECODER_KEYS[], READOUT_KEYS[];
/* As Key's `idle`. */
const char *unless_softmax(const Parameters *parameters, const Assets *assets);
const char *with_softmax(const Parameters *parameters, const Assets *assets);
