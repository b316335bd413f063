/* Settles a state in each vector lane. Lanes never mix, so a state does not depend on its
   neighbours, and one that is done gives its lane to the next. */
#include "cohort/vector/settle.h"

#include "kernels/vector/vector.h"

/* Outputs computed together, sharing their inputs' loads. */
enum { RUN = WIDTH == 16 ? 4 : 2, WINDOW = RUN + 2 * WIDEST_RADIUS };

typedef struct {
  int side;
  size_t pitch; /* one more than the side, so that columns do not collide in the cache */
  Floats *u, *line;
  /* The rows of a after filtering along x, indexed from -WIDEST_RADIUS, wrapping round. */
  Floats **near_rows, **far_rows;
} Torus;

/* `start` plus the filter centred on x[0]. */
INLINE Floats filter(Floats start, const float *taps, const Floats *x, const int radius) {
  Floats sum = fused(splat(taps[0]), x[0], start);
  UNROLL
  for (int d = 1; d <= radius; d++) sum = fused(splat(taps[d]), x[-d] + x[d], sum);
  return sum;
}

INLINE void filter_row(const Dynamics *dynamics, const Torus *torus, int y, const int near_radius,
                       const int far_radius) {
  const int side = torus->side, reach = near_radius > far_radius ? near_radius : far_radius;
  const Floats *u = torus->u + y * torus->pitch;
  Floats *a = torus->line + WIDEST_RADIUS, *near = torus->near_rows[y], *far = torus->far_rows[y];
  for (int x = 0; x < side; x++) a[x] = smaller(larger(u[x], splat(0)), splat(1));
  for (int d = 0; d < reach; d++) {
    a[-1 - d] = a[side - 1 - d];
    a[side + d] = a[d];
  }
  /* The last run may overlap the one before it. */
  for (int next = 0; next < side; next += RUN) {
    const int x = next + RUN > side ? side - RUN : next;
    Floats window[WINDOW];
    UNROLL
    for (int i = 0; i < RUN + 2 * reach; i++) window[i] = a[x - reach + i];
    UNROLL
    for (int i = 0; i < RUN; i++) {
      near[x + i] = filter(splat(0), dynamics->near, window + reach + i, near_radius);
      far[x + i] = filter(splat(0), dynamics->far, window + reach + i, far_radius);
    }
  }
}

/* Filters along y and updates `rows` rows of u. Returns the largest change so far. */
INLINE Floats update_rows(const Dynamics *dynamics, const Torus *torus, int y, Floats largest,
                          const int rows, const int near_radius, const int far_radius) {
  for (int x = 0; x < torus->side; x++) {
    Floats window[WINDOW], inhibition[RUN];
    UNROLL
    for (int i = 0; i < rows + 2 * far_radius; i++)
      window[i] = torus->far_rows[y - far_radius + i][x];
    Floats *u = torus->u + y * torus->pitch + x;
    UNROLL
    for (int i = 0; i < rows; i++)
      inhibition[i] =
          filter(u[i * torus->pitch], dynamics->far, window + far_radius + i, far_radius);
    UNROLL
    for (int i = 0; i < rows + 2 * near_radius; i++)
      window[i] = torus->near_rows[y - near_radius + i][x];
    UNROLL
    for (int i = 0; i < rows; i++) {
      const Floats bracket =
          filter(splat(dynamics->bias), dynamics->near, window + near_radius + i, near_radius) -
          inhibition[i];
      u[i * torus->pitch] = fused(splat(dynamics->rate), bracket, u[i * torus->pitch]);
      largest = larger(magnitude(bracket), largest);
    }
  }
  return largest;
}

