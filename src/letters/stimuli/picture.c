#include "letters/stimuli/picture.h"

#include <math.h>

#include "base/random.h"

enum { MOST_SAMPLES = 8, GREYS = UINT8_MAX + 1 };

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

static bool is_clear(FilePixel pixel) { return pixel.opacity < GREYS / 2; }

/* Whether it is a letter on a clear ground, and not on a card that has clear corners. */
static bool is_cut_out(const PictureFile *file, InkRule ink) {
  const size_t area = (size_t)file->width * file->height;
  size_t clear = 0;
  int darkest = UINT8_MAX, lightest = 0;
  for (size_t i = 0; i < area; i++) {
    clear += is_clear(file->pixels[i]);
    if (is_clear(file->pixels[i])) continue;
    darkest = MIN(darkest, file->pixels[i].grey);
    lightest = MAX(lightest, file->pixels[i].grey);
  }
  const bool card = ink != INK_EACH && 5 * clear < 3 * area && lightest - darkest > GREYS / 4;
  return 4 * clear > area && !card;
}

/* Of `total` pixels, from the count at each level. */
static int median_level(const int counts[GREYS], int total) {
  int level = 0;
  for (int below = counts[0]; 2 * below < total; below += counts[level]) level++;
  return level;
}

/* The median level in a margin that is wider than a thin frame, except under INK_EACH. */
static int find_ground(const PictureFile *file, const uint8_t *levels, InkRule ink) {
  const int margin = ink == INK_EACH ? 1 : MAX(1, MIN(file->width, file->height) / 8);
  int counts[GREYS] = {0}, total = 0;
  for (int y = 0; y < file->height; y++)
    for (int x = 0; x < file->width; x++) {
      if (MIN(x, file->width - 1 - x) >= margin && MIN(y, file->height - 1 - y) >= margin) continue;
      counts[levels[(size_t)y * file->width + x]]++;
      total++;
    }
  return median_level(counts, total);
}

/* The clear pixels about a card take its median grey. */
static void fill_clear_pixels(const PictureFile *file, uint8_t *levels) {
  const size_t area = (size_t)file->width * file->height;
  int counts[GREYS] = {0}, total = 0;
  for (size_t i = 0; i < area; i++) {
    counts[levels[i]] += !is_clear(file->pixels[i]);
    total += !is_clear(file->pixels[i]);
  }
  const int card = median_level(counts, total);
  for (size_t i = 0; i < area; i++)
    if (is_clear(file->pixels[i])) levels[i] = (uint8_t)card;
}

/* Those of opacity if it is cut out, and otherwise of grey. */
static uint8_t *levels_of(const PictureFile *file, bool cut_out, InkRule ink) {
  const size_t area = (size_t)file->width * file->height;
  uint8_t *levels = g_malloc0(area);
  for (size_t i = 0; i < area; i++)
    levels[i] = cut_out ? file->pixels[i].opacity : file->pixels[i].grey;
  if (!cut_out && ink != INK_EACH) fill_clear_pixels(file, levels);
  return levels;
}

/* Cubes of the contrast, so that neither a speck nor even noise outweighs the strokes. */
int picture_lean(const PictureFile *file) {
  if (file->is_ink || is_cut_out(file, INK_AUTO)) return 0;
  g_autofree uint8_t *levels = levels_of(file, false, INK_AUTO);
  const int ground = find_ground(file, levels, INK_AUTO);
  int64_t skew = 0;
  for (size_t i = 0; i < (size_t)file->width * file->height; i++) {
    const int64_t contrast = ground - levels[i];
    skew += contrast * contrast * contrast;
  }
  return (skew > 0) - (skew < 0);
}

/* The ink that each level stands for, under each rule. */
typedef uint8_t Inks[GREY_RULES][GREYS];

static void separate_ink(const PictureFile *file, const uint8_t *levels, InkRule ink, Inks inks) {
  const bool each = ink == INK_EACH;
  const int ground = find_ground(file, levels, ink);
  int lowest = UINT8_MAX, highest = 0;
  for (size_t i = 0; i < (size_t)file->width * file->height; i++) {
    lowest = MIN(lowest, levels[i]);
    highest = MAX(highest, levels[i]);
  }
  const bool dark_ink = each ? 2 * ground > lowest + highest : ink == INK_DARK;
  const int twice_cut = each ? lowest + highest : ground + (dark_ink ? lowest : highest);
  const int room = MAX(1, dark_ink ? ground : UINT8_MAX - ground);
  for (int level = 0; level < GREYS; level++) {
    const int contrast = MAX(0, dark_ink ? ground - level : level - ground);
    const bool inked = (2 * level > twice_cut) != dark_ink && (each || contrast);
    inks[GREY_CUT][level] = inked ? FULL_INK : 0;
    inks[GREY_KEPT][level] = (uint8_t)((FULL_INK * contrast + room / 2) / room);
    inks[GREY_VALUE][level] = (uint8_t)(dark_ink ? FULL_INK - level : level);
  }
}

static void take_levels_for_ink(Inks inks) {
  for (int level = 0; level < GREYS; level++) {
    inks[GREY_CUT][level] = level >= GREYS / 2 ? FULL_INK : 0;
    inks[GREY_KEPT][level] = (uint8_t)level;
    inks[GREY_VALUE][level] = (uint8_t)level;
  }
}

Picture picture_create(const PictureFile *file, PictureRules rules) {
  const size_t area = (size_t)file->width * file->height;
  if (file->is_ink) rules.ink = INK_EACH; /* it has no polarity to settle */
  const bool cut_out = !file->is_ink && is_cut_out(file, rules.ink);
  g_autofree uint8_t *levels = levels_of(file, cut_out, rules.ink);
  if (cut_out && rules.ink != INK_EACH) rules.ink = INK_LIGHT; /* which is to say opaque */
  Inks inks;
  if (file->is_ink)
    take_levels_for_ink(inks);
  else
    separate_ink(file, levels, rules.ink, inks);
  uint8_t *ink = g_malloc0(area);
  bool grey = false;
  for (size_t i = 0; i < area; i++) {
    ink[i] = inks[GREY_CUT][levels[i]];
    grey |= ink[i] != inks[GREY_KEPT][levels[i]];
  }
  const uint64_t shape = ink_shape(ink, file->width, file->height);
  for (size_t i = 0; i < area; i++) ink[i] = inks[rules.grey][levels[i]];
  return (Picture){.width = file->width,
                   .height = file->height,
                   .ink = ink,
                   .shape = shape,
                   .grey = grey,
                   .averaged = rules.grey == GREY_VALUE,
                   .sixteen_bit = file->sixteen_bit};
}

static uint8_t mean(const uint8_t *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += values[i];
  return (uint8_t)((sum + count / 2) / MAX(1, count));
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
  if (picture->width == side && picture->height == side && pose.scale == 1 && pose.radians == 0) {
    memcpy(pixels, picture->ink, (size_t)side * side);
    return;
  }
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
    pixels[pixel] = (picture->averaged ? mean : median)(covered, samples * samples);
  }
}
