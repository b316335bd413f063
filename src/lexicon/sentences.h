/* Plain sentences, to be looked up in a lexicon. */
#pragma once

#include "base/error.h"

/* Gives a folded spelling's word, or -1. */
typedef int (*WordFinder)(const char *spelling, const void *context);

static inline bool sentence_is_comment(const char *line) { return g_str_has_prefix(line, "# "); }

/* Appends the words of one line, which may be a Festival prompt: ( name "text" ). Returns the first
   word that is not found, having appended nothing, or else NULL. */
char *sentence_look_up(const char *line, WordFinder find, const void *context, GArray *words);
