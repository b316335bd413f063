#include "letters/stimuli/picture_folder.h"

#include "base/files.h"
#include "base/text.h"

/* The position of a path's first folder among the names, as text_find gives it. */
static int first_folder(const char *relative, const char *const *names) {
  g_autofree char *raw = g_utf8_make_valid(relative, (gssize)strcspn(relative, "/"));
  g_autofree char *name = g_utf8_normalize(raw, -1, G_NORMALIZE_NFC);
  return text_find(name, names);
}

static bool lies_in(const char *relative, const char *folder) {
  return strchr(relative, '/') && first_folder(relative, (const char *[]){folder, NULL}) == 0;
}

/* Whether the pictures are in train/ and test/, and not in the letters' own folders. */
static bool is_divided(const DrawingSet *set, const char *folder, const GPtrArray *paths) {
  bool train = false, test = false;
  for (guint i = 0; i < paths->len; i++) {
    const char *relative = path_below(folder, paths->pdata[i]);
    if (!path_has_extension(relative, "png")) continue;
    if (first_folder(relative, (const char *const *)set->letters) >= 0) return false;
    train |= lies_in(relative, "train");
    test |= lies_in(relative, "test");
  }
  return train && test;
}

/* Counts the files that have greys. */
static Status draw_file(DrawingSet *set, const char *path, const char *label, int letter,
                        GreyRule rule, int *grey) {
  const size_t area = (size_t)set->side * set->side;
  g_autoptr(GBytes) png = NULL;
  g_auto(Picture) picture = {0};
  TRY(assets_read(set->assets, path, label, &png));
  TRY(picture_decode(path, png, rule, &picture));
  g_autofree uint8_t *pixels = g_malloc0(area * set->pose_count);
  for (int p = 0; p < set->pose_count; p++)
    picture_fit(&picture, set->poses[p], set->side, pixels + p * area);
  TRY_AT(drawing_set_add(set, letter, picture.shape, pixels, set->pose_count), "%s: ", path);
  *grey += picture.grey;
  set->sixteen_bit |= picture.sixteen_bit;
  return PERCEPT_OK;
}

Status draw_from_folder(DrawingSet *set, const Value *value, const char *division, GreyRule rule) {
  g_autofree char *root = value_path(value, value->text);
  g_autoptr(GPtrArray) paths = NULL;
  REQUIRE(!g_file_test(root, G_FILE_TEST_IS_REGULAR),
          "%s is a file; give a folder that has a folder of PNG images for each letter", root);
  TRY(folder_list(root, &paths));
  const bool divided = is_divided(set, root, paths);
  g_autofree char *name =
      divided ? g_build_filename(value->text, division, NULL) : g_strdup(value->text);
  g_autofree bool *drawn = g_new0(bool, g_strv_length(set->letters));
  g_autoptr(GString) listing = g_string_new(NULL);
  int files = 0, used = 0, grey = 0;
  for (guint i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i], *relative = path_below(root, path);
    if (divided && !lies_in(relative, division)) continue;
    files++;
    const char *within = divided ? strchr(relative, '/') + 1 : relative;
    if (!path_has_extension(path, "png")) continue;
    const int letter = first_folder(within, (const char *const *)set->letters);
    if (letter < 0) continue;
    g_autofree char *label = g_build_filename(value->text, relative, NULL);
    TRY(draw_file(set, path, label, letter, rule, &grey));
    used++;
    g_string_append_printf(listing, "%s\n", relative);
    drawn[letter] = true;
  }
  for (int letter = 0; set->letters[letter]; letter++)
    REQUIRE(drawn[letter], "there is no PNG image in %s%s%s/%s", root, divided ? "/" : "",
            divided ? division : "", set->letters[letter]);
  set->divided = divided;
  assets_record(set->assets, name, listing->str, listing->len);
  assets_note(set->assets, "Images %s: %d read; %d other files left out.", name, used,
              files - used);
  if (grey)
    assets_note(set->assets, "Images %s: %d have greys, which are %s.", name, grey,
                rule == GREY_CUT
                    ? "cut halfway between each file's darkest and lightest"
                    : "sampled as chances of ink (test_grey: cut treats them like training files)");
  return PERCEPT_OK;
}
