#include "letters/drawings.h"

#include "letters/alphabet.h"

enum { MOST_DRAWING_BYTES = 512 << 20 };

Status easel_add(Easel *easel, int letter, const uint8_t *pixels) {
  REQUIRE(bundle_count(easel->product, "pixels", 1) < MOST_DRAWING_BYTES,
          "the drawings exceed the limit of %d MB; use fewer or smaller images",
          MOST_DRAWING_BYTES >> 20);
  REQUIRE(memchr(pixels, 1, (size_t)easel->side * easel->side),
          "'%s' leaves no ink in an image of size %d", easel->letters[letter], easel->side);
  bundle_add_int(easel->product, "letters", letter);
  bundle_add(easel->product, "pixels", pixels, (size_t)easel->side * easel->side);
  return PERCEPT_OK;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  TRY(value_blame(parameter(parameters, "alphabet"), alphabet_check(parameters)));
  g_auto(GStrv) letters = alphabet_letters(parameters);
  Easel easel = {parameters, assets, product, letters,
                 .side = parameter_int(parameters, "image_size")};
  const double variation = parameter_real(parameters, "size_variation");
  const double radians = parameter_real(parameters, "rotation") * G_PI / 180;
  const int sizes = variation > 0, turns = radians > 0 ? 2 : 0;
  for (int size = -sizes; size <= sizes; size++)
    for (int turn = -turns; turn <= turns; turn++)
      easel.poses[easel.pose_count++] = (Pose){1 + size * variation, turn * radians / 2};
  if (parameter_is(parameters, "images", "none"))
    TRY(value_blame(parameter(parameters, "fonts"), draw_from_fonts(&easel)));
  else
    TRY(value_blame(parameter(parameters, "images"), draw_from_pictures(&easel)));
  size_t bytes = 0;
  const uint8_t *pixels = bundle_get(product, "pixels", &bytes);
  int ink = 0;
  for (size_t i = 0; i < bytes; i++) ink += pixels[i];
  bundle_add_int(product, "ink", ink);
  return PERCEPT_OK;
}

const Recipe DRAWINGS = {
    "drawings", "alphabet case fonts images image_size letter_size size_variation rotation", build};
