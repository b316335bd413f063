/* Correlates runs with a panel of other runs, one in each lane. Every set gives the same bits. */
#include "stats/vector/pairs.h"

#include "kernels/vector/vector.h"

enum { DOUBLES = WIDTH / 2, VECTORS = PANEL_RUNS / DOUBLES, HELD = 4 };
/* A block of runs passes over the same stretch of the panel while that is in the nearest cache. */
enum { BLOCK_RUNS = 32, STRETCH = 64, VALUES_IN_CACHE_LINE = 8 };

typedef double Doubles __attribute__((vector_size(8 * DOUBLES), may_alias));

/* Three of the six sums, for each lane. Those of HELD vectors fit in the registers. */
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

/* Adds one stretch of a run's entries, for the vectors that begin at `from`: from the panel's
   presence to n, x and xx; from its values to y, xy and yy. Returns whether the run has more. */
INLINE bool sum_stretch(Sums *out, const double *half, bool of_values, SparseRuns runs, int run,
                        size_t offset, int from) {
  Doubles plain[HELD] = {0}, products[HELD] = {0}, squares[HELD] = {0};
  UNROLL
  for (int v = 0; v < HELD; v++) {
    if (!offset) break;
    plain[v] = out->vectors[0][from + v];
    products[v] = out->vectors[1][from + v];
    squares[v] = out->vectors[2][from + v];
  }
  const size_t first = runs.starts[run] + offset;
  const bool more = first + STRETCH < runs.starts[run + 1];
  const size_t end = more ? first + STRETCH : runs.starts[run + 1];
  /* A block has more runs than the processor follows by itself, so the next stretch is asked for.
   */
  const size_t ahead = end + STRETCH < runs.starts[run + 1] ? end + STRETCH : runs.starts[run + 1];
  for (size_t at = end; from == 0 && at < ahead; at += VALUES_IN_CACHE_LINE) {
    __builtin_prefetch(runs.values + at, 0, 2);
    __builtin_prefetch(runs.items + at, 0, 2);
  }
  for (size_t at = first; at < end; at++) {
    const Doubles *others = (const Doubles *)(half + (size_t)runs.items[at] * PANEL_RUNS);
    const Doubles own = runs.values[at] - (Doubles){0}, own_square = own * own;
    UNROLL
    for (int v = 0; v < HELD; v++) {
      const Doubles other = others[from + v];
      plain[v] += other;
      products[v] = fused_doubles(own, other, products[v]);
      squares[v] = fused_doubles(of_values ? other : own_square, other, squares[v]);
    }
  }
  UNROLL
  for (int v = 0; v < HELD; v++) {
    out->vectors[0][from + v] = plain[v];
    out->vectors[1][from + v] = products[v];
    out->vectors[2][from + v] = squares[v];
  }
  return more;
}

INLINE void sum_block(Sums *out, const double *half, bool of_values, SparseRuns runs, int first,
                      int count) {
  bool more = true;
  for (size_t offset = 0; more; offset += STRETCH) {
    more = false;
    for (int i = 0; i < count; i++)
      for (int from = 0; from < VECTORS; from += HELD)
        more |= sum_stretch(&out[i], half, of_values, runs, first + i, offset, from);
  }
}

INLINE double sum_lanes(const double *v) {
  double eighth[8];
#pragma omp simd
  for (int i = 0; i < 8; i++) eighth[i] = (v[i] + v[i + 16]) + (v[i + 8] + v[i + 24]);
  return ((eighth[0] + eighth[4]) + (eighth[2] + eighth[6])) +
         ((eighth[1] + eighth[5]) + (eighth[3] + eighth[7]));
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
    sum_block(own, panel.present, false, runs, first, count);
    sum_block(other, panel.values, true, runs, first, count);
    for (int i = 0; i < count; i++) credit(&own[i], &other[i], of_panel, of_runs, first + i);
  }
}

const struct PairKernels IN_SET(pair_kernels) = {.correlate_panel = correlate_panel};
