/* What a run of the letter model needs. */
#pragma once

#include "model/model.h"

Estimate letters_estimate(const Parameters *parameters, const Assets *assets);
/* Presentations for a calibration run of about a tenth of a second. */
double letters_short_length(const Parameters *parameters, const Assets *assets);
