/* A lexicon as it is read. A word is a distinct pronunciation; an entry is one spelling of a word.
 */
#pragma once

#include "lexicon/phones.h"
#include "model/assets.h"

enum { LONGEST_WORD = 128, MOST_PHONES = 2000, MOST_ENTRIES = 3000000, UTTERANCE_END = -1 };

typedef struct {
  const char *spelling;
  int word;
  int next_of_word; /* the word's previous entry, or -1 */
  double frequency; /* NaN if the source has none */
} Entry;

typedef struct {
  PhoneRules rules;
  GStringChunk *strings;
  GPtrArray *pronunciations; /* phones joined by spaces */
  GHashTable *word_of;       /* pronunciation -> word + 1 */
  GArray *latest_entry;      /* for each word */
  GArray *entries;
  GHashTable *phones; /* a set of labels */
  GArray *tokens;     /* a corpus's words, with UTTERANCE_END after each utterance */
  int utterances, phone_tokens;
  GTree *left_out; /* reason -> count */
  GString *scratch;
} Lexicon;

Lexicon *lexicon_create(void);
void lexicon_destroy(Lexicon *lexicon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lexicon, lexicon_destroy)

/* `phones` is blank-separated, and is cut up in place. An entry that is no word is counted as left
   out, and `*word` (which may be NULL) is then -1. */
Status lexicon_add(Lexicon *lexicon, const char *spelling, char *phones, double frequency,
                   int *word);
void lexicon_leave_out(Lexicon *lexicon, const char *reason);
/* Sorted; g_free the list alone. */
const char **lexicon_phone_list(const Lexicon *lexicon);
/* What was read and what was left out, in a sentence or two. */
char *lexicon_describe(const Lexicon *lexicon);
