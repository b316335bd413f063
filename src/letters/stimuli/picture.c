#include "letters/stimuli/picture.h"

#include <math.h>
#include <png.h>

#include "base/random.h"

enum { LONGEST_SIDE = 8192, MOST_SAMPLES = 8, GREYS = UINT8_MAX + 1 };

void picture_clear(Picture *picture) { g_clear_pointer(&picture->ink, g_free); }

uint64_t ink_shape(const uint8_t *ink, int width, int height) {
  int left = width, right = -1, top = height, bottom = -1;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      if (!ink[(size_t)y * width + x]) continue;
      left = MIN(left, x);
      right = MAX(right, x);
      top = MIN(top, y);
      bottom = y;
    }
  uint64_t hash = NO_SHAPE;
  for (int y = top; y <= bottom; y++)
    hash = hash_pair(hash, hash_bytes(ink + (size_t)y * width + left, right - left + 1));
  return hash;
}

/* The picture's ink holds its levels of grey or opacity until this replaces them. The ground is
   whichever of dark and light holds most of the border, and its level is the border's median. */
static void separate_ink(Picture *picture, GreyRule rule) {
  const size_t width = picture->width, height = picture->height, area = width * height;
  g_autofree uint8_t *levels = g_memdup2(picture->ink, area);
  int lowest = UINT8_MAX, highest = 0;
  for (size_t i = 0; i < area; i++) {
    lowest = MIN(lowest, levels[i]);
    highest = MAX(highest, levels[i]);
  }
  int border[GREYS] = {0}, border_length = 0;
  for (size_t y = 0; y < height; y++) {
    const size_t step = y == 0 || y + 1 == height ? 1 : MAX(1, width - 1);
    for (size_t x = 0; x < width; x += step, border_length++) border[levels[y * width + x]]++;
  }
  int ground = 0;
  for (int below = border[0]; 2 * below < border_length; below += border[ground]) ground++;

  const bool dark_ink = 2 * ground > lowest + highest;
  const int room = MAX(1, dark_ink ? ground : UINT8_MAX - ground);
  uint8_t cut[GREYS], kept[GREYS];
  for (int level = 0; level < GREYS; level++) {
    const int contrast = MAX(0, dark_ink ? ground - level : level - ground);
    cut[level] = (2 * level > lowest + highest) != dark_ink ? FULL_INK : 0;
    kept[level] = (uint8_t)((FULL_INK * contrast + room / 2) / room);
  }
  for (size_t i = 0; i < area; i++) {
    picture->ink[i] = cut[levels[i]];
    picture->grey |= cut[levels[i]] != kept[levels[i]];
  }
  picture->shape = ink_shape(picture->ink, picture->width, picture->height);
  for (size_t i = 0; rule == GREY_KEPT && i < area; i++) picture->ink[i] = kept[levels[i]];
}

static Status open_png(const char *path, const void *data, size_t bytes, png_image *png) {
  *png = (png_image){.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_memory(png, data, bytes), "%s: not a readable PNG image (%s)",
          path, png->message);
  const bool fits = png->width <= LONGEST_SIDE && png->height <= LONGEST_SIDE;
  if (!fits) png_image_free(png);
  REQUIRE(fits, "%s: larger than the limit of %d pixels a side", path, LONGEST_SIDE);
  png->flags |=
      PNG_IMAGE_FLAG_16BIT_sRGB; /* libpng would otherwise take 16 bits for linear light */
  return PERCEPT_OK;
}

static Status read_pixels(const char *path, png_image *png, png_uint_32 format, uint8_t **pixels) {
  png->format = format;
  *pixels = g_malloc0((size_t)png->width * png->height * PNG_IMAGE_PIXEL_SIZE(format));
  REQUIRE(png_image_finish_read(png, NULL, *pixels, 0, NULL), "%s: not a readable PNG image (%s)",
          path, png->message);
  return PERCEPT_OK;
}

/* libpng rounds colours to grey differently at each depth, so this opens an 8-bit copy. */
static Status reopen_as_eight_bits(const char *path, png_image *png, void **copy) {
  g_autofree uint8_t *colours = NULL;
  TRY(read_pixels(path, png, PNG_FORMAT_RGBA, &colours));
  png->flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(*png);
  *copy = g_malloc(bytes);
  ENSURE(png_image_write_to_memory(png, *copy, &bytes, 0, colours, 0, NULL), "%s: %s", path,
         png->message);
  return open_png(path, *copy, bytes, png);
}

Status picture_decode(const char *path, GBytes *file, GreyRule rule, Picture *picture) {
  png_image png;
  g_autofree void *copy = NULL;
  g_autofree uint8_t *grey_alpha = NULL;
  TRY(open_png(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), &png));
  const bool sixteen_bit = png.format & PNG_FORMAT_FLAG_LINEAR;
  if (sixteen_bit && png.format & PNG_FORMAT_FLAG_COLOR)
    TRY(reopen_as_eight_bits(path, &png, &copy));
  TRY(read_pixels(path, &png, PNG_FORMAT_GA, &grey_alpha));
  const size_t area = (size_t)png.width * png.height;
  *picture = (Picture){.width = (int)png.width,
                       .height = (int)png.height,
                       .ink = g_malloc0(area),
                       .sixteen_bit = sixteen_bit};
  size_t clear = 0;
  for (size_t i = 0; i < area; i++) clear += grey_alpha[2 * i + 1] < GREYS / 2;
  const bool opacity_is_ink = 4 * clear > area;
  for (size_t i = 0; i < area; i++) picture->ink[i] = grey_alpha[2 * i + opacity_is_ink];
  separate_ink(picture, rule);
  return PERCEPT_OK;
}

static bool half_reach(const uint8_t *values, int count, int level) {
  int reaching = 0;
  for (int i = 0; i < count; i++) reaching += values[i] >= level;
  return 2 * reaching >= count;
}

/* The highest level that half of the values reach. */
static uint8_t median(const uint8_t *values, int count) {
  if (!half_reach(values, count, 1)) return 0;
  int level = 0;
  for (int bit = GREYS / 2; bit; bit /= 2)
    if (half_reach(values, count, level + bit)) level += bit;
  return (uint8_t)level;
}

void picture_fit(const Picture *picture, Pose pose, int side, uint8_t *pixels) {
  const double step = MAX(picture->width, picture->height) / (side * pose.scale);
  const double c = step * cos(pose.radians), s = step * sin(pose.radians);
  const int samples = (int)MIN(ceil(step), MOST_SAMPLES);
  for (int pixel = 0; pixel < side * side; pixel++) {
    const int row = pixel / side, column = pixel % side;
    uint8_t covered[MOST_SAMPLES * MOST_SAMPLES] = {0};
    for (int down = 0; down < samples; down++)
      for (int across = 0; across < samples; across++) {
        const double x = column + (across + 0.5) / samples - side / 2.0;
        const double y = row + (down + 0.5) / samples - side / 2.0;
        const double u = c * x - s * y + picture->width / 2.0;
        const double v = s * x + c * y + picture->height / 2.0;
        if (u >= 0 && u < picture->width && v >= 0 && v < picture->height)
          covered[down * samples + across] = picture->ink[(size_t)v * picture->width + (size_t)u];
      }
    pixels[pixel] = median(covered, samples * samples);
  }
}
