/* Finds the font files that a study names. */
#pragma once

#include "model/parameters.h"

#define NO_OUTLINES "has only bitmaps; letters are drawn from outlines, as in TrueType or OpenType"

typedef struct {
  char *path, *label;
  int index; /* within the file */
} Face;

void face_clear(Face *face);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Face, face_clear)

/* Each item of the list is a file; a family, which gives its regular, bold, italic and bold italic
   faces; or the full name of one face. Nothing is ever substituted. A face may be installed twice,
   as Type 1 and as OpenType. For words it is the second, which alone has kerning and ligatures. */
Status faces_find(const Value *fonts, bool for_words, GArray **faces);
/* The first face of such an item, or the one with a label such as "DejaVu Sans (bold)". Without a
   name it is the first of `fonts`. */
Status face_find(const Value *fonts, const char *name, bool for_words, Face *face);
