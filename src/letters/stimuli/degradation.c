#include "letters/stimuli/degradation.h"

#include <math.h>

#include "base/memory.h"

/* Each pixel shows the nearest one of the original, so that a binary image stays binary. */
static int *find_origins(DegradationOptions options, int side) {
  if (!options.right && !options.down && options.degrees == 0 && !options.mirror) return NULL;
  const double radians = options.degrees * G_PI / 180;
  const bool mirrored = options.mirror == LEFT_TO_RIGHT, inverted = options.mirror == TOP_TO_BOTTOM;
  /* Rounding hides the last bits, in which C libraries differ. */
  const double c = round(1e6 * cos(radians)) / 1e6, s = round(1e6 * sin(radians)) / 1e6;
  const double middle = (side - 1) / 2.0;
  int *origins = g_new(int, (size_t)side *side);
  for (int x = 0; x < side; x++)
    for (int y = 0; y < side; y++) {
      const double u = x - options.right - middle, v = y - options.down - middle;
      const int column = (int)floor(middle + (mirrored ? -1 : 1) * (c * u - s * v) + 0.5);
      const int row = (int)floor(middle + (inverted ? -1 : 1) * (s * u + c * v) + 0.5);
      const bool inside = MIN(column, row) >= 0 && MAX(column, row) < side;
      origins[x * side + y] = inside ? column * side + row : -1;
    }
  return origins;
}

/* A Gaussian that sums to 1 over the whole line; what spreads past the image's edge is lost. */
static float *blur_matrix(double deviation, int side, int width) {
  const int reach = (int)ceil(4 * deviation);
  g_autofree float *weights = g_new0(float, MAX(reach + 1, side));
  double total = 0;
  for (int distance = 0; distance <= reach; distance++) {
    const double z = distance / deviation;
    weights[distance] = z < 6 ? (float)exp(-z * z / 2) : 0; /* no denormals, which are slow */
    total += (distance ? 2.0 : 1.0) * weights[distance];
  }
  float *matrix = aligned_new(float, (size_t)side *width);
  for (int from = 0; from < side; from++)
    for (int to = 0; to < side; to++)
      matrix[from * width + to] = (float)(weights[abs(from - to)] / total);
  return matrix;
}

Degradation degradation_create(DegradationOptions options, int side) {
  const int width = round_up(side, LANES);
  return (Degradation){.side = side,
                       .width = width,
                       .origins = find_origins(options, side),
                       .blur = options.blur > 0 ? blur_matrix(options.blur, side, width) : NULL,
                       .contrast = (float)options.contrast,
                       .ink = aligned_new(float, 3 * width * width)};
}

void degradation_clear(Degradation *degradation) {
  g_free(degradation->origins);
  g_free(degradation->blur);
  g_free(degradation->ink);
}

bool degradation_only_flips(const Degradation *degradation) {
  return !degradation->origins && !degradation->blur && degradation->contrast == 1;
}

static void move(Degradation *self) {
  const int pixels = self->side * self->side;
  const float *before =
      memcpy(self->ink + (size_t)self->width * self->width, self->ink, pixels * sizeof(float));
  for (int p = 0; p < pixels; p++)
    self->ink[p] = self->origins[p] < 0 ? 0 : before[self->origins[p]];
}

static void blur(Degradation *self) {
  const int side = self->side, width = self->width;
  const size_t room = (size_t)width * width;
  float *once = memset(self->ink + room, 0, 2 * room * sizeof(float)), *twice = once + room;
  kernels.multiply_add(once, (Strided){self->ink, side, 1}, self->blur, side, width, side);
  kernels.multiply_add(twice, (Strided){self->blur, width, 1}, once, side, width, side);
  copy_rows(self->ink, side, twice, width, side, side);
}

void degradation_apply(Degradation *self) {
  const int pixels = self->side * self->side;
  if (self->origins) move(self);
  if (self->blur) blur(self);
  for (int p = 0; p < pixels; p++) self->ink[p] *= self->contrast;
}

void degradation_sample(Degradation *self, Random random, uint32_t *bits) {
  degradation_apply(self);
  Noise noise = noise_from(random);
  kernels.draw_bits(self->ink, self->side * self->side, bits, &noise);
}
