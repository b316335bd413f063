/* What a test condition does to an image. In this order, it is mirrored, turned, moved, blurred and
   faded; each pixel is then on with a chance equal to its ink; and some pixels are flipped. */
#pragma once

#include "letters/networks/network.h"
#include "model/parameters.h"

/* Images here have their pixels in the network's order, with ink from 0 to 1. */
typedef struct {
  int side, width; /* `width` is the side padded for the kernels */
  int *origins;    /* for each pixel, the one that it shows, or -1; NULL if nothing moves */
  float *blur;     /* side x width: how much of one line reaches another; NULL for none */
  float contrast;
  double flip_chance;
  float *ink; /* the caller puts an image here */
  float *padded[2];
} Degradation;

/* `usual_noise` stands for `test_pixel_noise: auto`. */
Degradation *degradation_create(const Parameters *parameters, double usual_noise);
void degradation_destroy(Degradation *degradation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Degradation, degradation_destroy)

/* Whether binary images stay as they are, apart from flips. */
bool degradation_only_flips(const Degradation *degradation);
/* Turns `ink` into each pixel's chance of being on before any flips, and draws those pixels. */
void degradation_sample(Degradation *degradation, Random random, uint32_t *bits);
