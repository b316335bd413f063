/* Finds the font files that a study names. */
#pragma once

#include "model/parameters.h"

typedef struct {
  char *path, *label;
  int index; /* within the file */
} Face;

/* Each item of the list is a file; a family, which gives its regular, bold, italic and bold italic
   faces; or the full name of one face. Nothing is ever substituted. */
Status faces_find(const Value *fonts, GArray **faces);
