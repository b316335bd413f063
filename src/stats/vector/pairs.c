/* Correlates runs with a panel of other runs, one in each lane. Every set gives the same bits. */
#include "stats/vector/pairs.h"

#include "kernels/vector/vector.h"

/* The six sums of HELD vectors fit in the registers. */
enum { DOUBLES = WIDTH / 2, HELD = 2 };

typedef double Doubles __attribute__((vector_size(8 * DOUBLES), may_alias));
typedef int64_t Masks __attribute__((vector_size(8 * DOUBLES), may_alias));

typedef struct {
  Doubles n, x, y, xx, yy, xy;
} Sums;

INLINE Doubles fused_doubles(Doubles a, Doubles b, Doubles c) {
#ifdef X86
  return X86(fmadd_pd)(a, b, c);
#else
  return (Doubles){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

INLINE void add_item(Sums *sums, Doubles own, Doubles others) {
  const Masks there = others <= INFINITY; /* all but NaN */
  const Doubles present = (Doubles)(there & (Masks)(1 - (Doubles){0}));
  const Doubles other = (Doubles)(there & (Masks)others);
  sums->n += present;
  sums->y += other;
  sums->x = fused_doubles(own, present, sums->x);
  sums->xx = fused_doubles(own * own, present, sums->xx);
  sums->yy = fused_doubles(other, other, sums->yy);
  sums->xy = fused_doubles(own, other, sums->xy);
}

/* Each is a lane's sum. */
typedef struct {
  _Alignas(64) double n[PANEL_RUNS];
  double x[PANEL_RUNS], y[PANEL_RUNS], xx[PANEL_RUNS], yy[PANEL_RUNS], xy[PANEL_RUNS];
} LaneSums;

INLINE void sum_items(LaneSums *out, int first_lane, const double *panel, SparseRuns runs,
                      int run) {
  Sums sums[HELD] = {0};
  for (size_t at = runs.starts[run]; at < runs.starts[run + 1]; at++) {
    const double *others = panel + (size_t)runs.items[at] * PANEL_RUNS + first_lane;
    const Doubles own = runs.values[at] - (Doubles){0};
    UNROLL
    for (int v = 0; v < HELD; v++) add_item(&sums[v], own, ((const Doubles *)others)[v]);
  }
  UNROLL
  for (int v = 0; v < HELD; v++) {
    const int lane = first_lane + v * DOUBLES;
    *(Doubles *)&out->n[lane] = sums[v].n;
    *(Doubles *)&out->x[lane] = sums[v].x;
    *(Doubles *)&out->y[lane] = sums[v].y;
    *(Doubles *)&out->xx[lane] = sums[v].xx;
    *(Doubles *)&out->yy[lane] = sums[v].yy;
    *(Doubles *)&out->xy[lane] = sums[v].xy;
  }
}

INLINE double sum_lanes(const double *v) {
  double quarter[4];
  for (int i = 0; i < 4; i++) quarter[i] = (v[i] + v[i + 8]) + (v[i + 4] + v[i + 12]);
  return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

static void correlate_panel(const double *panel, PairTotals of_panel, SparseRuns runs,
                            PairTotals of_runs, int first, int end) {
  for (int run = first; run < end; run++) {
    double r[PANEL_RUNS], valid[PANEL_RUNS];
    LaneSums s;
    for (int lane = 0; lane < PANEL_RUNS; lane += HELD * DOUBLES)
      sum_items(&s, lane, panel, runs, run);
#pragma omp simd
    for (int lane = 0; lane < PANEL_RUNS; lane++) {
      r[lane] = pair_r(s.n[lane], s.x[lane], s.y[lane], s.xx[lane], s.yy[lane], s.xy[lane]);
      valid[lane] = isnan(r[lane]) ? 0 : 1;
      r[lane] = isnan(r[lane]) ? 0 : r[lane];
      of_panel.sums[lane] += r[lane];
      of_panel.counts[lane] += valid[lane];
    }
    of_runs.sums[run] += sum_lanes(r);
    of_runs.counts[run] += sum_lanes(valid);
  }
}

const struct PairKernels IN_SET(pair_kernels) = {.correlate_panel = correlate_panel};
