/* One reader for each format of lexicon. Those for single files may cut up their text. */
#pragma once

#include "lexicon/lexicon.h"

/* A word, then its phones: CMUdict, the Montreal Forced Aligner, WikiPron, TIMIT's dictionary. */
Status read_dictionary(Lexicon *lexicon, const char *path, char *text);
/* One word a line, and each character a phone: TISK, or written words. */
Status read_word_list(Lexicon *lexicon, const char *path, char *text);
/* A table with named columns. */
Status read_lexicon_table(Lexicon *lexicon, const char *path, char *text);
Status read_jtrace(Lexicon *lexicon, const char *path, char *text);

bool looks_like_word_list(const char *start);
bool looks_like_lexicon_table(const char *start);

/* Adds a transcription that may stand between slashes or brackets, and that is `spaced` or has a
   phone for each character. */
Status add_transcription(Lexicon *lexicon, const char *spelling, const char *transcription,
                         bool spaced, double frequency);

typedef struct {
  Lexicon *lexicon;
  Assets *assets;
  const char *folder, *label;
  const GPtrArray *paths;
} Corpus;

typedef struct {
  const char *split; /* train, test or all */
  bool with_sa, one_recording;
} TimitOptions;

Status read_timit(const Corpus *corpus, TimitOptions options);
Status read_textgrids(const Corpus *corpus);
Status read_textgrid(Lexicon *lexicon, const char *path, GBytes *contents);
