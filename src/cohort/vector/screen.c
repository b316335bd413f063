/* States and weights in eight bits, and their products, which only screen pairs for rescoring.

   One instruction multiplies a quad of four units with the weights of a vector of words. The field
   is active in patches, so a quad is a square of it, and about a third of a state's quads are
   silent and skipped. */
#include "cohort/vector/screen.h"

#include "cohort/vector/bytes.h"
#include "cohort/vector/settle.h"

/* Weights are laid out [tile][quad][word of the tile][4]. A slab of a tile's quads stays in the
   nearest cache while all the rows pass. */
enum { TILE_VECTORS = 8, TILE_WORDS = TILE_VECTORS * WIDTH, SLAB_QUADS = 64 };
enum { MOST_UNITS = LARGEST_SIDE * LARGEST_SIDE, MOST_SLABS = MOST_UNITS / 4 / SLAB_QUADS };
_Static_assert(PACKED_WORDS % TILE_WORDS == 0, "packed weights hold whole tiles");

/* Interleaves each two rows of the field. */
static void order_in_quads(int8_t *restrict out, const int8_t *restrict in, size_t width) {
  const size_t side = (size_t)__builtin_sqrtf((float)width);
  size_t at = 0;
  for (; at + 2 * side <= width; at += 2 * side)
    for (size_t x = 0; x < side; x++) {
      out[at + 2 * x] = in[at + x];
      out[at + 2 * x + 1] = in[at + side + x];
    }
  memcpy(out + at, in + at, width - at);
}

#define ROUGH_CODE(code) (((code) + ROUGH_STEP / 2) / ROUGH_STEP)

static Rounding round_state(uint8_t *out, const float *state, int width, float centre) {
  const float scale = 1.0F / TOP_STATE_CODE;
  Bytes bytes[MOST_UNITS / WIDTH];
  memset(bytes, 0, width);
  Floats length = {0}, error = {0}, rough_error = {0};
  for (int at = 0; at < width; at += WIDTH) {
    const Floats exact = *(const Floats *)(state + at);
    const Floats codes = nearest_integer(exact * (float)TOP_STATE_CODE);
    const Floats offset = codes * scale - centre, lost = exact - codes * scale;
    bytes[at / WIDTH] = to_bytes(codes);
    const Ints rough = ROUGH_CODE(__builtin_convertvector(codes, Ints));
    const Floats lost_if_rough =
        exact - __builtin_convertvector(rough, Floats) * (ROUGH_STEP * scale);
    length += offset * offset;
    error += lost * lost;
    rough_error += lost_if_rough * lost_if_rough;
  }
  order_in_quads((int8_t *)out, (const int8_t *)bytes, width);
  return (Rounding){.scale = scale,
                    .length = __builtin_sqrtf(total(length)),
                    .error = __builtin_sqrtf(total(error)),
                    .rough_error = __builtin_sqrtf(total(rough_error))};
}

/* In the order of the quads, with codes up to `top` for a weight of `peak`. */
static Rounding round_to(int8_t *quads, const float *weights, int width, float peak, float top) {
  const float scale = peak / top, inverse = top / peak;
  Bytes bytes[MOST_UNITS / WIDTH];
  memset(bytes, 0, width);
  Floats length = {0}, error = {0}, error_sum = {0};
  for (int at = 0; at < width; at += WIDTH) {
    const Floats exact = *(const Floats *)(weights + at), codes = nearest_integer(exact * inverse);
    const Floats lost = exact - codes * scale;
    bytes[at / WIDTH] = to_bytes(codes);
    length += exact * exact;
    error += lost * lost;
    error_sum += lost;
  }
  order_in_quads(quads, (const int8_t *)bytes, width);
  return (Rounding){.scale = scale,
                    .length = __builtin_sqrtf(total(length)),
                    .error = __builtin_sqrtf(total(error)),
                    .error_sum = total(error_sum)};
}

