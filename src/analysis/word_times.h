#pragma once

#include "analysis/human.h"
#include "store/results.h"

/* Relates each cell's results for words to people's times, with length and log frequency partialled
   out. A spelling's values are means over its pronunciations and the runs. */
Status word_times_print(Results *results, const Human *human, bool csv, FILE *out);
