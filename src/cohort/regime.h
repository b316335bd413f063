/* What several keys together say about training. */
#pragma once

#include "model/parameters.h"

/* Whether training or the test has noise, so that `threshold: auto` must allow for it. */
bool expects_noise(const Parameters *parameters);
/* The clean states, and the noisy copies if training has noise. */
int training_copies(const Parameters *parameters);
/* With `auto` resolved. */
int decoder_epochs(const Parameters *parameters);
/* Whether each word's threshold goes just under its own clean scores. */
bool has_tight_thresholds(const Parameters *parameters);
