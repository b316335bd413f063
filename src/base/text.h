/* UTF-8 text: lines, words, case and numbers. */
#pragma once

#include "base/error.h"
#include "base/text_index.h"

/* A validated, composed (NFC) copy of a file's bytes, without byte-order mark, with \n line ends.
 */
Status text_decode(const char *path, const void *data, size_t bytes, char **text);
Status text_read(const char *path, char **text);

typedef struct {
  const char *name;    /* as iconv knows it; NULL for UTF-8 */
  const char *setting; /* the key or option that gives it, for messages */
} Encoding;
/* As text_decode, from any encoding. */
Status text_convert(const char *path, GBytes *contents, Encoding encoding, char **text);
Status text_read_as(const char *path, Encoding encoding, char **text);

/* Steps through text in place: `for (Lines in = lines_of(text); lines_next(&in);) use(in.line);` */
typedef struct {
  char *rest, *line;
  int number;
} Lines;
static inline Lines lines_of(char *text) { return (Lines){text, text, 0}; }
/* Gives the next line that is not blank, trimmed. */
bool lines_next(Lines *lines);

/* The number of the line, from 1, on which `position` lies. */
int text_line_at(const char *start, const char *position);

/* Trims spaces, no-break ones included, in place. */
char *text_trim(char *text);
/* Cuts the next blank-separated token from `*rest` in place; NULL when none is left. */
char *text_token(char **rest);
/* The caseless form under which words are compared, with typographic apostrophes made plain. */
char *text_fold(const char *text);
bool text_same_folded(const char *one, const char *other);
/* text_fold for a word as a user typed it, without the spaces around it. */
char *text_fold_trimmed(const char *typed);
/* The words of running text, folded, without punctuation other than inner ' and -. */
GPtrArray *text_words(const char *text);
/* Whether `word` is one of the space-separated words of `list`. */
bool text_listed(const char *list, const char *word);
/* The one candidate of which `word` could be a slip of the keys, or NULL. */
const char *text_nearest(const char *word, const char *const *candidates);

/* The position of `label` in the list or, failing that, of the only one that differs from it just
   in case; otherwise -1. */
int text_find(const char *label, const char *const *list);

/* "upper" or "lower" if all the labels that have a case have that one; otherwise NULL. */
const char *text_case_of(const char *const *labels);

/* For sorting arrays of texts by their bytes. */
int text_compare(const void *a, const void *b);

/* Accepts a finite decimal number and nothing else. */
bool text_to_number(const char *text, double *value);
/* The shortest text that reads back as `value`. */
char *text_from_number(double value);
