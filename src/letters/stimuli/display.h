/* The images of one test, as the network sees them. */
#pragma once

#include "letters/stimuli/degradation.h"
#include "letters/stimuli/drawings.h"
#include "model/model.h"

typedef struct {
  int count, letters, side;
  int padded_pixels; /* the length of a row of floats that stands for an image */
  int *items;        /* each image's letter, or -1 if it has none */
  int *shown;        /* images of each letter */
  BitRows images;
  uint8_t
      *greys; /* under `test_grey: value`, each image's ink, which stands in place of its bits */
  /* For the own test: what the images were made from, with each one's origin as in a Pool. */
  Drawings drawings;
  int shift, *origins;
  /* For each letter and pixel, the sum over its images of the chance that the pixel is on, before
     flips. NULL unless asked for. */
  float *ink_sums;
  double flip_chance;
  Degradation degradation;
  Random draws; /* from which each image's own streams come */
} Display;

/* Checks that there is something to test, and says what is unseen in it. */
Status display_prepare(const Parameters *parameters, Assets *assets);
/* The most images that the model's own test shows. */
double display_most_images(const Parameters *parameters, const Assets *assets);

/* The model's own test: up to `test_images` of each letter, in the alphabet's order. */
Display *display_own(const Run *run, DegradationOptions degradation, bool with_ink_sums);
/* The user's trials. `stimuli` has the "pixels" of some pictures and, for each trial, its letter in
   "items" and its picture in "picture_of". */
Display *display_pictures(const Run *run, DegradationOptions degradation, const Bundle *stimuli);
void display_destroy(Display *display);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Display, display_destroy)
