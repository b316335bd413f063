/* A picture as ink on a ground, fitted to the network's square. */
#pragma once

#include "letters/stimuli/picture_file.h"

/* Ink is a byte for each pixel, row by row, from 0 for none up to this. */
enum { FULL_INK = UINT8_MAX };

typedef struct {
  double scale, radians;
} Pose;

static const Pose UPRIGHT = {1, 0};

/* In the order of the words of `test_grey`. */
typedef enum {
  GREY_KEPT,  /* ink is the contrast with the ground, as a share of the most that it could be */
  GREY_CUT,   /* ink is full or absent, by which of the picture's extremes a pixel is nearer */
  GREY_VALUE, /* ink runs evenly between white and black, whatever the ground */
  GREY_RULES
} GreyRule;

/* In the order of the words of `ink`. Under INK_EACH a picture's own border settles its polarity.
   INK_AUTO is for a PictureSet to settle. */
typedef enum { INK_AUTO, INK_DARK, INK_LIGHT, INK_EACH } InkRule;

typedef struct {
  GreyRule grey;
  InkRule ink;
} PictureRules;

static const PictureRules TRAINING_RULES = {GREY_CUT, INK_EACH};

typedef struct {
  int width, height;
  uint8_t *ink;
  uint64_t shape; /* ink_shape under GREY_CUT */
  bool grey;      /* whether GREY_KEPT and GREY_CUT give different ink */
  bool averaged;  /* in fitting, in place of the median */
  bool sixteen_bit;
} Picture;

/* 1 if it looks dark on light, -1 for the reverse, and 0 if neither. */
int picture_lean(const PictureFile *file);
Picture picture_create(const PictureFile *file, PictureRules rules);
void picture_clear(Picture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)

/* Each pixel takes the median of the ink that it covers, so that shrinking makes no grey. */
void picture_fit(const Picture *picture, Pose pose, int side, uint8_t *pixels);

/* A hash of the pattern of ink, which is the same wherever that lies; NO_SHAPE for a blank. */
enum { NO_SHAPE = 0 };
uint64_t ink_shape(const uint8_t *ink, int width, int height);