static Rounding round_weights(int8_t *packed, int word, const float *weights, int width,
                              bool rough) {
  enum { HEAVIEST = INT16_MAX / ROUGH_CODE(TOP_STATE_CODE) };
  const float peak = peak_of(weights, width);
  int8_t quads[MOST_UNITS];
  float top = INT8_MAX;
  Rounding rounding = round_to(quads, weights, width, peak, top);
  while (rough) {
    _Alignas(16) float codes[MOST_UNITS];
    for (int at = 0; at < width; at++) codes[at] = quads[at];
    const float weight = heaviest_half(codes, width, 4 * SLAB_QUADS);
    if (weight <= HEAVIEST) break;
    top *= 0.98F * HEAVIEST / weight;
    rounding = round_to(quads, weights, width, peak, top);
  }
  int8_t *tile = packed + (size_t)(word / TILE_WORDS) * TILE_WORDS * width;
  for (size_t at = 0; at < (size_t)width; at += 4)
    memcpy(tile + at * TILE_WORDS + (size_t)(word % TILE_WORDS) * 4, quads + at, 4);
  return rounding;
}

typedef int32_t Quad __attribute__((may_alias));
typedef Ints TileSums[TILE_VECTORS];

/* The rows of one call, made even in number by a last one that has no active quad. */
typedef struct {
  int count, slabs;
  bool rough;
  const Quad *quads[SCREEN_ROWS];
  uint64_t active[MOST_SLABS][SCREEN_ROWS]; /* a bit for each quad that is not silent */
  TileSums sums[SCREEN_ROWS];
} Rows;

static uint64_t active_quads(const Quad *quads, int count) {
  uint64_t active = 0;
  int at = 0;
  for (; at + WIDTH <= count; at += WIDTH) {
    Ints some;
    memcpy(&some, quads + at, sizeof some);
    active |= (uint64_t)lane_bits(some != 0) << at;
  }
  for (; at < count; at++) active |= (uint64_t)(quads[at] != 0) << at;
  return active;
}

static const uint8_t *roughen(uint8_t *restrict rough, const uint8_t *restrict state,
                              size_t width) {
#pragma omp simd
  for (size_t at = 0; at < width; at++) rough[at] = ROUGH_CODE(state[at]);
  return rough;
}

static void list_rows(Rows *out, const uint8_t *states, size_t width, const int *rows, int count,
                      uint8_t *rough_states) {
  const int quads = (int)width / 4;
  out->count = count + count % 2;
  out->slabs = (quads + SLAB_QUADS - 1) / SLAB_QUADS;
  out->rough = rough_states;
  for (int r = 0; r < out->count; r++) {
    const uint8_t *state = states + rows[r < count ? r : 0] * width;
    if (rough_states) state = roughen(rough_states + r * width, state, width);
    out->quads[r] = (const Quad *)state;
    for (int at = 0; at < quads; at += SLAB_QUADS) {
      const int length = quads - at < SLAB_QUADS ? quads - at : SLAB_QUADS;
      out->active[at / SLAB_QUADS][r] = r < count ? active_quads(out->quads[r] + at, length) : 0;
    }
  }
}

INLINE const Ints *weights_of_quad(const Ints *slab, size_t quad) {
  const Ints *weights = slab + quad * TILE_VECTORS;
  __asm__("" : "+r"(weights)); /* an indexed address would cost Intel's cores an operation */
  return weights;
}

INLINE void add_one_row(Ints *sums, const Quad *quads, uint64_t active, const Ints *slab,
                        const int n) {
  for (; active; active &= active - 1) {
    const size_t quad = __builtin_ctzll(active);
    const Ints *weights = weights_of_quad(slab, quad), codes = (Ints){0} + quads[quad];
    UNROLL
    for (int v = 0; v < n; v++) sums[v] = add_dot4(sums[v], codes, weights[v]);
  }
}

INLINE void add_rough_row(Ints *sums, const Quad *quads, uint64_t active, const Ints *slab,
                          const int n) {
  Shorts halves[TILE_VECTORS] = {0};
  for (; active; active &= active - 1) {
    const size_t quad = __builtin_ctzll(active);
    const Ints *weights = weights_of_quad(slab, quad), codes = (Ints){0} + quads[quad];
    UNROLL
    for (int v = 0; v < n; v++)
      halves[v] = (Shorts)in_register((Ints)(halves[v] + dot2(codes, weights[v])));
  }
  UNROLL
  for (int v = 0; v < n; v++) sums[v] += add_halves(halves[v]);
}

INLINE void add_row(Rows *rows, int r, size_t slab_index, const Ints *slab, const int n) {
  const Quad *quads = rows->quads[r] + slab_index * SLAB_QUADS;
  const uint64_t active = rows->active[slab_index][r];
  if (rows->rough) {
    add_rough_row(rows->sums[r], quads, active, slab, n);
    return;
  }
  TileSums sums = {0};
  add_one_row(sums, quads, active, slab, n);
  UNROLL
  for (int v = 0; v < n; v++) rows->sums[r][v] += sums[v];
}

