/* Sums from which a correlation follows, and from which observations can be taken out again. */
#pragma once

#include "stats/vector/pair_sums.h"

typedef struct {
  double n, x, y, xx, yy, xy;
} Moments;

static inline Moments moments_of(double x, double y) {
  return (Moments){.n = 1, .x = x, .y = y, .xx = x * x, .yy = y * y, .xy = x * y};
}

static inline void moments_add(Moments *sum, double weight, Moments more) {
  sum->n += weight * more.n;
  sum->x += weight * more.x;
  sum->y += weight * more.y;
  sum->xx += weight * more.xx;
  sum->yy += weight * more.yy;
  sum->xy += weight * more.xy;
}

static inline Moments moments_without(Moments all, Moments part) {
  moments_add(&all, -1, part);
  return all;
}

static inline double moments_r(Moments m) {
  const double r = pair_r(m.n, m.x, m.y, m.xx, m.yy, m.xy);
  return isnan(r) ? NAN : fmax(-1, fmin(1, r));
}
