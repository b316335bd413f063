/* Finds the font files that a study names. */
#pragma once

#include "model/parameters.h"

#define NO_OUTLINES "has only bitmaps; letters are drawn from outlines, as in TrueType or OpenType"

typedef struct {
  char *path, *label;
  int index; /* within the file */
} Face;

/* Each item of the list is a file; a family, which gives its regular, bold, italic and bold italic
   faces; or the full name of one face. Nothing is ever substituted. A face may be installed twice,
   as Type 1 and as OpenType. For words it is the second, which alone has kerning and ligatures. */
Status faces_find(const Value *fonts, bool for_words, GArray **faces);
