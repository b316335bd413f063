#include "letters/stimuli/shaping.h"

#include <hb-ft.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(hb_face_t, hb_face_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hb_font_t, hb_font_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hb_buffer_t, hb_buffer_destroy)

void text_outline_clear(TextOutline *shaped) {
  if (shaped->library) FT_Outline_Done(shaped->library, &shaped->outline);
  *shaped = (TextOutline){0};
}

/* Makes `joined` the contours of one outline followed by those of another. */
static Status join(FT_Library library, const FT_Outline *first, const FT_Outline *second,
                   TextOutline *joined) {
  FT_Outline *outline = &joined->outline;
  REQUIRE(!FT_Outline_New(library, first->n_points + second->n_points,
                          first->n_contours + second->n_contours, outline),
          "a label has too many points to draw");
  joined->library = library;
  outline->flags |= second->flags;
  int points = 0, contours = 0;
  for (int part = 0; part < 2; part++) {
    const FT_Outline *from = part ? second : first;
    for (int c = 0; c < from->n_contours; c++)
      outline->contours[contours++] = (short)(from->contours[c] + points);
    for (int p = 0; p < from->n_points; p++, points++) {
      outline->points[points] = from->points[p];
      outline->tags[points] = from->tags[p];
    }
  }
  return PERCEPT_OK;
}

Status text_outline_copy(const TextOutline *shaped, TextOutline *copy) {
  return join(shaped->library, &(FT_Outline){0}, &shaped->outline, copy);
}

static Status add_glyph(FT_Face face, FT_UInt glyph, FT_Pos x, FT_Pos y, TextOutline *shaped) {
  REQUIRE(!FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) &&
              face->glyph->format == FT_GLYPH_FORMAT_OUTLINE && face->units_per_EM,
          "a glyph is damaged, or has no outline");
  FT_Outline_Translate(&face->glyph->outline, x, y);
  TextOutline longer = {0};
  TRY(join(face->glyph->library, &shaped->outline, &face->glyph->outline, &longer));
  text_outline_clear(shaped);
  *shaped = longer;
  return PERCEPT_OK;
}

/* Its positions are in the font's own units. The tables come through FreeType, which unpacks WOFF.
   A Type 1 font has none, so FreeType gives its glyphs and their widths. */
static hb_font_t *shaping_font(FT_Face face) {
  if (!FT_IS_SFNT(face)) {
    FT_Set_Char_Size(face, face->units_per_EM, 0, 0, 0);
    return hb_ft_font_create_referenced(face);
  }
  g_autoptr(hb_face_t) tables = hb_ft_face_create_referenced(face);
  return hb_font_create(tables);
}

static hb_buffer_t *shape(FT_Face face, const char *text) {
  g_autoptr(hb_font_t) font = shaping_font(face);
  hb_buffer_t *buffer = hb_buffer_create();
  hb_buffer_add_utf8(buffer, text, -1, 0, -1);
  hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
  /* "Undetermined", or the user's locale would choose the forms. */
  hb_buffer_set_language(buffer, hb_language_from_string("und", -1));
  hb_buffer_guess_segment_properties(buffer);
  hb_shape(font, buffer, NULL, 0);
  return buffer;
}

/* Joiners and the like need no glyph. */
static gunichar first_lacking(FT_Face face, const char *text) {
  for (const char *at = text; *at; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    if (!FT_Get_Char_Index(face, character) && g_unichar_type(character) != G_UNICODE_FORMAT)
      return character;
  }
  return g_utf8_get_char(text);
}

Status text_outline_shape(FT_Face face, const char *text, TextOutline *shaped) {
  /* A lone character is the font's plain glyph, whatever features the font turns on. */
  const FT_UInt plain = FT_Get_Char_Index(face, g_utf8_get_char(text));
  if (plain && g_utf8_strlen(text, -1) == 1) return add_glyph(face, plain, 0, 0, shaped);

  g_autoptr(hb_buffer_t) buffer = shape(face, text);
  unsigned count = 0;
  const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
  const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(buffer, NULL);
  REQUIRE(count, "'%s' has nothing to draw", text);
  FT_Pos pen = 0;
  for (unsigned i = 0; i < count; i++) {
    REQUIRE(glyphs[i].codepoint, "it has no glyph for '%s' (U+%04X)", text,
            first_lacking(face, text));
    TRY(add_glyph(face, glyphs[i].codepoint, pen + places[i].x_offset, places[i].y_offset, shaped));
    pen += places[i].x_advance;
  }
  return PERCEPT_OK;
}
