/* What a test condition does to an image. In this order, it is mirrored, turned, moved, blurred and
   faded; each pixel is then on with a chance equal to its ink; and some pixels are flipped. */
#pragma once

#include "letters/stimuli/bit_rows.h"

typedef enum { UNMIRRORED, LEFT_TO_RIGHT, TOP_TO_BOTTOM } Mirror; /* as the key's words */

typedef struct {
  Mirror mirror;
  int right, down; /* in pixels, as `blur` is */
  double degrees, blur, contrast, flip_chance;
} DegradationOptions;

/* Images here have their pixels in the network's order, with ink from 0 to 1. */
typedef struct {
  int side, width; /* `width` is the side padded for the kernels */
  int *origins;    /* for each pixel, the one that it shows, or -1; NULL if nothing moves */
  float *blur;     /* side x width: how much of one line reaches another; NULL for none */
  float contrast;
  float *ink; /* the caller puts an image here; room for two more follows, as scratch */
} Degradation;

Degradation degradation_create(DegradationOptions options, int side);
void degradation_clear(Degradation *degradation);

/* Whether binary images stay as they are, apart from flips. */
bool degradation_only_flips(const Degradation *degradation);
/* Turns `ink` into each pixel's chance of being on before any flips. */
void degradation_apply(Degradation *degradation);
/* The same, and draws those pixels. */
void degradation_sample(Degradation *degradation, Random random, uint32_t *bits);
