/* Phone labels: stress marks, folding, and transcriptions written without spaces. */
#pragma once

#include "tables/table.h"

typedef struct {
  GHashTable *folds; /* label -> label, or "" to delete it; NULL for no folding */
  bool closed;       /* a label without a fold is an error, and case is ignored */
  bool keep_stress;
  bool keep_digits;  /* they are tones, or part of the labels */
  bool ascii_stress; /* a label's leading ' or , marks stress */
} PhoneRules;

void phone_rules_clear(PhoneRules *rules);
/* Lee and Hon's (1989) folding of TIMIT's 61 labels to 48 or 39. */
void phone_rules_timit(PhoneRules *rules, int size);
/* A user's table: a label, then what it becomes in `column` (from 1), or nothing to delete it. */
Status phone_rules_from_table(PhoneRules *rules, Table *table, int column);

/* Appends a label, as the rules leave it, to a space-separated pronunciation. */
Status phone_append(const PhoneRules *rules, const char *label, GString *pronunciation);

/* Whether each label ends with its place in the word, as in Kaldi: K_B AE_I T_E, or AH_S alone. */
bool phones_have_positions(const char *phones);
/* Takes those endings off, in place. */
void phones_cut_positions(char *phones);

/* What ASCII punctuation is in a transcription without spaces. */
typedef enum {
  NO_ASCII_MARKS, /* phones like any other, as in written words and TRACE */
  /* : ~ and ' modify the phone before, _ binds the next character to it, " and % mark stress,
     and - parts syllables */
  IPA_MARKS,
  ASCII_MARKS, /* the same, but ' and , mark stress */
  DISC_MARKS   /* ' and " mark stress, - parts syllables, and the rest are phones */
} Marks;
/* Puts spaces between the characters, keeping diacritics, modifiers and ties with their own. */
char *phones_separate(const char *transcription, Marks marks);
/* One spelling for what the IPA can write in two ways: without tie bars, with g for ɡ, and with a
   hook of its own for ɚ and ɝ. */
char *phone_plain(const char *label);
bool phone_is_timit(const char *label);
/* In capitals, with or without a stress digit. */
bool phone_is_arpabet(const char *label);

/* Counts of the labels that end in a digit. */
typedef struct {
  size_t arpabet, others, beyond_stress;
} DigitTally;
void digits_tally(DigitTally *tally, const char *phones);
bool digits_are_stress(DigitTally tally);
