/* Words that are learnt whatever their rank: those of `extra_words`, and those that the trials
   name. Each comes with all of its pronunciations. */
#pragma once

#include "base/text_index.h"
#include "model/assets.h"

/* The ranked lexicon is prepared. */
Status extra_words_prepare(const Parameters *parameters, Assets *assets);
/* A NULL-ended list; g_free the list alone. */
const char **extra_pronunciations(const Parameters *parameters, const Assets *assets);
/* As they were written, but folded; NULL if there are none. */
TextIndex *extra_spellings(const Parameters *parameters, const Assets *assets);
