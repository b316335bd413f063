/* A PNG file as ink on a ground, fitted to the network's square. */
#pragma once

#include "base/error.h"

/* Ink is a byte for each pixel, row by row, from 0 for none up to this. */
enum { FULL_INK = UINT8_MAX };

typedef struct {
  double scale, radians;
} Pose;

static const Pose UPRIGHT = {1, 0};

typedef enum {
  GREY_KEPT, /* ink is the contrast with the ground, as a share of the most that it could be */
  GREY_CUT   /* ink is full or absent, by which of the picture's extremes a pixel is nearer */
} GreyRule;

typedef struct {
  int width, height;
  uint8_t *ink;
  uint64_t shape; /* ink_shape under GREY_CUT */
  bool grey;      /* whether the two rules give different ink */
  bool sixteen_bit;
} Picture;

Status picture_decode(const char *path, GBytes *png, GreyRule rule, Picture *picture);
void picture_clear(Picture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)

/* Each pixel takes the median of the ink that it covers, so that shrinking makes no grey. */
void picture_fit(const Picture *picture, Pose pose, int side, uint8_t *pixels);

/* A hash of the pattern of ink, which is the same wherever that lies; NO_SHAPE for a blank. */
enum { NO_SHAPE = 0 };
uint64_t ink_shape(const uint8_t *ink, int width, int height);
