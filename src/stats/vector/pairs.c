/* Correlates runs with a panel of other runs, one in each lane. Every set gives the same bits. */
#include "stats/vector/pairs.h"

#include "kernels/vector/vector.h"

enum { DOUBLES = WIDTH / 2, VECTORS = PANEL_RUNS / DOUBLES };
/* Runs that pass over one half of the panel while it is in the cache. */
enum { BLOCK_RUNS = 32 };

typedef double Doubles __attribute__((vector_size(8 * DOUBLES), may_alias));

/* Three of the six sums, for each lane: no more fit in the registers. */
typedef union {
  Doubles vectors[3][VECTORS];
  double lanes[3][PANEL_RUNS];
} Sums;

INLINE Doubles fused_doubles(Doubles a, Doubles b, Doubles c) {
#ifdef X86
  return X86(fmadd_pd)(a, b, c);
#else
  return (Doubles){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

/* From the panel's presence n, x and xx; from its values y, xy and yy. */
INLINE void sum_items(Sums *out, const double *half, bool of_values, SparseRuns runs, int run) {
  Doubles plain[VECTORS] = {0}, products[VECTORS] = {0}, squares[VECTORS] = {0};
  for (size_t at = runs.starts[run]; at < runs.starts[run + 1]; at++) {
    const Doubles *others = (const Doubles *)(half + (size_t)runs.items[at] * PANEL_RUNS);
    const Doubles own = runs.values[at] - (Doubles){0}, own_square = own * own;
    UNROLL
    for (int v = 0; v < VECTORS; v++) {
      const Doubles other = others[v];
      plain[v] += other;
      products[v] = fused_doubles(own, other, products[v]);
      squares[v] = fused_doubles(of_values ? other : own_square, other, squares[v]);
    }
  }
  UNROLL
  for (int v = 0; v < VECTORS; v++) {
    out->vectors[0][v] = plain[v];
    out->vectors[1][v] = products[v];
    out->vectors[2][v] = squares[v];
  }
}

INLINE double sum_lanes(const double *v) {
  double quarter[4];
  for (int i = 0; i < 4; i++) quarter[i] = (v[i] + v[i + 8]) + (v[i + 4] + v[i + 12]);
  return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

INLINE void credit(const Sums *own, const Sums *other, PairTotals of_panel, PairTotals of_runs,
                   int run) {
  double r[PANEL_RUNS], valid[PANEL_RUNS];
#pragma omp simd
  for (int lane = 0; lane < PANEL_RUNS; lane++) {
    const double found = pair_r(own->lanes[0][lane], own->lanes[1][lane], other->lanes[0][lane],
                                own->lanes[2][lane], other->lanes[2][lane], other->lanes[1][lane]);
    valid[lane] = isnan(found) ? 0 : 1;
    r[lane] = isnan(found) ? 0 : found;
    of_panel.sums[lane] += r[lane];
    of_panel.counts[lane] += valid[lane];
  }
  of_runs.sums[run] += sum_lanes(r);
  of_runs.counts[run] += sum_lanes(valid);
}

static void correlate_panel(Panel panel, PairTotals of_panel, SparseRuns runs, PairTotals of_runs,
                            int first, int end) {
  Sums own[BLOCK_RUNS], other[BLOCK_RUNS];
  for (; first < end; first += BLOCK_RUNS) {
    const int count = end - first < BLOCK_RUNS ? end - first : BLOCK_RUNS;
    for (int i = 0; i < count; i++) sum_items(&own[i], panel.present, false, runs, first + i);
    for (int i = 0; i < count; i++) sum_items(&other[i], panel.values, true, runs, first + i);
    for (int i = 0; i < count; i++) credit(&own[i], &other[i], of_panel, of_runs, first + i);
  }
}

const struct PairKernels IN_SET(pair_kernels) = {.correlate_panel = correlate_panel};
