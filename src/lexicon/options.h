/* What a study says of how to read its lexicon. NULL leaves a thing for the files to tell. */
#pragma once

#include "base/text.h"
#include "model/parameters.h"

typedef struct {
  Encoding encoding;
  const char *format;
  const char *word_column, *phones_column, *frequency_column;
  const char *word_tier, *phone_tier;
  const char *phone_separator; /* space, dot, none or disc */
  const char *repeats;         /* add or once; see repeats.h */
  bool any_phones;             /* skips the check of the inventory */
  bool keep_stress;
  const Value *phone_map, *ranking; /* each a file, or one of its key's words */
  int phone_map_column;
  const char *timit_split; /* train, test or all */
  bool timit_sa, timit_one_recording;
} LexiconOptions;
