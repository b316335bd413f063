#include "letters/stimuli/faces.h"

#include <fontconfig/fontconfig.h>

#include "base/files.h"
#include "base/text.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcFontSet, FcFontSetDestroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcPattern, FcPatternDestroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcObjectSet, FcObjectSetDestroy)

enum { STYLES = 4 };

static const char *const STYLE_NAMES[STYLES] = {"regular", "bold", "italic", "bold italic"};

void face_clear(Face *face) {
  g_free(face->path);
  g_free(face->label);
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

/* The fonts whose `property` is `name`, or all if that is NULL. */
static FcFontSet *installed(const char *property, const char *name, bool with_outlines) {
  g_autoptr(FcPattern) pattern = FcPatternCreate();
  g_autoptr(FcObjectSet) wanted = FcObjectSetBuild(FC_FILE, FC_INDEX, FC_FAMILY, FC_WEIGHT,
                                                   FC_SLANT, FC_WIDTH, FC_FONTFORMAT, NULL);
  FcPatternAddBool(pattern, FC_OUTLINE, with_outlines);
  if (name) FcPatternAddString(pattern, property, (const FcChar8 *)name);
  return FcFontList(NULL, pattern, wanted);
}

static int style_of(const FcPattern *font) {
  return (number(font, FC_WEIGHT) >= FC_WEIGHT_DEMIBOLD) + 2 * (number(font, FC_SLANT) > 0);
}

/* Lower for a plain face than for a light or narrow one. */
static int distance_from_plain(const FcPattern *font) {
  const int weight = style_of(font) % 2 ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR;
  return 10 * abs(number(font, FC_WIDTH) - FC_WIDTH_NORMAL) + abs(number(font, FC_WEIGHT) - weight);
}

static bool is_type_1(const FcPattern *font) {
  return g_str_equal(text(font, FC_FONTFORMAT), "Type 1");
}

static bool is_preferred(const FcPattern *font, const FcPattern *other, bool for_words) {
  if (distance_from_plain(font) != distance_from_plain(other))
    return distance_from_plain(font) < distance_from_plain(other);
  if (for_words && is_type_1(font) != is_type_1(other)) return is_type_1(other);
  return strcmp(text(font, FC_FILE), text(other, FC_FILE)) < 0;
}

static int add_installed(const char *property, const char *name, bool for_words, GArray *faces) {
  g_autoptr(FcFontSet) fonts = installed(property, name, true);
  const FcPattern *best[STYLES] = {NULL};
  for (int i = 0; i < fonts->nfont; i++) {
    const FcPattern **rival = &best[style_of(fonts->fonts[i])];
    if (!*rival || is_preferred(fonts->fonts[i], *rival, for_words)) *rival = fonts->fonts[i];
  }
  for (int style = 0; style < STYLES; style++) {
    if (!best[style]) continue;
    const Face face = {g_strdup(text(best[style], FC_FILE)),
                       g_strdup_printf("%s (%s)", name, STYLE_NAMES[style]),
                       number(best[style], FC_INDEX)};
    g_array_append_val(faces, face);
  }
  return fonts->nfont;
}

static Status explain_absence(const char *name) {
  g_autoptr(FcFontSet) bitmap_family = installed(FC_FAMILY, name, false);
  g_autoptr(FcFontSet) bitmap_face = installed(FC_FULLNAME, name, false);
  REQUIRE(!bitmap_family->nfont && !bitmap_face->nfont,
          "the font '%s' is installed, but " NO_OUTLINES, name);
  g_autoptr(FcFontSet) fonts = installed(NULL, NULL, true);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (int i = 0; i < fonts->nfont; i++)
    g_hash_table_add(seen, (char *)text(fonts->fonts[i], FC_FAMILY));
  g_autofree const char **families = (const char **)g_hash_table_get_keys_as_array(seen, NULL);
  const char *nearest = text_nearest(name, families);
  REQUIRE(!nearest, "the font '%s' is not installed; did you mean '%s'?", name, nearest);
  return BAD_INPUT("the font '%s' is not installed; `fc-list : family` shows those that are", name);
}

static bool looks_like_file(const char *name) {
  static const char *const extensions[] = {"ttf", "otf", "ttc", "otc", "woff", "woff2", "pfb"};
  for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
    if (path_has_extension(name, extensions[i])) return true;
  return strchr(name, '/');
}

static GArray *faces_create(void) {
  GArray *faces = g_array_new(FALSE, FALSE, sizeof(Face));
  g_array_set_clear_func(faces, (GDestroyNotify)face_clear);
  return faces;
}

static Status add_named(const Value *fonts, const char *name, bool for_words, GArray *faces) {
  const bool is_file = looks_like_file(name);
  if (!is_file && (add_installed(FC_FAMILY, name, for_words, faces) ||
                   add_installed(FC_FULLNAME, name, for_words, faces)))
    return PERCEPT_OK;
  g_autofree char *path = value_path(fonts, name);
  if (!is_file && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return explain_absence(name);
  const Face face = {g_steal_pointer(&path), g_strdup(name), 0};
  g_array_append_val(faces, face);
  return PERCEPT_OK;
}

Status faces_find(const Value *fonts, bool for_words, GArray **faces) {
  *faces = faces_create();
  g_auto(GStrv) names = value_items(fonts);
  for (char **name = names; *name; name++) TRY(add_named(fonts, *name, for_words, *faces));
  return PERCEPT_OK;
}

static char *without_style(const char *name) {
  for (int style = 0; style < STYLES; style++) {
    g_autofree char *ending = g_strdup_printf(" (%s)", STYLE_NAMES[style]);
    if (g_str_has_suffix(name, ending)) return g_strndup(name, strlen(name) - strlen(ending));
  }
  return g_strdup(name);
}

Status face_find(const Value *fonts, const char *name, bool for_words, Face *face) {
  g_auto(GStrv) names = value_items(fonts);
  if (!name) name = names[0];
  g_autofree char *font = without_style(name);
  g_autoptr(GArray) faces = faces_create();
  TRY(add_named(fonts, font, for_words, faces));
  for (guint i = 0; i < faces->len; i++) {
    const Face *found = &g_array_index(faces, Face, i);
    if (!g_str_equal(font, name) && !g_str_equal(found->label, name)) continue;
    *face = (Face){g_strdup(found->path), g_strdup(found->label), found->index};
    return PERCEPT_OK;
  }
  return BAD_INPUT("the font '%s' is installed, but not as '%s'", font, name);
}
