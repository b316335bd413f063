/* The pictures of one table or folder, which are read alike and reported on together. */
#pragma once

#include "letters/stimuli/picture.h"
#include "model/assets.h"

typedef struct {
  int count;
  char *first; /* its path */
} Suspects;

typedef struct {
  Assets *assets;
  PictureRules rules;
  int side; /* of the network's images */
  int count;
  /* private */
  int lean; /* the pictures that look dark on light, less those that look light on dark */
  int grey, of_arrays, binary;
  Suspects blank, filled, reversed, resized;
  GHashTable *surveyed; /* by path, until they are read */
  size_t surveyed_bytes;
  GHashTable *arrays; /* by the path of their file */
} PictureSet;

/* Under `ink` and `test_grey`. */
PictureRules test_picture_rules(const Parameters *parameters);

PictureSet picture_set_create(const Parameters *parameters, Assets *assets, PictureRules rules);
void picture_set_clear(PictureSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PictureSet, picture_set_clear)

/* A path names a PNG file, or a picture as in picture_array.h. Its label is as for assets_read. */

/* Show it every picture before the first is read, so that INK_AUTO can follow the majority. */
void picture_set_survey(PictureSet *set, const char *path, const char *label);
/* `trained_shape`, unless it is NULL, gets the shape that TRAINING_RULES would give the picture. */
Status picture_set_read(PictureSet *set, const char *path, const char *label, Picture *picture,
                        uint64_t *trained_shape);
/* Takes note of a picture that has next to no ink in the network's square, or little else. */
void picture_set_review(PictureSet *set, const char *path, const uint8_t *pixels);
/* Says how the pictures were read, and warns of the suspects. `name` begins each line. */
void picture_set_report(const PictureSet *set, const char *name);
