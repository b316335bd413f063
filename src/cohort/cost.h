/* Predicts the time and memory of a cohort run. */
#pragma once

#include "cohort/stages.h"

/* Counts the words and prefixes of a typical run. */
Status cost_prepare(const Parameters *parameters, Assets *assets);
Estimate cost_estimate(const Parameters *parameters, const Assets *assets);
void cost_of_stages(const Parameters *parameters, const Assets *assets,
                    double seconds[STAGE_COUNT]);
/* A lexicon size that takes about a second. */
double cost_short_lexicon(const Parameters *parameters, const Assets *assets);
