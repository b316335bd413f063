/* Reads the lexicon that a study names, in whatever format it has. */
#pragma once

#include "lexicon/lexicon.h"

/* The study keys that decide what is read. */
#define LEXICON_KEYS                                                                               \
  "lexicon lexicon_format stress phone_map phone_map_column timit_split timit_sa "                 \
  "timit_recordings encoding word_column phones_column frequency_column word_tier phone_tier "     \
  "phone_separator phone_check word_ranking repeated_words feature_notes"

Status lexicon_read(const Parameters *parameters, Assets *assets, Lexicon *lexicon);
/* The corpus that `value` names, under the study's rules for phones. Of a TIMIT with parts, TEST.
 */
Status test_corpus_read(const Parameters *parameters, Assets *assets, const Value *value,
                        Lexicon *corpus);
/* Whether any of a folder's paths is one of TIMIT's files of phones, or a TextGrid. */
bool corpus_is_aligned(const GPtrArray *paths);
/* Shows the utterances of such a folder to the visitor of `corpus`, which has its options. */
Status corpus_visit(Assets *assets, const char *folder, const char *label, const GPtrArray *paths,
                    Lexicon *corpus);
/* One file's text, which is cut up. `*format` is "auto" or a format, and is left as the one used.
 */
Status lexicon_parse(Lexicon *lexicon, const char *path, char *text, const char **format);

/* Finds installed data under PERCEPT_DATA, the conda environment or the system's share folders. */
char *installed_data(const char *relative_path);