/* With VNNI, loads are the limit, so two rows share them wherever both are active. */
INLINE void add_two_rows(Rows *rows, int r, size_t slab_index, const Ints *slab, const int n) {
  const Quad *upper_quads = rows->quads[r] + slab_index * SLAB_QUADS;
  const Quad *lower_quads = rows->quads[r + 1] + slab_index * SLAB_QUADS;
  const uint64_t in_upper = rows->active[slab_index][r], in_lower = rows->active[slab_index][r + 1];
  TileSums upper, lower;
  UNROLL
  for (int v = 0; v < n; v++) {
    upper[v] = slab_index ? rows->sums[r][v] : (Ints){0};
    lower[v] = slab_index ? rows->sums[r + 1][v] : (Ints){0};
  }
  for (uint64_t both = in_upper & in_lower; both; both &= both - 1) {
    const size_t quad = __builtin_ctzll(both);
    const Ints *weights = weights_of_quad(slab, quad);
    const Ints upper_codes = (Ints){0} + upper_quads[quad];
    const Ints lower_codes = (Ints){0} + lower_quads[quad];
    UNROLL
    for (int v = 0; v < n; v++) {
      const Ints shared = in_register(weights[v]);
      upper[v] = add_dot4(upper[v], upper_codes, shared);
      lower[v] = add_dot4(lower[v], lower_codes, shared);
    }
  }
  add_one_row(upper, upper_quads, in_upper & ~in_lower, slab, n);
  add_one_row(lower, lower_quads, in_lower & ~in_upper, slab, n);
  UNROLL
  for (int v = 0; v < n; v++) {
    rows->sums[r][v] = upper[v];
    rows->sums[r + 1][v] = lower[v];
  }
}

/* The first n vectors of a tile's words. */
INLINE void multiply_tile(Rows *rows, const Ints *tile, const int n) {
  if (!HAS_VNNI) memset(rows->sums, 0, rows->count * sizeof(TileSums));
  for (size_t index = 0; index < (size_t)rows->slabs; index++) {
    const Ints *slab = tile + index * SLAB_QUADS * TILE_VECTORS;
    for (int r = 0; HAS_VNNI && r < rows->count; r += 2) add_two_rows(rows, r, index, slab, n);
    for (int r = 0; !HAS_VNNI && r < rows->count; r++) add_row(rows, r, index, slab, n);
  }
}

INLINE Hit *list_hits(const Ints *sums, int row, const int *cutoffs, int first_word, Hit *hits,
                      const int n) {
  const Ints *limits = (const Ints *)(cutoffs + first_word);
  for (int half = 0; half < n; half += 64 / WIDTH) {
    uint64_t over = 0;
    UNROLL
    for (int v = 0; v < 64 / WIDTH; v++)
      if (half + v < n) over |= (uint64_t)lane_bits(sums[half + v] > limits[half + v]) << v * WIDTH;
    for (; over; over &= over - 1) {
      const int word = half * WIDTH + __builtin_ctzll(over);
      *hits++ = (Hit){row, first_word + word, ((const Quad *)sums)[word]};
    }
  }
  return hits;
}

INLINE Hit *screen_tile(Rows *rows, const int *numbers, int count, const Ints *tile,
                        const int *cutoffs, int first_word, Hit *hits, const int n) {
  multiply_tile(rows, tile, n);
  for (int r = 0; r < count; r++)
    hits = list_hits(rows->sums[r], numbers[r], cutoffs, first_word, hits, n);
  return hits;
}

static int screen(const uint8_t *states, int width, const int *numbers, int count,
                  ScreenWords words, Hit *hits) {
  Rows rows;
  list_rows(&rows, states, width, numbers, count, words.rough_states);
  Hit *end = hits;
#define STEP(n)                                                                                    \
  end = screen_tile(&rows, numbers, count,                                                         \
                    (const Ints *)(words.packed + (size_t)at * WIDTH * width), words.cutoffs,      \
                    at * WIDTH, end, n)
  IN_BLOCKS(words.count / WIDTH, TILE_VECTORS, STEP)
#undef STEP
  return (int)(end - hits);
}

const struct ScreenKernels IN_SET(screen_kernels) = {.rough_is_faster = !HAS_VNNI,
                                                     .round_state = round_state,
                                                     .round_weights = round_weights,
                                                     .screen = screen};
