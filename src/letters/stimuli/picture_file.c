#include "letters/stimuli/picture_file.h"

#include <libexif/exif-data.h>
#include <png.h>

enum { LONGEST_EXIF = 65533, UNTURNED = 1, ORIENTATIONS = 8 };

static Status open_png(const char *path, const void *data, size_t bytes, png_image *png) {
  *png = (png_image){.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_memory(png, data, bytes), "%s: not a readable PNG image (%s)",
          path, png->message);
  const bool fits = png->width <= LONGEST_PICTURE_SIDE && png->height <= LONGEST_PICTURE_SIDE;
  if (!fits) png_image_free(png);
  REQUIRE(fits, "%s: larger than the limit of %d pixels a side", path, LONGEST_PICTURE_SIDE);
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

static int orientation_in(const uint8_t *tiff, size_t bytes) {
  g_autoptr(GByteArray) marked = g_byte_array_new();
  g_byte_array_append(marked, (const uint8_t *)"Exif\0", sizeof "Exif\0");
  g_byte_array_append(marked, tiff, MIN(bytes, LONGEST_EXIF));
  ExifData *exif = exif_data_new_from_data(marked->data, marked->len);
  if (!exif) return UNTURNED;
  const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  const bool given = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2;
  const int orientation = given ? exif_get_short(entry->data, exif_data_get_byte_order(exif)) : 0;
  exif_data_unref(exif);
  return orientation >= UNTURNED && orientation <= ORIENTATIONS ? orientation : UNTURNED;
}

/* libpng's simple interface passes over the chunk eXIf. */
static int find_orientation(GBytes *png) {
  enum { SIGNATURE = 8, LENGTH = 4, HEAD = 8, HEAD_AND_CHECKSUM = 12 };
  size_t bytes = 0;
  const uint8_t *data = g_bytes_get_data(png, &bytes);
  for (size_t at = SIGNATURE; at + HEAD_AND_CHECKSUM <= bytes;) {
    const size_t length = png_get_uint_32(data + at);
    if (length > bytes - at - HEAD_AND_CHECKSUM) break;
    if (!memcmp(data + at + LENGTH, "eXIf", HEAD - LENGTH))
      return orientation_in(data + at + HEAD, length);
    at += length + HEAD_AND_CHECKSUM;
  }
  return UNTURNED;
}

/* Orientations 5 to 8 are 1 to 4 with the stored rows and columns exchanged. */
static void turn_upright(PictureFile *file, int orientation) {
  const bool exchanged = orientation > ORIENTATIONS / 2;
  const int flips = (orientation - 1) % 4;
  const bool mirrored = flips == 1 || flips == 2, inverted = flips >= 2;
  const size_t width = exchanged ? file->height : file->width;
  const size_t height = exchanged ? file->width : file->height;
  g_autofree FilePixel *stored = g_memdup2(file->pixels, width * height * sizeof *stored);
  for (size_t y = 0; y < height; y++)
    for (size_t x = 0; x < width; x++) {
      const size_t u = mirrored ? width - 1 - x : x, v = inverted ? height - 1 - y : y;
      file->pixels[y * width + x] = stored[exchanged ? u * height + v : v * width + u];
    }
  file->width = (int)width;
  file->height = (int)height;
}

Status picture_file_decode(const char *path, GBytes *contents, PictureFile *file) {
  png_image png;
  g_autofree void *copy = NULL;
  g_autofree uint8_t *grey_alpha = NULL;
  TRY(open_png(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), &png));
  const bool sixteen_bit = png.format & PNG_FORMAT_FLAG_LINEAR;
  if (sixteen_bit && png.format & PNG_FORMAT_FLAG_COLOR)
    TRY(reopen_as_eight_bits(path, &png, &copy));
  TRY(read_pixels(path, &png, PNG_FORMAT_GA, &grey_alpha));
  *file = (PictureFile){.width = (int)png.width,
                        .height = (int)png.height,
                        .pixels = (FilePixel *)g_steal_pointer(&grey_alpha),
                        .sixteen_bit = sixteen_bit};
  const int orientation = find_orientation(contents);
  if (orientation != UNTURNED) turn_upright(file, orientation);
  return PERCEPT_OK;
}
