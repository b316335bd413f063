/* Settles one state at a time, so that it stays in the nearest cache. Units soon saturate at 0 or
   1, long before u comes to rest, so a row is filtered along x only when its activity has changed.
   Every unit sees the same operations in the same order, whatever the width of a vector. */
#include "cohort/vector/settle.h"

#include "kernels/vector/vector.h"

/* Outputs computed together, sharing their inputs' loads. */
enum { RUN = WIDTH == 16 ? 4 : 2, WINDOW = RUN + 2 * WIDEST_RADIUS };

typedef float Unaligned __attribute__((vector_size(4 * WIDTH), may_alias, aligned(4)));

/* The field is cut into columns one vector wide. */
typedef struct {
  int side, columns;
  Ints last_lanes;      /* those of the last column that lie in the field */
  Floats *u;            /* [column][y] */
  Floats *near, *far;   /* a, filtered along x: [column][y], and wrapping round above and below */
  float *a;             /* [y][x], and wrapping round to the left and right */
  size_t height, pitch; /* of a filtered column, and of a row of a */
} Torus;

INLINE Floats *u_at(const Torus *torus, int column, int y) {
  return torus->u + (size_t)column * torus->side + y;
}
INLINE Floats activity(Floats u) { return smaller(larger(u, splat(0)), splat(1)); }

INLINE Ints lanes_of(const Torus *torus, int column) {
  return column == torus->columns - 1 ? torus->last_lanes : ~(Ints){0};
}

/* `start` plus the filter centred on x[0]. */
INLINE Floats filter(Floats start, const float *taps, const Floats *x, const int radius) {
  Floats sum = fused(splat(taps[0]), x[0], start);
  UNROLL
  for (int d = 1; d <= radius; d++) sum = fused(splat(taps[d]), x[-d] + x[d], sum);
  return sum;
}

INLINE int list_changed_rows(const Torus *torus, int *rows) {
  int count = 0;
  for (int y = 0; y < torus->side; y++) {
    const Floats *a = (const Floats *)(torus->a + y * torus->pitch);
    const int last = torus->columns - 1;
    Ints changes = ((Ints)activity(*u_at(torus, last, y)) ^ (Ints)a[last]) & torus->last_lanes;
    for (int c = 0; c < last; c++) changes |= (Ints)activity(*u_at(torus, c, y)) ^ (Ints)a[c];
    rows[count] = y;
    count += lane_bits(changes != 0) != 0;
  }
  return count;
}

INLINE void activate_row(const Torus *torus, int y, const int reach) {
  float *a = torus->a + y * torus->pitch, *end = a + torus->side;
  for (int c = 0; c < torus->columns; c++) ((Floats *)a)[c] = activity(*u_at(torus, c, y));
  /* No side is shorter than this piece. */
  enum { PIECE = 8 };
  for (int d = 0; d < reach; d += PIECE) {
    memcpy(a - d - PIECE, end - d - PIECE, PIECE * sizeof(float));
    memcpy(end + d, a + d, PIECE * sizeof(float));
  }
}

INLINE void filter_row(const Dynamics *dynamics, const Torus *torus, int y, const int near_radius,
                       const int far_radius) {
  const int side = torus->side, reach = near_radius > far_radius ? near_radius : far_radius;
  for (size_t c = 0; c < (size_t)torus->columns; c++) {
    const float *a = torus->a + y * torus->pitch + c * WIDTH;
    Floats window[WINDOW];
    UNROLL
    for (int i = 0; i <= 2 * reach; i++) window[i] = *(const Unaligned *)(a - reach + i);
    const Floats near = filter(splat(0), dynamics->near, window + reach, near_radius);
    const Floats far = filter(splat(0), dynamics->far, window + reach, far_radius);
    int image = y;
    while (image - side >= -reach) image -= side;
    for (; image < side + reach; image += side) {
      (torus->near + c * torus->height)[image] = near;
      (torus->far + c * torus->height)[image] = far;
    }
  }
}

/* Filters along y and updates `rows` vectors of u. Returns the largest change so far. */
INLINE Floats update_rows(const Dynamics *dynamics, Floats *u, const Floats *near,
                          const Floats *far, Floats largest, const int rows, const int near_radius,
                          const int far_radius) {
  Floats window[WINDOW], inhibition[RUN];
  UNROLL
  for (int i = 0; i < rows + 2 * far_radius; i++) window[i] = far[i - far_radius];
  UNROLL
  for (int i = 0; i < rows; i++)
    inhibition[i] = filter(u[i], dynamics->far, window + far_radius + i, far_radius);
  UNROLL
  for (int i = 0; i < rows + 2 * near_radius; i++) window[i] = near[i - near_radius];
  UNROLL
  for (int i = 0; i < rows; i++) {
    const Floats bracket =
        filter(splat(dynamics->bias), dynamics->near, window + near_radius + i, near_radius) -
        inhibition[i];
    u[i] = fused(splat(dynamics->rate), bracket, u[i]);
    largest = larger(magnitude(bracket), largest);
  }
  return largest;
}

