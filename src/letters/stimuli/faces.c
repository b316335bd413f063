#include "letters/stimuli/faces.h"

#include <fontconfig/fontconfig.h>

#include "base/files.h"
#include "base/text.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcFontSet, FcFontSetDestroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcPattern, FcPatternDestroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcObjectSet, FcObjectSetDestroy)

enum { STYLES = 4 };

static void face_clear(void *face) {
  g_free(((Face *)face)->path);
  g_free(((Face *)face)->label);
}

static int number(const FcPattern *font, const char *property) {
  int value = 0;
  FcPatternGetInteger(font, property, 0, &value);
  return value;
}

static const char *text(const FcPattern *font, const char *property) {
  FcChar8 *value = NULL;
  return FcPatternGetString(font, property, 0, &value) == FcResultMatch ? (char *)value : "";
}

static FcFontSet *installed(const char *property, const char *name) {
  g_autoptr(FcPattern) pattern = FcPatternCreate();
  g_autoptr(FcObjectSet) wanted =
      FcObjectSetBuild(FC_FILE, FC_INDEX, FC_FAMILY, FC_WEIGHT, FC_SLANT, FC_WIDTH, NULL);
  FcPatternAddBool(pattern, FC_OUTLINE, FcTrue);
  if (name) FcPatternAddString(pattern, property, (const FcChar8 *)name);
  return FcFontList(NULL, pattern, wanted);
}

static int style_of(const FcPattern *font) {
  return (number(font, FC_WEIGHT) >= FC_WEIGHT_DEMIBOLD) + 2 * (number(font, FC_SLANT) > 0);
}

/* Plain faces win over light or narrow ones, and the path settles ties. */
static bool is_plainer(const FcPattern *font, const FcPattern *other) {
  int distance[2];
  for (int i = 0; i < 2; i++) {
    const FcPattern *one = i ? other : font;
    distance[i] =
        10 * abs(number(one, FC_WIDTH) - FC_WIDTH_NORMAL) +
        abs(number(one, FC_WEIGHT) - (style_of(one) % 2 ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR));
  }
  if (distance[0] != distance[1]) return distance[0] < distance[1];
  return strcmp(text(font, FC_FILE), text(other, FC_FILE)) < 0;
}

static int add_installed(const char *property, const char *name, GArray *faces) {
  static const char *const style_names[STYLES] = {"regular", "bold", "italic", "bold italic"};
  g_autoptr(FcFontSet) fonts = installed(property, name);
  const FcPattern *best[STYLES] = {NULL};
  for (int i = 0; i < fonts->nfont; i++) {
    const FcPattern **rival = &best[style_of(fonts->fonts[i])];
    if (!*rival || is_plainer(fonts->fonts[i], *rival)) *rival = fonts->fonts[i];
  }
  for (int style = 0; style < STYLES; style++) {
    if (!best[style]) continue;
    const Face face = {g_strdup(text(best[style], FC_FILE)),
                       g_strdup_printf("%s (%s)", name, style_names[style]),
                       number(best[style], FC_INDEX)};
    g_array_append_val(faces, face);
  }
  return fonts->nfont;
}

static Status not_installed(const char *name) {
  g_autoptr(FcFontSet) fonts = installed(NULL, NULL);
  g_autofree const char **families = g_new0(const char *, fonts->nfont + 1);
  for (int i = 0; i < fonts->nfont; i++) families[i] = text(fonts->fonts[i], FC_FAMILY);
  const char *nearest = text_nearest(name, families);
  REQUIRE(!nearest, "the font '%s' is not installed; did you mean '%s'?", name, nearest);
  return BAD_INPUT("the font '%s' is not installed; `fc-list : family` shows those that are", name);
}

Status faces_find(const Value *fonts, GArray **faces) {
  *faces = g_array_new(FALSE, FALSE, sizeof(Face));
  g_array_set_clear_func(*faces, face_clear);
  g_auto(GStrv) names = g_strsplit(fonts->text, LIST_SEPARATOR, -1);
  for (char **name = names; *name; name++) {
    if (strchr(*name, '/') || path_has_extension(*name, "ttf") ||
        path_has_extension(*name, "otf") || path_has_extension(*name, "ttc")) {
      const Face face = {value_path(fonts, *name), g_strdup(*name), 0};
      g_array_append_val(*faces, face);
    } else if (!add_installed(FC_FAMILY, *name, *faces) &&
               !add_installed(FC_FULLNAME, *name, *faces)) {
      return not_installed(*name);
    }
  }
  return PERCEPT_OK;
}
