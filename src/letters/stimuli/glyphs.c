#include "letters/stimuli/glyphs.h"

#include <math.h>

#include "base/files.h"
#include "base/random.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/faces.h"
#include "letters/stimuli/shaping.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(FT_Library, FT_Done_FreeType, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(FT_Face, FT_Done_Face, NULL)

enum { SUBPIXELS = 64, HALF_COVERAGE = 128, MARGIN = 2 };
static const double USUAL_SIZE = 0.85, LEAST_AUTOMATIC_SIZE = 0.5;

/* Of the labels that overflow the image, the one that needs most room. */
typedef struct {
  double pixels;
  const char *label; /* interned; NULL if all fit */
} Overflow;

static Status render(TextOutline *text, int side, uint8_t *coverage) {
  memset(coverage, 0, (size_t)side * side);
  const FT_Bitmap bitmap = {.rows = side,
                            .width = side,
                            .pitch = side,
                            .buffer = coverage,
                            .num_grays = 256,
                            .pixel_mode = FT_PIXEL_MODE_GRAY};
  REQUIRE(!FT_Outline_Get_Bitmap(text->library, &text->outline, &bitmap), "a glyph is damaged");
  return PERCEPT_OK;
}

/* Whether a pixel outside the image would be ink. An outline may overhang by less than that. */
static Status find_ink_outside(TextOutline *text, int side, int cut, bool *found) {
  const int wider = side + 2 * MARGIN;
  g_autofree uint8_t *coverage = g_malloc((size_t)wider * wider);
  FT_Outline_Translate(&text->outline, (FT_Pos)MARGIN * SUBPIXELS, (FT_Pos)MARGIN * SUBPIXELS);
  TRY(render(text, wider, coverage));
  for (int y = 0; y < wider; y++)
    for (int x = 0; x < wider; x++)
      if (MIN(x, y) < MARGIN || MAX(x, y) >= MARGIN + side)
        *found |= coverage[y * wider + x] >= cut;
  return PERCEPT_OK;
}

/* `needed` becomes the side that the text needs, if it overflows the image. */
static Status draw_pose(int side, double letter_size, FT_Face face, const TextOutline *shaped,
                        Pose pose, uint8_t *pixels, double *needed) {
  g_auto(TextOutline) text = {0};
  TRY(text_outline_copy(shaped, &text));
  const double em = letter_size * side * pose.scale;
  const double fixed = 0x10000 * SUBPIXELS * em / face->units_per_EM;
  const FT_Fixed c = lround(fixed * cos(pose.radians)), s = lround(fixed * sin(pose.radians));
  FT_Outline_Transform(&text.outline, &(FT_Matrix){c, -s, s, c});
  FT_BBox box;
  FT_Outline_Get_CBox(&text.outline, &box);
  FT_Outline_Translate(&text.outline, ((FT_Pos)side * SUBPIXELS - box.xMin - box.xMax) / 2,
                       ((FT_Pos)side * SUBPIXELS - box.yMin - box.yMax) / 2);
  const double extent = (double)MAX(box.xMax - box.xMin, box.yMax - box.yMin) / SUBPIXELS;
  bool overflows = extent > side + 2 * MARGIN;
  if (!overflows) {
    TRY(render(&text, side, pixels));
    /* Strokes thinner than half a pixel are cut at half of their own darkness. */
    int darkest = 1;
    for (int i = 0; i < side * side; i++) darkest = MAX(darkest, pixels[i]);
    const int cut = MIN(HALF_COVERAGE, (darkest + 1) / 2);
    for (int i = 0; i < side * side; i++) pixels[i] = pixels[i] >= cut ? FULL_INK : 0;
    if (extent > side) TRY(find_ink_outside(&text, side, cut, &overflows));
  }
  if (overflows) *needed = MAX(*needed, extent);
  return PERCEPT_OK;
}

static Status draw_alphabet(DrawingSet *set, FT_Face face, GBytes *file, const char *face_label,
                            Overflow *overflow) {
  const size_t area = (size_t)set->side * set->side;
  const uint64_t original =
      hash_bytes(g_bytes_get_data(file, NULL), g_bytes_get_size(file)) + face->face_index;
  for (int letter = 0; set->letters[letter]; letter++) {
    g_auto(GStrv) forms = alphabet_forms(set->parameters, set->letters[letter]);
    g_autofree uint8_t *pixels = g_malloc0(area * set->pose_count * g_strv_length(forms));
    int count = 0;
    for (char **form = forms; *form; form++) {
      g_auto(TextOutline) shaped = {0};
      TRY(text_outline_shape(face, *form, &shaped));
      double needed = 0;
      for (int pose = 0; pose < set->pose_count; pose++, count++)
        TRY(draw_pose(set->side, set->letter_size, face, &shaped, set->poses[pose],
                      pixels + count * area, &needed));
      if (needed <= overflow->pixels) continue;
      g_autofree char *label = g_strdup_printf("'%s' in %s", *form, face_label);
      *overflow = (Overflow){needed, g_intern_string(label)};
    }
    if (!overflow->label) TRY(drawing_set_add(set, letter, original, face_label, pixels, count));
  }
  return PERCEPT_OK;
}

