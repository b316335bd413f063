/* Small dense products. A BLAS would sum in an order that depends on the processor. */
#include "kernels/vector/vector.h"

enum { TILE_ROWS = 4, TILE_VECTORS = WIDTH == 16 ? 4 : 3, CHAINS = 4 };
enum { ROW_VECTORS = 4, OUTER_VECTORS = 8 };

INLINE void multiply_tile(Floats *c, Strided a, const Floats *b, size_t step, int k, const int rows,
                          const int n) {
  Floats sum[TILE_ROWS][TILE_VECTORS];
  UNROLL
  for (int r = 0; r < rows; r++) {
    UNROLL
    for (int v = 0; v < n; v++) sum[r][v] = c[r * step + v];
  }
  for (; k > 0; k--, a.data += a.column_step, b += step) {
    UNROLL
    for (int r = 0; r < rows; r++) {
      const Floats factor = splat(a.data[(ptrdiff_t)r * a.row_step]);
      UNROLL
      for (int v = 0; v < n; v++) sum[r][v] = fused(factor, b[v], sum[r][v]);
    }
  }
  UNROLL
  for (int r = 0; r < rows; r++) {
    UNROLL
    for (int v = 0; v < n; v++) c[r * step + v] = sum[r][v];
  }
}

/* A single row has too few sums to keep the processor busy, so each is split into CHAINS. As many
   of those as fit in the registers are summed in one pass. */
INLINE void multiply_row(Floats *c, Strided a, const Floats *b, size_t step, int k, const int n) {
  const int together = CHAINS * n <= TILE_ROWS * TILE_VECTORS ? CHAINS : CHAINS / 2;
  Floats sum[CHAINS][ROW_VECTORS] = {0};
  UNROLL
  for (int first = 0; first < CHAINS; first += together) {
    const float *factors = a.data + (ptrdiff_t)first * a.column_step;
    const Floats *rows = b + first * step;
    for (int left = k; left > 0; left -= CHAINS) {
      UNROLL
      for (int chain = 0; chain < together; chain++) {
        const Floats factor = splat(factors[(ptrdiff_t)chain * a.column_step]);
        UNROLL
        for (int v = 0; v < n; v++)
          sum[first + chain][v] = fused(factor, rows[chain * step + v], sum[first + chain][v]);
      }
      factors += (ptrdiff_t)CHAINS * a.column_step;
      rows += CHAINS * step;
    }
    UNROLL
    for (int chain = first; chain < first + together; chain += 2) {
      UNROLL
      for (int v = 0; v < n; v++) sum[chain][v] += sum[chain + 1][v];
    }
  }
  UNROLL
  for (int v = 0; v < n; v++) c[v] += sum[0][v] + sum[2][v];
}

/* With one term to each sum, the row of b stays in the registers. */
INLINE void multiply_outer(Floats *c, Strided a, const Floats *b, size_t step, int m, const int n) {
  Floats row[OUTER_VECTORS];
  UNROLL
  for (int v = 0; v < n; v++) row[v] = b[v];
#pragma GCC unroll 2
  for (int r = 0; r < m; r++) {
    const Floats factor = splat(a.data[(ptrdiff_t)r * a.row_step]);
    UNROLL
    for (int v = 0; v < n; v++) c[r * step + v] = fused(factor, row[v], c[r * step + v]);
  }
}

INLINE void multiply_columns(Floats *c, Strided a, const Floats *b, size_t step, int m, int k,
                             const int n) {
  for (; m >= TILE_ROWS; m -= TILE_ROWS, c += TILE_ROWS * step) {
    multiply_tile(c, a, b, step, k, TILE_ROWS, n);
    a.data += (ptrdiff_t)TILE_ROWS * a.row_step;
  }
  for (; m > 0; m--, c += step, a.data += a.row_step) multiply_tile(c, a, b, step, k, 1, n);
}

static void multiply_add(float *c, Strided a, const float *b, int m, int n, int k) {
  const int step = n / WIDTH;
#define OUTER(v) multiply_outer((Floats *)c + at, a, (const Floats *)b + at, step, m, v)
#define ROW(v) multiply_row((Floats *)c + at, a, (const Floats *)b + at, step, k, v)
#define TILES(v) multiply_columns((Floats *)c + at, a, (const Floats *)b + at, step, m, k, v)
  if (k == 1) {
    IN_BLOCKS(step, OUTER_VECTORS, OUTER)
  } else if (m == 1 && k % CHAINS == 0) {
    IN_BLOCKS(step, ROW_VECTORS, ROW)
  } else {
    IN_BLOCKS(step, TILE_VECTORS, TILES)
  }
#undef OUTER
#undef ROW
#undef TILES
}

