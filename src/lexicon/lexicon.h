/* A lexicon as it is read. A word is a distinct pronunciation; an entry is one spelling of a word.
   Readers draft rows, which become entries once all are known, since what a label means (is the 2
   of ao2 stress or tone?) depends on the others. */
#pragma once

#include "base/text.h"
#include "lexicon/options.h"
#include "lexicon/phones.h"
#include "model/assets.h"

enum { LONGEST_WORD = 128, MOST_PHONES = 2000, MOST_ENTRIES = 3000000, UTTERANCE_END = -1 };

typedef struct {
  const char *spelling; /* NULL ends an utterance of a corpus */
  const char *phones;
  double frequency;
  const char *path;
  int line;
} Row;

typedef struct {
  const char *spelling;
  int word;
  int next_of_word; /* the word's previous entry, or -1 */
  double frequency; /* NaN if the source has none */
} Entry;

/* Takes the utterances of an aligned corpus in place of the lexicon; see utterance.h. */
typedef struct {
  Status (*visit)(void *context, const char *path, const GArray *words, const GArray *phones);
  void *context;
} UtteranceVisitor;

typedef struct {
  UtteranceVisitor visitor; /* optional */
  LexiconOptions options;
  PhoneRules rules;
  GStringChunk *strings;
  GArray *rows;
  const char *latest_path; /* of those rows */
  bool is_corpus;
  bool is_whole_timit;       /* it had no train and test folders to choose between */
  bool only_order;           /* the entries' frequencies are no counts; see counts.h */
  bool took_word_column;     /* a table had the column that word_column names */
  GPtrArray *pronunciations; /* phones joined by spaces */
  TextIndex *word_of;        /* by pronunciation */
  GArray *latest_entry;      /* for each word */
  GArray *entries;
  GArray *counted; /* of CountedRow: the entry and the frequency of each row that has one */
  TextIndex *phone_numbers;
  uint16_t *short_phones; /* the same plus one, by a label's two bytes */
  GArray *phones;         /* of Phone */
  GArray *tokens;         /* a corpus's words, with UTTERANCE_END after each utterance */
  int utterances, phone_tokens;
  GTree *left_out;    /* reason -> count */
  GPtrArray *reading; /* remarks on how it was read */
} Lexicon;

typedef struct {
  const char *label;
  int count; /* in distinct pronunciations */
  Row first; /* where it first appears */
} Phone;

Lexicon *lexicon_create(void);
void lexicon_destroy(Lexicon *lexicon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lexicon, lexicon_destroy)

/* Copies a row whose phones are separated by blanks. */
void lexicon_draft(Lexicon *lexicon, Row row);
/* Turns the rows into entries, and checks the inventory. */
Status lexicon_finish(Lexicon *lexicon);
void lexicon_leave_out(Lexicon *lexicon, const char *reason);
/* Says once how something was read. */
void lexicon_remark(Lexicon *lexicon, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Sorted; g_free the list alone. */
const char **lexicon_phone_list(const Lexicon *lexicon);
/* What was read, how, and what was left out, in a few sentences. */
char *lexicon_describe(const Lexicon *lexicon);
/* The sentences of those that say what was left out, and how it was read. */
void lexicon_append_remarks(const Lexicon *lexicon, GString *text);
