/* Letters drawn in each face, size and angle, from fonts or from the user's pictures. */
#pragma once

#include "model/assets.h"

typedef struct {
  double scale, radians;
} Pose;

enum { MOST_POSES = 15 };

/* A set of drawings being made, each `side` x `side` bytes of 0 or 1. */
typedef struct {
  const Parameters *parameters;
  Assets *assets;
  Bundle *product; /* "letters", "pixels" and their total, "ink" */
  GStrv letters;
  int side, pose_count;
  Pose poses[MOST_POSES];
} Easel;

Status easel_add(Easel *easel, int letter, const uint8_t *pixels);

Status draw_from_fonts(Easel *easel);
Status draw_from_pictures(Easel *easel);
/* One PNG file fitted to the square, with ink where it differs from its background. */
Status picture_draw(const char *path, GBytes *png, int side, const Pose *poses, int pose_count,
                    uint8_t *pixels);

extern const Recipe DRAWINGS;
