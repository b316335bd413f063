/* The images that networks learn from: every training drawing at every position. */
#pragma once

#include "letters/stimuli/bit_rows.h"
#include "letters/stimuli/drawings.h"

/* What a run keeps from training, to test, in the order of the words of `held_out`. */
typedef enum { HOLD_AUTO, HOLD_FILES, HOLD_VARIANTS, HOLD_NOTHING } HoldOut;
enum { HELD_OUT_ONE_IN = 5 };

/* The distinct images of each letter. Identical ones are kept once, so none is both trained on and
   tested. */
typedef struct {
  int letters, pixels;
  int *first; /* each letter's first image, then the total */
  BitRows images;
  float *ink_sums;  /* for each letter, how many of its images have each bit of a row on */
  int *file_counts; /* for each letter; files that copy one another count once */
  int *file_of;     /* each image's, among those of its letter */
  int *origins;     /* each image's drawing, times the number of positions, plus its position */
} Pool;

Status pool_prepare(const Parameters *parameters, Assets *assets);
const Pool *pool_get(const Parameters *parameters, Assets *assets);
/* Never HOLD_AUTO. The training drawings must be prepared. */
HoldOut pool_hold_out(const Parameters *parameters, const Assets *assets);

static inline int pool_image_count(const Pool *pool, int letter) {
  return pool->first[letter + 1] - pool->first[letter];
}

/* How many places `shift` moves a drawing to. */
int shift_positions(const Parameters *parameters);
