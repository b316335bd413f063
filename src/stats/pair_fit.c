#include "stats/pair_fit.h"

#include "stats/moments.h"

enum { X_Y, RIVAL_Y, X_RIVAL, RELATIONS };

typedef struct {
  Moments of[RELATIONS];
} Relations;

typedef struct {
  double r, partial, gain;
} Estimates;

static Estimates estimate(const Relations *all, const Relations *left_out) {
  double r[RELATIONS];
  for (int i = 0; i < RELATIONS; i++)
    r[i] = moments_r(moments_without(all->of[i], left_out->of[i]));
  const double room = (1 - r[RIVAL_Y] * r[RIVAL_Y]) * (1 - r[X_RIVAL] * r[X_RIVAL]);
  const double partial = room > 1e-12 ? (r[X_Y] - r[RIVAL_Y] * r[X_RIVAL]) / sqrt(room) : NAN;
  return (Estimates){r[X_Y], CLAMP(partial, -1, 1), r[X_Y] - r[RIVAL_Y]};
}

PairFit pair_fit(const double *x, const double *y, const double *rival, int items) {
  Relations all = {0};
  g_autofree Relations *of_item = g_new0(Relations, items);
  for (size_t a = 0; a < (size_t)items; a++)
    for (size_t b = 0; b < (size_t)items; b++) {
      const size_t at = a * items + b;
      const double third = rival ? rival[at] : 0;
      if (isnan(x[at] + y[at] + third)) continue;
      const Moments pair[RELATIONS] = {[X_Y] = moments_of(x[at], y[at]),
                                       [RIVAL_Y] = moments_of(third, y[at]),
                                       [X_RIVAL] = moments_of(x[at], third)};
      const double weight = a == b ? 1 : 0.5;
      for (int i = 0; i < RELATIONS; i++) {
        moments_add(&all.of[i], weight, pair[i]);
        moments_add(&of_item[a].of[i], weight, pair[i]);
        if (a != b) moments_add(&of_item[b].of[i], weight, pair[i]);
      }
    }
  g_autofree double *r = g_new(double, 3 * (size_t)items);
  double *partial = r + items, *gain = partial + items;
  int used = 0;
  for (int item = 0; item < items; item++) {
    if (of_item[item].of[X_Y].n == 0) continue;
    const Estimates without = estimate(&all, &of_item[item]);
    r[used] = without.r;
    partial[used] = without.partial;
    gain[used] = without.gain;
    used++;
  }
  const Estimates whole = estimate(&all, &(Relations){0});
  return (PairFit){.n = (int)all.of[X_Y].n,
                   .r = jackknife_correlation(whole.r, r, used),
                   .partial = jackknife_correlation(whole.partial, partial, used),
                   .gain = jackknife(whole.gain, gain, used)};
}
