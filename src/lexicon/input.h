/* Users' text files, read in the study's `encoding`. A recipe that uses these lists that key. */
#pragma once

#include "base/text.h"
#include "model/assets.h"

#define ENCODING_KEY                                                                               \
  {                                                                                                \
    "encoding", KEY_TEXT, "utf-8",                                                                 \
        .help = "The encoding of the study's dictionaries, tables and texts, such as latin1."      \
  }

/* The value of a key such as word_column, or NULL if it is auto. */
const char *input_choice(const Parameters *parameters, const char *key);
/* The path and the text of the file that a value names. */
Status input_read_value(Assets *assets, const Value *value, Encoding encoding, char **path,
                        char **text);
/* The same for the value of `key`. */
Status input_read(const Parameters *parameters, Assets *assets, const char *key, char **path,
                  char **text);
