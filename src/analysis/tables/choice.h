/* Which tables `percept correlate` prints of an ensemble. */
#pragma once

#include "analysis/fits/findings.h"

/* Those that --table names, or else those that the other options most ask for. CSV holds one.
   Nothing is printed after a failure. `helpers` is as for internal_of. */
Status print_findings(Findings *findings, const PerceptCorrelateOptions *options, MPI_Comm helpers,
                      FILE *out);
