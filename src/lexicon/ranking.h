/* How familiar each spelling of a lexicon is. */
#pragma once

#include "lexicon/lexicon.h"

/* Gives each entry a score under the study's `word_ranking`: higher is more familiar, and unranked
   is minus infinity. A frequency table also replaces the entries' frequencies. */
Status ranking_score(const Parameters *parameters, Assets *assets, Lexicon *lexicon,
                     double **scores);
