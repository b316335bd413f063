/* The loops of a conditional logit over the options of one choice. Sums are kept in LANES parts, so
   that every set gives the same bits. */
#include "stats/vector/logit.h"

#include <math.h>

#include "kernels/vector/vector.h"

/* Odds below exp of this count as 0, so that no product turns denormal. */
#define LOWEST_EXPONENT (-40.0F)

typedef union {
  Floats parts[PARTS];
  float lanes[LANES];
} Sums;

INLINE Floats load(const float *row, int at) { return *(const Floats *)(row + at); }

INLINE double total(Sums sums) {
  double sum = 0;
  for (int lane = 0; lane < LANES; lane++) sum += sums.lanes[lane];
  return sum;
}

/* For x from minus infinity to 0. */
INLINE Floats odds_at(Floats x) {
  return choose(x > LOWEST_EXPONENT, exponential(larger(x, splat(LOWEST_EXPONENT))), splat(0));
}

static float utilities_of(const float *const *terms, const float *weights, int count,
                          const float *barred, int width, float *utilities) {
  Floats highest = splat(-INFINITY);
  for (int at = 0; at < width; at += WIDTH) {
    Floats sum = choose(load(barred, at) != 0, splat(-INFINITY), splat(0));
    for (int k = 0; k < count; k++) sum = fused(splat(weights[k]), load(terms[k], at), sum);
    *(Floats *)(utilities + at) = sum;
    highest = larger(highest, sum);
  }
  float largest = highest[0];
  for (int lane = 1; lane < WIDTH; lane++) largest = fmaxf(largest, highest[lane]);
  return largest;
}

static double odds_of(const float *utilities, float largest, int width, float *odds) {
  Sums sums = {0};
  for (int group = 0; group < width; group += LANES) {
    UNROLL
    for (int part = 0; part < PARTS; part++) {
      const int at = group + part * WIDTH;
      const Floats value = odds_at(load(utilities, at) - largest);
      *(Floats *)(odds + at) = value;
      sums.parts[part] += value;
    }
  }
  return total(sums);
}

static double first_moment(const float *odds, const float *term, int width) {
  Sums sums = {0};
  for (int group = 0; group < width; group += LANES) {
    UNROLL
    for (int part = 0; part < PARTS; part++) {
      const int at = group + part * WIDTH;
      sums.parts[part] = fused(load(odds, at), load(term, at), sums.parts[part]);
    }
  }
  return total(sums);
}

static double second_moment(const float *odds, const float *one, float one_centre,
                            const float *other, float other_centre, int width) {
  Sums sums = {0};
  for (int group = 0; group < width; group += LANES) {
    UNROLL
    for (int part = 0; part < PARTS; part++) {
      const int at = group + part * WIDTH;
      const Floats weighted = load(odds, at) * (load(one, at) - one_centre);
      sums.parts[part] = fused(weighted, load(other, at) - other_centre, sums.parts[part]);
    }
  }
  return total(sums);
}

static void count_above(const float *utilities, float level, int width, int *above, int *tied) {
  Ints higher = {0}, equal = {0};
  /* A comparison that holds is -1. */
  for (int at = 0; at < width; at += WIDTH) {
    higher -= load(utilities, at) > level;
    equal -= load(utilities, at) == level;
  }
  *above = *tied = 0;
  for (int lane = 0; lane < WIDTH; lane++) {
    *above += higher[lane];
    *tied += equal[lane];
  }
}

const struct LogitKernels IN_SET(logit_kernels) = {.utilities = utilities_of,
                                                   .odds = odds_of,
                                                   .first_moment = first_moment,
                                                   .second_moment = second_moment,
                                                   .rank = count_above};