/* Returns whether every bracket was under the tolerance. */
INLINE bool update(const Dynamics *dynamics, const Torus *torus, const int near_radius,
                   const int far_radius) {
  Ints moving = {0};
  for (int c = 0; c < torus->columns; c++) {
    Floats *u = u_at(torus, c, 0), largest = splat(0);
    const Floats *near = torus->near + c * torus->height, *far = torus->far + c * torus->height;
    int y = 0;
    for (; y + RUN <= torus->side; y += RUN)
      largest =
          update_rows(dynamics, u + y, near + y, far + y, largest, RUN, near_radius, far_radius);
    for (; y < torus->side; y++)
      largest =
          update_rows(dynamics, u + y, near + y, far + y, largest, 1, near_radius, far_radius);
    moving |= ~(largest < dynamics->tolerance) & lanes_of(torus, c);
  }
  return !lane_bits(moving);
}

INLINE bool settle_with(const Dynamics *shared, const Torus *shared_torus, const int near_radius,
                        const int far_radius) {
  /* Copies, which the compiler knows that no store changes. */
  const Dynamics dynamics = *shared;
  const Torus torus = *shared_torus;
  const int reach = near_radius > far_radius ? near_radius : far_radius;
  int rows[LARGEST_SIDE], changed = torus.side;
  for (int y = 0; y < torus.side; y++) rows[y] = y;
  for (int step = 0; step < dynamics.step_limit; step++) {
    for (int i = 0; i < changed; i++) activate_row(&torus, rows[i], reach);
    for (int i = 0; i < changed; i++)
      filter_row(&dynamics, &torus, rows[i], near_radius, far_radius);
    if (update(&dynamics, &torus, near_radius, far_radius)) return true;
    if (step + 1 < dynamics.step_limit) changed = list_changed_rows(&torus, rows);
  }
  return false;
}

/* The default radii get their own copy, with the filters unrolled into registers. */
static bool settle_one(const Dynamics *dynamics, const Torus *torus) {
  if (dynamics->near_radius == 2 && dynamics->far_radius == 5)
    return settle_with(dynamics, torus, 2, 5);
  return settle_with(dynamics, torus, dynamics->near_radius, dynamics->far_radius);
}

static size_t bytes_of_column(const Torus *torus, int column) {
  const int left = torus->side - column * WIDTH;
  return sizeof(float) * (left < WIDTH ? left : WIDTH);
}

/* A whole vector is the usual case, and one instruction. */
INLINE void copy_lanes(void *to, const void *from, size_t bytes) {
  if (bytes == sizeof(Floats))
    memcpy(to, from, sizeof(Floats));
  else
    memcpy(to, from, bytes);
}

static void load(const Torus *torus, const float *state) {
  for (int c = 0; c < torus->columns; c++)
    for (int y = 0; y < torus->side; y++) {
      *u_at(torus, c, y) = splat(0);
      copy_lanes(u_at(torus, c, y), state + (ptrdiff_t)(y * torus->side + c * WIDTH),
                 bytes_of_column(torus, c));
    }
}

static void store(const Torus *torus, float *state) {
  for (int c = 0; c < torus->columns; c++)
    for (int y = 0; y < torus->side; y++) {
      const Floats rectified = larger(*u_at(torus, c, y), splat(0));
      const Floats squashed = rectified / (1 + rectified);
      copy_lanes(state + (ptrdiff_t)(y * torus->side + c * WIDTH), &squashed,
                 bytes_of_column(torus, c));
    }
}

static Torus torus_in(float *scratch, int side) {
  Torus torus = {.side = side, .columns = (side + WIDTH - 1) / WIDTH};
  for (int lane = 0; lane < WIDTH; lane++)
    torus.last_lanes[lane] = (torus.columns - 1) * WIDTH + lane < side ? -1 : 0;
  torus.height = side + 2 * WIDEST_RADIUS;
  torus.pitch = torus.columns * WIDTH + 2 * SETTLE_MARGIN;
  torus.u = (Floats *)scratch;
  Floats *filtered = u_at(&torus, torus.columns, 0);
  torus.near = filtered + WIDEST_RADIUS;
  torus.far = torus.near + torus.columns * torus.height;
  torus.a = (float *)(filtered + 2 * torus.height * torus.columns) + SETTLE_MARGIN;
  return torus;
}

static int settle(const Dynamics *dynamics, float *states, size_t stride, int count,
                  float *scratch) {
  const Torus torus = torus_in(scratch, dynamics->side);
  int unsettled = 0;
  for (int row = 0; row < count; row++) {
    load(&torus, states + row * stride);
    unsettled += !settle_one(dynamics, &torus);
    store(&torus, states + row * stride);
  }
  return unsettled;
}

static void retain(float *u, float retention, const float *state, int width) {
  for (int at = 0; at < width; at += WIDTH)
    *(Floats *)(u + at) = retention * *(const Floats *)(state + at);
}

const struct SettleKernels IN_SET(settle_kernels) = {.retain = retain, .settle = settle};