/* Lane i of the result is the total of v[i], adding halves, then quarters, and so on. */
INLINE Floats totals(Floats v[WIDTH]) {
  UNROLL
  for (int half = WIDTH / 2; half > 0; half /= 2) {
    UNROLL
    for (int i = 0; i < half; i++) {
      const Zipped pair = zip(v[i], v[i + half], half);
      v[i] = pair.low + pair.high;
    }
  }
  return v[0];
}

enum { MOST_TOGETHER = WIDTH == 16 ? 8 : 4, NEAREST_CACHE_FLOATS = 16384 };

/* The products of x with WIDTH rows, each summed in LANES chains whatever the native width. */
INLINE Floats dot_tile(const Floats *x, const Floats *weights, size_t step, const int together) {
  Floats partial[WIDTH];
  UNROLL
  for (int first = 0; first < WIDTH; first += together) {
    Floats sum[MOST_TOGETHER][PARTS] = {0};
    for (size_t at = 0; at < step; at += PARTS) {
      UNROLL
      for (int r = 0; r < together; r++) {
        const Floats *row = weights + (first + r) * step + at;
        UNROLL
        for (int p = 0; p < PARTS; p++) sum[r][p] = fused(x[at + p], row[p], sum[r][p]);
      }
    }
    UNROLL
    for (int r = 0; r < together; r++) {
      UNROLL
      for (int half = PARTS / 2; half > 0; half /= 2) {
        UNROLL
        for (int p = 0; p < half; p++) sum[r][p] += sum[r][p + half];
      }
      partial[first + r] = sum[r][0];
    }
  }
  return totals(partial);
}

INLINE void dot_tiles(float *out, const float *x, const float *weights, int rows, int width,
                      int batch) {
  for (size_t row = 0; row < (size_t)rows; row += WIDTH)
    for (size_t b = 0; b < (size_t)batch; b++) {
      const Floats *image = (const Floats *)(x + b * width),
                   *tile = (const Floats *)(weights + row * width);
      /* Weights that come from afar arrive faster when they are read nearly in order. */
      const bool afar = b == 0 && rows * width > NEAREST_CACHE_FLOATS;
      *(Floats *)(out + b * rows + row) = afar
                                              ? dot_tile(image, tile, width / WIDTH, 2)
                                              : dot_tile(image, tile, width / WIDTH, MOST_TOGETHER);
    }
}

/* Most alphabets pad to this width, where the loop along a row is too short to pay for itself. */
enum { SHORT_ROW = 2 * LANES };

static void dot_rows(float *out, const float *x, const float *weights, int rows, int width,
                     int batch) {
  if (width == SHORT_ROW)
    dot_tiles(out, x, weights, rows, SHORT_ROW, batch);
  else
    dot_tiles(out, x, weights, rows, width, batch);
}

INLINE void transpose_tile(float *out, size_t out_stride, const float *in, size_t in_stride) {
  Floats v[WIDTH], zipped[WIDTH];
  UNROLL
  for (int i = 0; i < WIDTH; i++) v[i] = *(const Floats *)(in + i * in_stride);
  UNROLL
  for (int span = WIDTH / 2; span > 0; span /= 2) {
    UNROLL
    for (int i = 0; i < WIDTH; i += 2) {
      const Zipped pair = zip(v[i / 2], v[(i + WIDTH) / 2], span);
      zipped[i] = pair.low;
      zipped[i + 1] = pair.high;
    }
    UNROLL
    for (int i = 0; i < WIDTH; i++) v[i] = zipped[i];
  }
  UNROLL
  for (int i = 0; i < WIDTH; i++) *(Floats *)(out + i * out_stride) = v[i];
}

static void transpose(float *out, const float *in, int rows, int columns) {
  for (size_t r = 0; r < (size_t)rows; r += WIDTH)
    for (size_t c = 0; c < (size_t)columns; c += WIDTH)
      transpose_tile(out + c * rows + r, rows, in + r * columns + c, columns);
}

static void add_scaled(float *y, float factor, const float *x, int count) {
  for (int i = 0; i < count; i += WIDTH)
    *(Floats *)(y + i) = fused(splat(factor), *(const Floats *)(x + i), *(Floats *)(y + i));
}

static double dot(const float *x, const float *y, int width) {
  double sum[LANES] = {0}, total = 0;
  for (int at = 0; at < width; at += LANES)
    for (int i = 0; i < LANES; i++) sum[i] += (double)x[at + i] * y[at + i];
  for (int i = 0; i < LANES; i++) total += sum[i];
  return total;
}

void IN_SET(fill_dense)(Kernels *table) {
  table->multiply_add = multiply_add;
  table->dot_rows = dot_rows;
  table->transpose = transpose;
  table->add_scaled = add_scaled;
  table->dot = dot;
}
