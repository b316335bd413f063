/* Phone labels: stress marks, folding, and transcriptions written without spaces. */
#pragma once

#include "base/error.h"

typedef struct {
  GHashTable *folds; /* label -> label, or "" to delete it; NULL for no folding */
  bool closed;       /* a label without a fold is an error, and case is ignored */
  bool keep_stress;
} PhoneRules;

void phone_rules_clear(PhoneRules *rules);
/* Lee and Hon's (1989) folding of TIMIT's 61 labels to 48 or 39. */
void phone_rules_timit(PhoneRules *rules, int size);
/* A user's table: a label, then what it becomes in `column` (from 1), or nothing to delete it. */
Status phone_rules_parse(PhoneRules *rules, const char *path, const char *text, int column);

/* Appends a label, as the rules leave it, to a space-separated pronunciation. */
Status phone_append(const PhoneRules *rules, const char *label, GString *pronunciation);
/* Puts spaces between the characters, keeping diacritics, length marks and ties with their own. */
char *phones_separate(const char *transcription);
bool phone_is_timit(const char *label);
