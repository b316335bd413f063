#pragma once

#include "analysis/decode.h"
#include "cohort/listener.h"
#include "cohort/vocabulary.h"

/* Adds "sounds" and "ends" as in Sequences, a text "labels" for each sound, and "notes". */
Status decode_read_input(const DecodeOptions *options, Dataset *file, const Vocabulary *vocabulary,
                         Bundle *input);
