/* Running speech: whole utterances, with no help at the word boundaries. */
#pragma once

#include "model/assets.h"

/* Reads the study's `sentences`, if it has any. */
Status speech_prepare(const Parameters *parameters, Assets *assets);
/* About how many phones will be heard. */
double speech_size(const Parameters *parameters, const Assets *assets);
