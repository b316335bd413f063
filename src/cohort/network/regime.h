/* What several keys together say about training and testing. */
#pragma once

#include "model/parameters.h"

enum { LARGEST_DECODER_BATCH = 96 };

/* The clean states, and the noisy copies if training has noise. */
int training_copies(const Parameters *parameters);
/* With `auto` resolved. */
int decoder_epochs(const Parameters *parameters);
bool trains_margin_on_clean_states(const Parameters *parameters);
/* Without noise or substitutions. */
bool is_tested_clean(const Parameters *parameters);
