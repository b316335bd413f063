/* One reader for each format of lexicon. Those for single files may cut up their text. */
#pragma once

#include "base/text.h"
#include "lexicon/lexicon.h"

enum { SAMPLE_BYTES = 8192 }; /* of the start of a file, from which its format is told */

/* A word, then its phones: CMUdict, Kaldi, HTK, the Montreal Forced Aligner, WikiPron, TIMIT. */
Status read_dictionary(Lexicon *lexicon, const char *path, char *text);
/* One word a line, and each character a phone: TISK, or written words. */
Status read_word_list(Lexicon *lexicon, const char *path, char *text);
/* A table with a column of words and one of phones. */
Status read_lexicon_table(Lexicon *lexicon, const char *path, char *text);
Status read_jtrace(Lexicon *lexicon, const char *path, char *text);

bool looks_like_word_list(const char *start);
bool looks_like_lexicon_table(const char *start);
bool looks_like_textgrid(const char *path, GBytes *contents);
/* Asks for the format of a list of words in which some have phones after them. */
Status rule_out_dictionary(const char *path, const char *text);

/* Drafts an array of Row whose phones are transcriptions as a file has them. How they are written
   is told from all of them together. */
Status add_transcriptions(Lexicon *lexicon, const char *path, const GArray *rows);
/* CELEX's DISC has a character for each phone, many of them punctuation. */
static inline bool lexicon_is_disc(const Lexicon *lexicon) {
  return g_strcmp0(lexicon->options.phone_separator, "disc") == 0;
}
/* Whether a piece of a transcription has a consonant and then a vowel, and so is no one phone. */
bool is_syllable(const char *piece);

typedef struct {
  Lexicon *lexicon;
  Assets *assets;
  const char *folder, *label;
  const GPtrArray *paths;
} Corpus;

Status read_timit(const Corpus *corpus);
Status read_textgrids(const Corpus *corpus);
Status read_textgrid(Lexicon *lexicon, const char *path, GBytes *contents);
