#include "letters/stimuli/picture_array.h"

#include <math.h>

#include "base/files.h"

#define MAGIC "\x93NUMPY"
#define DIGITS "0123456789"
enum { MOST_AXES = 3, MOST_COLOURS = 4, LONGEST_INDEX = 9 };

typedef double (*ValueReader)(const uint8_t *at);

struct PictureArray {
  char *path;
  GBytes *contents;
  const uint8_t *values;
  ValueReader read;
  char kind; /* NumPy's letter for the type */
  size_t value_bytes;
  size_t count, height, width;
  size_t picture_step, row_step, column_step; /* in bytes */
  bool is_stack;
  double full_ink;
};

char *picture_array_name(const char *name, int *index) {
  const char *bracket = strrchr(name, '[');
  const size_t digits = bracket ? strspn(bracket + 1, DIGITS) : 0;
  *index = WHOLE_ARRAY;
  if (!digits || digits > LONGEST_INDEX || !g_str_equal(bracket + 1 + digits, "]"))
    return path_has_extension(name, "npy") ? g_strdup(name) : NULL;
  *index = (int)g_ascii_strtoll(bracket + 1, NULL, 10);
  return g_strndup(name, bracket - name);
}

#define DEFINE_READER(type)                                                                        \
  static double read_##type(const uint8_t *at) {                                                   \
    type value;                                                                                    \
    memcpy(&value, at, sizeof value);                                                              \
    return (double)value;                                                                          \
  }
DEFINE_READER(uint8_t)
DEFINE_READER(uint16_t)
DEFINE_READER(uint32_t)
DEFINE_READER(uint64_t)
DEFINE_READER(int8_t)
DEFINE_READER(int16_t)
DEFINE_READER(int32_t)
DEFINE_READER(int64_t)
DEFINE_READER(float)
DEFINE_READER(double)

/* What follows a key of the header, which is a Python dictionary; "" if it has none. */
static const char *header_value(const char *header, const char *key) {
  const char *at = strstr(header, key);
  return at ? at + strlen(key) + strspn(at + strlen(key), ": ") : "";
}

static Status read_type(const char *header, PictureArray *self) {
  static const struct {
    const char *code;
    ValueReader read;
  } types[] = {{"'|b1'", read_uint8_t},  {"'|u1'", read_uint8_t},  {"'<u2'", read_uint16_t},
               {"'<u4'", read_uint32_t}, {"'<u8'", read_uint64_t}, {"'|i1'", read_int8_t},
               {"'<i2'", read_int16_t},  {"'<i4'", read_int32_t},  {"'<i8'", read_int64_t},
               {"'<f4'", read_float},    {"'<f8'", read_double}};
  const char *code = header_value(header, "'descr'");
  for (size_t t = 0; t < G_N_ELEMENTS(types); t++) {
    if (!g_str_has_prefix(code, types[t].code)) continue;
    self->read = types[t].read;
    self->kind = code[2];
    self->value_bytes = g_ascii_digit_value(code[3]);
    return PERCEPT_OK;
  }
  return BAD_INPUT("its values are of a type that is not read; save it with astype('float32')");
}

static Status read_shape(const char *header, PictureArray *self) {
  const char *at = header_value(header, "'shape'");
  size_t lengths[MOST_AXES] = {0};
  int axes = 0;
  REQUIRE(*at == '(', "its header is damaged");
  for (at++; g_ascii_isdigit(*at); at += strspn(at, "L, "), axes++) {
    const size_t length = g_ascii_strtoull(at, (char **)&at, 10);
    if (axes < MOST_AXES) lengths[axes] = length;
  }
  REQUIRE(axes == 2 || axes == MOST_AXES,
          "it has %d dimension%s, but a picture has rows and columns, and a stack of pictures has "
          "one more before those",
          axes, axes == 1 ? "" : "s");
  self->is_stack = axes == MOST_AXES;
  self->count = self->is_stack ? lengths[0] : 1;
  self->height = lengths[axes - 2];
  self->width = lengths[axes - 1];
  REQUIRE(self->count && self->height && self->width, "it is empty");
  REQUIRE(MAX(self->height, self->width) <= LONGEST_PICTURE_SIDE,
          "its pictures of %zu x %zu are larger than the limit of %d pixels a side", self->height,
          self->width, LONGEST_PICTURE_SIDE);
  REQUIRE(self->width > MOST_COLOURS,
          "its last dimension has a length of %zu, as colours would; give one value for each pixel",
          self->width);
  return PERCEPT_OK;
}

