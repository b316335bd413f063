/* Draws letters with FreeType: unhinted, centred on their ink, and cut at half coverage. */
#include <ft2build.h>
#include <math.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include "letters/alphabet.h"
#include "letters/drawings.h"
#include "letters/faces.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(FT_Library, FT_Done_FreeType, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(FT_Face, FT_Done_Face, NULL)

enum { SUBPIXELS = 64, HALF_COVERAGE = 128 };

static Status draw_glyph(Easel *easel, FT_Face face, FT_UInt glyph, Pose pose, uint8_t *pixels) {
  const int side = easel->side;
  REQUIRE(!FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) &&
              face->glyph->format == FT_GLYPH_FORMAT_OUTLINE && face->units_per_EM,
          "it has no outlines");
  FT_Outline *outline = &face->glyph->outline;
  const double em = parameter_real(easel->parameters, "letter_size") * side * pose.scale;
  const double fixed = 0x10000 * SUBPIXELS * em / face->units_per_EM;
  const FT_Fixed c = lround(fixed * cos(pose.radians)), s = lround(fixed * sin(pose.radians));
  FT_Outline_Transform(outline, &(FT_Matrix){c, -s, s, c});
  FT_BBox box;
  FT_Outline_Get_CBox(outline, &box);
  FT_Outline_Translate(outline, ((FT_Pos)side * SUBPIXELS - box.xMin - box.xMax) / 2,
                       ((FT_Pos)side * SUBPIXELS - box.yMin - box.yMax) / 2);
  memset(pixels, 0, (size_t)side * side);
  const FT_Bitmap bitmap = {.rows = side,
                            .width = side,
                            .pitch = side,
                            .buffer = pixels,
                            .num_grays = 256,
                            .pixel_mode = FT_PIXEL_MODE_GRAY};
  REQUIRE(!FT_Outline_Get_Bitmap(face->glyph->library, outline, &bitmap), "a glyph is damaged");
  /* Strokes thinner than half a pixel are cut at half of their own darkness. */
  int darkest = 1;
  for (int i = 0; i < side * side; i++) darkest = MAX(darkest, pixels[i]);
  const int cut = MIN(HALF_COVERAGE, (darkest + 1) / 2);
  for (int i = 0; i < side * side; i++) pixels[i] = pixels[i] >= cut;
  return PERCEPT_OK;
}

static Status draw_alphabet(Easel *easel, FT_Face face) {
  g_autofree uint8_t *pixels = g_malloc0((size_t)easel->side * easel->side);
  for (int letter = 0; easel->letters[letter]; letter++) {
    g_auto(GStrv) forms = alphabet_forms(easel->parameters, easel->letters[letter]);
    for (char **form = forms; *form; form++) {
      REQUIRE(g_utf8_strlen(*form, -1) == 1, "'%s' is several characters; draw it with `images`",
              *form);
      const FT_UInt glyph = FT_Get_Char_Index(face, g_utf8_get_char(*form));
      REQUIRE(glyph, "it has no glyph for '%s' (U+%04X)", *form, g_utf8_get_char(*form));
      for (int pose = 0; pose < easel->pose_count; pose++) {
        TRY(draw_glyph(easel, face, glyph, easel->poses[pose], pixels));
        TRY(easel_add(easel, letter, pixels));
      }
    }
  }
  return PERCEPT_OK;
}

Status draw_from_fonts(Easel *easel) {
  g_autoptr(GArray) faces = NULL;
  g_auto(FT_Library) library = NULL;
  TRY(faces_find(parameter(easel->parameters, "fonts"), &faces));
  ENSURE(!FT_Init_FreeType(&library), "FreeType cannot start");
  for (guint i = 0; i < faces->len; i++) {
    const Face *found = &g_array_index(faces, Face, i);
    g_autoptr(GBytes) file = NULL;
    g_auto(FT_Face) face = NULL;
    TRY(assets_read(easel->assets, found->path, found->label, &file));
    REQUIRE(!FT_New_Memory_Face(library, g_bytes_get_data(file, NULL),
                                (FT_Long)g_bytes_get_size(file), found->index, &face),
            "%s is not a font", found->path);
    TRY_AT(draw_alphabet(easel, face), "%s: ", found->label);
  }
  assets_note(easel->assets, "Fonts: %u face%s of %s.", faces->len, faces->len > 1 ? "s" : "",
              parameter_text(easel->parameters, "fonts"));
  return PERCEPT_OK;
}
