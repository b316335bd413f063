/* The study keys that say which lexicon is read, and how. */
#pragma once

#include "model/parameters.h"

extern const Key LEXICON_KEY_TABLE[];
