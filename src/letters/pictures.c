/* Draws letters from the user's PNG files, which lie in a folder for each letter. */
#include <math.h>
#include <png.h>

#include "base/files.h"
#include "base/text.h"
#include "letters/drawings.h"

enum { LONGEST_SIDE = 8192, MOST_SAMPLES = 8 };

typedef struct {
  int width, height;
  uint8_t *ink;
} Picture;

static void picture_clear(Picture *picture) { g_free(picture->ink); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)

/* The ground is whichever of dark and light holds most of the border. */
static void separate_ink(Picture *picture, const uint8_t *channel) {
  const size_t width = picture->width, area = width * picture->height;
  int lowest = UINT8_MAX, highest = 0, border = 0;
  for (size_t i = 0; i < area; i++)
    lowest = MIN(lowest, channel[2 * i]), highest = MAX(highest, channel[2 * i]);
  for (size_t y = 0, i = 0; y < (size_t)picture->height; y++)
    for (size_t x = 0; x < width; x++, i++) {
      picture->ink[i] = 2 * channel[2 * i] > lowest + highest;
      if (x == 0 || y == 0 || x + 1 == width || (int)y + 1 == picture->height)
        border += picture->ink[i] ? 1 : -1;
    }
  for (size_t i = 0; border > 0 && i < area; i++) picture->ink[i] ^= 1;
}

static Status decode(const char *path, GBytes *file, Picture *picture) {
  png_image png = {.version = PNG_IMAGE_VERSION};
  REQUIRE(
      png_image_begin_read_from_memory(&png, g_bytes_get_data(file, NULL), g_bytes_get_size(file)),
      "%s: not a readable PNG image (%s)", path, png.message);
  const bool fits = png.width <= LONGEST_SIDE && png.height <= LONGEST_SIDE;
  if (!fits) png_image_free(&png);
  REQUIRE(fits, "%s: larger than the limit of %d pixels a side", path, LONGEST_SIDE);
  png.format = PNG_FORMAT_GA;
  const size_t area = (size_t)png.width * png.height;
  g_autofree uint8_t *grey_alpha = g_malloc0(2 * area);
  REQUIRE(png_image_finish_read(&png, NULL, grey_alpha, 0, NULL),
          "%s: not a readable PNG image (%s)", path, png.message);
  *picture = (Picture){(int)png.width, (int)png.height, g_malloc0(area)};
  size_t clear = 0;
  for (size_t i = 0; i < area; i++) clear += grey_alpha[2 * i + 1] < 128;
  separate_ink(picture, grey_alpha + (4 * clear > area)); /* on a clear ground, opacity is ink */
  return PERCEPT_OK;
}

static void resample(const Picture *picture, int side, Pose pose, uint8_t *pixels) {
  const double step = MAX(picture->width, picture->height) / (side * pose.scale);
  const double c = step * cos(pose.radians), s = step * sin(pose.radians);
  const int samples = (int)MIN(ceil(step), MOST_SAMPLES);
  for (int pixel = 0; pixel < side * side; pixel++) {
    const int row = pixel / side, column = pixel % side;
    int inked = 0;
    for (int down = 0; down < samples; down++)
      for (int across = 0; across < samples; across++) {
        const double x = column + (across + 0.5) / samples - side / 2.0;
        const double y = row + (down + 0.5) / samples - side / 2.0;
        const double u = c * x - s * y + picture->width / 2.0,
                     v = s * x + c * y + picture->height / 2.0;
        if (u >= 0 && u < picture->width && v >= 0 && v < picture->height)
          inked += picture->ink[(size_t)v * picture->width + (size_t)u];
      }
    pixels[pixel] = 2 * inked >= samples * samples;
  }
}

Status picture_draw(const char *path, GBytes *png, int side, const Pose *poses, int pose_count,
                    uint8_t *pixels) {
  g_auto(Picture) picture = {0};
  TRY(decode(path, png, &picture));
  for (int p = 0; p < pose_count; p++)
    resample(&picture, side, poses[p], pixels + (size_t)p * side * side);
  return PERCEPT_OK;
}

/* The letter whose folder holds a file, in another case if none matches exactly; or -1. */
static int letter_of(const Easel *easel, const char *relative) {
  g_autofree char *raw = g_utf8_make_valid(relative, (gssize)strcspn(relative, "/"));
  g_autofree char *name = g_utf8_normalize(raw, -1, G_NORMALIZE_NFC);
  return text_find(name, (const char *const *)easel->letters);
}

Status draw_from_pictures(Easel *easel) {
  const Value *value = parameter(easel->parameters, "images");
  const size_t area = (size_t)easel->side * easel->side;
  g_autofree char *folder = value_path(value, value->text);
  g_autoptr(GPtrArray) paths = NULL;
  TRY(folder_list(folder, &paths));
  g_autofree uint8_t *pixels = g_malloc0(area * MOST_POSES);
  g_autofree bool *drawn = g_new0(bool, g_strv_length(easel->letters));
  g_autoptr(GString) listing = g_string_new(NULL);
  int used = 0;
  for (guint i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i], *relative = path_below(folder, path);
    const int letter = path_has_extension(path, "png") ? letter_of(easel, relative) : -1;
    if (letter < 0) continue;
    g_autofree char *label = g_build_filename(value->text, relative, NULL);
    g_autoptr(GBytes) png = NULL;
    TRY(assets_read(easel->assets, path, label, &png));
    TRY(picture_draw(path, png, easel->side, easel->poses, easel->pose_count, pixels));
    for (int p = 0; p < easel->pose_count; p++)
      TRY_AT(easel_add(easel, letter, pixels + p * area), "%s: ", path);
    g_string_append_printf(listing, "%s\n", relative);
    drawn[letter] = true, used++;
  }
  for (int letter = 0; easel->letters[letter]; letter++)
    REQUIRE(drawn[letter], "there is no PNG image in %s/%s", folder, easel->letters[letter]);
  assets_record(easel->assets, value->text, listing->str, listing->len);
  assets_note(easel->assets, "Images %s: %d read; %u other files left out.", value->text, used,
              paths->len - used);
  return PERCEPT_OK;
}
