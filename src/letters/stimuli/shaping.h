/* Text as one outline. HarfBuzz chooses and places its glyphs, so that a label may be a syllable, a
   joined form or a word. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include "base/error.h"

typedef struct {
  FT_Library library;
  FT_Outline outline; /* in the font's own units */
} TextOutline;

Status text_outline_shape(FT_Face face, const char *text, TextOutline *shaped);
Status text_outline_copy(const TextOutline *shaped, TextOutline *copy);
void text_outline_clear(TextOutline *shaped);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextOutline, text_outline_clear)
