/* The pictures of one table or folder, which are read alike and reported on together. */
#pragma once

#include "letters/stimuli/picture.h"
#include "model/assets.h"

typedef struct {
  int count;
  const char *first; /* its path, interned */
} Suspects;

typedef struct {
  PictureRules rules;
  int lean; /* the pictures that look dark on light, less those that look light on dark */
  int count, grey;
  Suspects blank, filled, reversed;
} PictureSet;

/* Under `ink` and `test_grey`. */
PictureRules test_picture_rules(const Parameters *parameters);

/* Show it every file before the first is read, so that INK_AUTO can follow the majority. */
void picture_set_survey(PictureSet *set, const char *path);
Status picture_set_read(PictureSet *set, const char *path, GBytes *png, Picture *picture);
/* Takes note of a picture that has next to no ink in the network's square, or little else. */
void picture_set_review(PictureSet *set, const char *path, const uint8_t *pixels, int side);
/* Says how the pictures were read, and warns of the suspects. `name` begins each line. */
void picture_set_report(const PictureSet *set, const char *name, Assets *assets);