/* Rows are filtered just before they are needed, and always before they are updated. */
INLINE Floats step_with(const Dynamics *shared, const Torus *torus, const int near_radius,
                        const int far_radius) {
  const Dynamics dynamics = *shared;
  const int side = torus->side, reach = near_radius > far_radius ? near_radius : far_radius;
  const int wrapped = side > reach ? side - reach : 0;
  Floats largest = splat(0);
  for (int y = wrapped; y < side; y++) filter_row(&dynamics, torus, y, near_radius, far_radius);
  for (int y = 0, filtered = 0; y < side; y += RUN) {
    for (; filtered < wrapped && filtered < y + RUN + reach; filtered++)
      filter_row(&dynamics, torus, filtered, near_radius, far_radius);
    if (y + RUN <= side)
      largest = update_rows(&dynamics, torus, y, largest, RUN, near_radius, far_radius);
    else
      for (int last = y; last < side; last++)
        largest = update_rows(&dynamics, torus, last, largest, 1, near_radius, far_radius);
  }
  return largest;
}

/* The default radii get their own copy, with the filters unrolled into registers. */
static Floats step(const Dynamics *dynamics, const Torus *torus) {
  if (dynamics->near_radius == 2 && dynamics->far_radius == 5)
    return step_with(dynamics, torus, 2, 5);
  return step_with(dynamics, torus, dynamics->near_radius, dynamics->far_radius);
}

static void load_lane(const Torus *torus, int lane, const float *state) {
  for (int y = 0; y < torus->side; y++)
    for (int x = 0; x < torus->side; x++) torus->u[y * torus->pitch + x][lane] = *state++;
}

static void store_lane(const Torus *torus, int lane, float *state) {
  for (int y = 0, unit = 0; y < torus->side; y++)
    for (int x = 0; x < torus->side; x++) state[unit++] = torus->u[y * torus->pitch + x][lane];
  for (int unit = 0; unit < torus->side * torus->side; unit += WIDTH) {
    const Floats rectified = larger(*(Floats *)(state + unit), splat(0));
    *(Floats *)(state + unit) = rectified / (1 + rectified);
  }
}

/* Rows near the seam keep their own place; the others take turns in a ring that stays cached. */
static size_t row_place(int y, int side, int reach) {
  const int ring = RUN + 2 * reach;
  if (y < reach || y >= side - reach) return y;
  return reach + (y - reach) % ring;
}

static int settle(const Dynamics *dynamics, float *states, size_t stride, int count,
                  float *scratch) {
  const int side = dynamics->side;
  const size_t pitch = side + 1, area = side * pitch;
  Floats *rows[2][LARGEST_SIDE + 2 * WIDEST_RADIUS], *u = (Floats *)scratch;
  const Torus torus = {.side = side,
                       .pitch = pitch,
                       .u = u,
                       .line = u + 3 * area,
                       .near_rows = rows[0] + WIDEST_RADIUS,
                       .far_rows = rows[1] + WIDEST_RADIUS};
  const int reach =
      dynamics->near_radius > dynamics->far_radius ? dynamics->near_radius : dynamics->far_radius;
  for (int y = -reach; y < side + reach; y++) {
    torus.near_rows[y] = u + area + row_place((y % side + side) % side, side, reach) * pitch;
    torus.far_rows[y] = torus.near_rows[y] + area;
  }

  float *state_in[WIDTH] = {NULL};
  int steps[WIDTH] = {0}, started = 0, finished = 0, unsettled = 0;
  while (finished < count) {
    for (int lane = 0; lane < WIDTH && started < count; lane++) {
      if (state_in[lane]) continue;
      state_in[lane] = states + started++ * stride;
      steps[lane] = 0;
      load_lane(&torus, lane, state_in[lane]);
    }
    const Floats largest = step(dynamics, &torus);
    for (int lane = 0; lane < WIDTH; lane++) {
      const bool settled = largest[lane] < dynamics->tolerance;
      steps[lane]++;
      if (!state_in[lane] || (!settled && steps[lane] < dynamics->step_limit)) continue;
      store_lane(&torus, lane, state_in[lane]);
      state_in[lane] = NULL;
      unsettled += !settled;
      finished++;
    }
  }
  return unsettled;
}

const struct SettleKernels IN_SET(settle_kernels) = {.settle = settle};
