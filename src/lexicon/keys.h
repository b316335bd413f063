/* The study keys that say which lexicon is read, and how. */
#pragma once

#include "lexicon/options.h"

extern const Key LEXICON_KEY_TABLE[];

LexiconOptions lexicon_options(const Parameters *parameters);
/* Names the keys that were set, but that mean nothing to a lexicon of this format. */
void lexicon_warn_of_idle_keys(const Parameters *parameters, Assets *assets, const char *format);