/* The contents must outlast the face. */
static Status open_face(FT_Library library, const Face *found, GBytes *file, FT_Face *face) {
  REQUIRE(!FT_New_Memory_Face(library, g_bytes_get_data(file, NULL),
                              (FT_Long)g_bytes_get_size(file), found->index, face),
          "%s is not a font", found->path);
  REQUIRE(FT_IS_SCALABLE((*face)), "%s " NO_OUTLINES, found->label);
  return PERCEPT_OK;
}

static Status draw_faces(DrawingSet *set, const GArray *faces, Overflow *overflow) {
  g_auto(FT_Library) library = NULL;
  ENSURE(!FT_Init_FreeType(&library), "FreeType cannot start");
  for (guint i = 0; i < faces->len; i++) {
    const Face *found = &g_array_index(faces, Face, i);
    g_autoptr(GBytes) file = NULL;
    g_auto(FT_Face) face = NULL;
    TRY(assets_read(set->assets, found->path, found->label, &file));
    TRY(open_face(library, found, file, &face));
    TRY_AT(draw_alphabet(set, face, file, found->label, overflow), "%s: ", found->label);
  }
  return PERCEPT_OK;
}

/* The letter_size, rounded down to hundredths, at which the overflowing label would fit. */
static double size_that_fits(const DrawingSet *set, const Overflow *overflow) {
  return floor(100 * set->letter_size * set->side / overflow->pixels) / 100;
}

static bool has_words(char *const *labels) {
  while (*labels && g_utf8_strlen(*labels, -1) == 1) labels++;
  return *labels;
}

Status draw_from_fonts(DrawingSet *set, const Value *fonts) {
  g_autoptr(GArray) faces = NULL;
  Overflow overflow = {0};
  set->of_fonts = true;
  TRY(faces_find(fonts, has_words(set->letters), &faces));
  const bool automatic = isnan(set->letter_size);
  if (automatic) set->letter_size = USUAL_SIZE;
  TRY(draw_faces(set, faces, &overflow));
  if (automatic && overflow.label && size_that_fits(set, &overflow) >= LEAST_AUTOMATIC_SIZE) {
    set->letter_size = size_that_fits(set, &overflow);
    assets_note(set->assets, "With image_size %d, letter_size is %.2f and not %.2f, to fit %s.",
                set->side, set->letter_size, USUAL_SIZE, overflow.label);
    overflow = (Overflow){0};
    drawing_set_restart(set);
    TRY(draw_faces(set, faces, &overflow));
  }
  REQUIRE(!overflow.label,
          "%s does not fit the image: it needs %.1f pixels of %d; set letter_size to %.2f or less",
          overflow.label, overflow.pixels, set->side, size_that_fits(set, &overflow));
  assets_note(set->assets, "Fonts: %u face%s of %s.", faces->len, faces->len > 1 ? "s" : "",
              fonts->text);
  return PERCEPT_OK;
}

Status draw_text(const Parameters *parameters, const PerceptDrawing *drawing, double letter_size,
                 uint8_t *pixels) {
  const int side = parameter_int(parameters, "image_size");
  g_autofree char *text = g_utf8_normalize(drawing->text, -1, G_NORMALIZE_NFC);
  g_auto(GStrv) letters = alphabet_letters(parameters);
  const bool for_words = has_words(letters) || has_words((char *[]){text, NULL});
  g_auto(Face) found = {0};
  TRY(face_find(parameter(parameters, "fonts"), drawing->font, for_words, &found));
  g_auto(FT_Library) library = NULL;
  g_autoptr(GBytes) file = NULL;
  g_auto(FT_Face) face = NULL;
  g_auto(TextOutline) shaped = {0};
  ENSURE(!FT_Init_FreeType(&library), "FreeType cannot start");
  TRY(file_read(found.path, &file));
  TRY(open_face(library, &found, file, &face));
  TRY_AT(text_outline_shape(face, text, &shaped), "%s: ", found.label);
  const Pose pose = {drawing->size, remainder(drawing->angle, 360) * G_PI / 180};
  double needed = 0;
  TRY(draw_pose(side, isnan(letter_size) ? USUAL_SIZE : letter_size, face, &shaped, pose, pixels,
                &needed));
  REQUIRE(needed == 0,
          "'%s' in %s does not fit the image: it needs %.1f pixels of %d; give a size of %.2f or "
          "less",
          text, found.label, needed, side, floor(100 * drawing->size * side / needed) / 100);
  return PERCEPT_OK;
}