static void find_steps(const char *header, PictureArray *self) {
  if (g_str_has_prefix(header_value(header, "'fortran_order'"), "True")) {
    self->picture_step = self->value_bytes;
    self->row_step = self->picture_step * self->count;
    self->column_step = self->row_step * self->height;
  } else {
    self->column_step = self->value_bytes;
    self->row_step = self->column_step * self->width;
    self->picture_step = self->row_step * self->height;
  }
}

static double find_full_ink(const PictureArray *self) {
  const size_t count = self->count * self->height * self->width;
  for (size_t i = 0; self->kind != 'f' && i < count; i++)
    if (self->read(self->values + i * self->value_bytes) > 1) return UINT8_MAX;
  return 1;
}

/* The magic is followed by two bytes of version, and the header's length in two bytes or four. */
static Status parse(PictureArray *self) {
  enum { VERSION_AT = sizeof MAGIC - 1, LENGTH_AT = VERSION_AT + 2 };
  size_t bytes = 0;
  const uint8_t *data = g_bytes_get_data(self->contents, &bytes);
  REQUIRE(bytes > LENGTH_AT + sizeof(uint32_t) && !memcmp(data, MAGIC, VERSION_AT),
          "not an array as numpy.save writes it");
  const bool is_short = data[VERSION_AT] == 1;
  const size_t header_at = LENGTH_AT + (is_short ? sizeof(uint16_t) : sizeof(uint32_t));
  const size_t length = (size_t)(is_short ? read_uint16_t : read_uint32_t)(data + LENGTH_AT);
  REQUIRE(length <= bytes - header_at, "the file is truncated");
  g_autofree char *header = g_strndup((const char *)data + header_at, length);
  TRY(read_type(header, self));
  TRY(read_shape(header, self));
  const size_t picture_bytes = self->height * self->width * self->value_bytes;
  REQUIRE(self->count <= (bytes - header_at - length) / picture_bytes, "the file is truncated");
  self->values = data + header_at + length;
  find_steps(header, self);
  self->full_ink = find_full_ink(self);
  return PERCEPT_OK;
}

Status picture_array_open(const char *path, GBytes *contents, PictureArray **array) {
  *array = g_new(PictureArray, 1);
  **array = (PictureArray){.path = g_strdup(path), .contents = g_bytes_ref(contents)};
  TRY_AT(parse(*array), "%s: ", path);
  return PERCEPT_OK;
}

static Status refuse_value(const PictureArray *self, int index, size_t row, size_t column,
                           double value) {
  g_autofree char *picture = self->is_stack ? g_strdup_printf("[%d]", index) : g_strdup("");
  g_autofree char *shown = isnan(value) ? g_strdup("NaN") : g_strdup_printf("%g", value);
  return BAD_INPUT("%s%s: the pixel [%zu, %zu] is %s, but %s from 0 for the ground to %d for full "
                   "ink; scale or clip the picture",
                   self->path, picture, row, column, shown,
                   self->kind == 'f' ? "values run" : "whole numbers run",
                   self->kind == 'f' ? 1 : UINT8_MAX);
}

Status picture_array_get(const PictureArray *self, int index, PictureFile *file) {
  REQUIRE(index != WHOLE_ARRAY || !self->is_stack,
          "%s is a stack of %zu pictures; name one of them, as in %s[0]", self->path, self->count,
          self->path);
  REQUIRE(index < (int64_t)self->count, "%s has no picture [%d]; its last is [%zu]", self->path,
          index, self->count - 1);
  *file = (PictureFile){.width = (int)self->width,
                        .height = (int)self->height,
                        .pixels = g_new(FilePixel, self->width * self->height),
                        .is_ink = true};
  const uint8_t *picture = self->values + MAX(index, 0) * self->picture_step;
  const double scale = UINT8_MAX / self->full_ink;
  for (size_t row = 0; row < self->height; row++)
    for (size_t column = 0; column < self->width; column++) {
      const double value = self->read(picture + row * self->row_step + column * self->column_step);
      /* What rounds into the range is in it. */
      const double level = value * scale + 0.5;
      if (!(level >= 0 && level < UINT8_MAX + 1))
        return refuse_value(self, index, row, column, value);
      file->pixels[row * self->width + column] = (FilePixel){(uint8_t)level, UINT8_MAX};
    }
  return PERCEPT_OK;
}

bool picture_array_is_binary(const PictureArray *self) {
  return self->kind != 'f' && self->kind != 'b' && self->full_ink == 1;
}

void picture_array_destroy(PictureArray *self) {
  if (!self) return;
  g_bytes_unref(self->contents);
  g_free(self->path);
  g_free(self);
}
