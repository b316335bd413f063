#pragma once

#include "analysis/people/responses.h"
#include "analysis/runs/sources.h"

/* The table `responses`: a row for each cell, group and predictor, for all responses and for the
   wrong ones alone. `table` is the people's, as people_table_parse gives it. */
Status print_responses(const Sources *sources, const PerceptCorrelateOptions *options, Table *table,
                       FILE *out);
