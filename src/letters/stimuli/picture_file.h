/* The pixels of a PNG file, the way up that its EXIF orientation says. */
#pragma once

#include "base/error.h"

enum { LONGEST_PICTURE_SIDE = 8192 };

typedef struct {
  uint8_t grey, opacity;
} FilePixel;

typedef struct {
  int width, height;
  FilePixel *pixels; /* row by row */
  bool sixteen_bit;
  bool is_ink; /* it came from an array, whose greys are ink already */
} PictureFile;

Status picture_file_decode(const char *path, GBytes *contents, PictureFile *file);
static inline void picture_file_clear(PictureFile *file) { g_clear_pointer(&file->pixels, g_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PictureFile, picture_file_clear)
