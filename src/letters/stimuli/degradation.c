#include "letters/stimuli/degradation.h"

#include <math.h>

#include "base/memory.h"

/* Each pixel shows the nearest one of the original, so that a binary image stays binary. */
static int *find_origins(const Parameters *parameters, int side) {
  const int right = parameter_int(parameters, "test_shift");
  const int down = parameter_int(parameters, "test_shift_down");
  const double radians = parameter_real(parameters, "test_rotation") * G_PI / 180;
  const bool mirrored = parameter_is(parameters, "test_mirror", "yes");
  const bool inverted = parameter_is(parameters, "test_mirror", "upside_down");
  if (!right && !down && radians == 0 && !mirrored && !inverted) return NULL;
  /* Rounding hides the last bits, in which C libraries differ. */
  const double c = round(1e6 * cos(radians)) / 1e6, s = round(1e6 * sin(radians)) / 1e6;
  const double middle = (side - 1) / 2.0;
  int *origins = g_new(int, (size_t)side *side);
  for (int x = 0; x < side; x++)
    for (int y = 0; y < side; y++) {
      const double u = x - right - middle, v = y - down - middle;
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

Degradation *degradation_create(const Parameters *parameters, double usual_noise) {
  const int side = parameter_int(parameters, "image_size"), width = round_up(side, LANES);
  const double blur = parameter_real(parameters, "test_blur");
  const double noise = parameter_real(parameters, "test_pixel_noise");
  const size_t room = (size_t)width * width;
  Degradation *degradation = g_new(Degradation, 1);
  *degradation = (Degradation){.side = side,
                               .width = width,
                               .origins = find_origins(parameters, side),
                               .blur = blur > 0 ? blur_matrix(blur, side, width) : NULL,
                               .contrast = (float)parameter_real(parameters, "test_contrast"),
                               .flip_chance = isnan(noise) ? usual_noise : noise,
                               .ink = aligned_new(float, room),
                               .padded = {aligned_new(float, room), aligned_new(float, room)}};
  return degradation;
}

void degradation_destroy(Degradation *degradation) {
  if (!degradation) return;
  g_free(degradation->origins);
  g_free(degradation->blur);
  g_free(degradation->ink);
  g_free(degradation->padded[0]);
  g_free(degradation->padded[1]);
  g_free(degradation);
}

bool degradation_only_flips(const Degradation *degradation) {
  return !degradation->origins && !degradation->blur && degradation->contrast == 1;
}

static void move(Degradation *self) {
  const int pixels = self->side * self->side;
  const float *before = memcpy(self->padded[0], self->ink, pixels * sizeof(float));
  for (int p = 0; p < pixels; p++)
    self->ink[p] = self->origins[p] < 0 ? 0 : before[self->origins[p]];
}

static void blur(Degradation *self) {
  const int side = self->side, width = self->width;
  float *once = memset(self->padded[0], 0, (size_t)side * width * sizeof(float));
  float *twice = memset(self->padded[1], 0, (size_t)side * width * sizeof(float));
  kernels.multiply_add(once, (Strided){self->ink, side, 1}, self->blur, side, width, side);
  kernels.multiply_add(twice, (Strided){self->blur, width, 1}, once, side, width, side);
  copy_rows(self->ink, side, twice, width, side, side);
}

void degradation_sample(Degradation *self, Random random, uint32_t *bits) {
  const int pixels = self->side * self->side;
  if (self->origins) move(self);
  if (self->blur) blur(self);
  for (int p = 0; p < pixels; p++) self->ink[p] *= self->contrast;
  Noise noise = noise_from(random);
  kernels.draw_bits(self->ink, pixels, bits, &noise);
}
