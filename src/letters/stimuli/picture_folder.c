#include "letters/stimuli/picture_folder.h"

#include "base/files.h"
#include "base/text.h"
#include "letters/stimuli/picture_set.h"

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
static bool is_divided(const char *const *letters, const char *folder, const GPtrArray *paths) {
  bool train = false, test = false;
  for (guint i = 0; i < paths->len; i++) {
    const char *relative = path_below(folder, paths->pdata[i]);
    if (!path_has_extension(relative, "png")) continue;
    if (first_folder(relative, letters) >= 0) return false;
    train |= lies_in(relative, "train");
    test |= lies_in(relative, "test");
  }
  return train && test;
}

static Status draw_file(DrawingSet *set, const char *path, const char *label, int letter,
                        PictureSet *pictures) {
  const size_t area = (size_t)set->side * set->side;
  g_autoptr(GBytes) png = NULL;
  g_auto(Picture) picture = {0};
  TRY(assets_read(set->assets, path, label, &png));
  TRY(picture_set_read(pictures, path, png, &picture));
  /* Copies of training files are known by the shape that training would give them. */
  g_auto(Picture) as_trained = {0};
  const bool other_ink = pictures->rules.ink != TRAINING_RULES.ink;
  if (other_ink) TRY(picture_decode(path, png, TRAINING_RULES, &as_trained));
  const uint64_t shape = other_ink ? as_trained.shape : picture.shape;
  g_autofree uint8_t *pixels = g_malloc0(area * set->pose_count);
  for (int p = 0; p < set->pose_count; p++)
    picture_fit(&picture, set->poses[p], set->side, pixels + p * area);
  TRY_AT(drawing_set_add(set, letter, shape, label, pixels, set->pose_count), "%s: ", path);
  picture_set_review(pictures, path, pixels + set->pose_count / 2 * area, set->side);
  set->sixteen_bit |= picture.sixteen_bit;
  return PERCEPT_OK;
}

Status draw_from_folder(DrawingSet *set, const Value *value, const char *division,
                        PictureRules rules) {
  g_autofree char *root = value_path(value, value->text);
  g_autoptr(GPtrArray) paths = NULL;
  REQUIRE(!g_file_test(root, G_FILE_TEST_IS_REGULAR),
          "%s is a file; give a folder that has a folder of PNG images for each letter", root);
  TRY(folder_list(root, &paths));
  const bool divided = is_divided((const char *const *)set->letters, root, paths);
  g_autofree char *name =
      divided ? g_build_filename(value->text, division, NULL) : g_strdup(value->text);
  g_autofree bool *drawn = g_new0(bool, g_strv_length(set->letters));
  g_autoptr(GString) listing = g_string_new(NULL);
  PictureSet pictures = {.rules = rules};
  g_autofree int *letters = g_new0(int, paths->len + 1); /* -1 for a file that is left out */
  int files = 0;
  for (guint i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i], *relative = path_below(root, path);
    letters[i] = -1;
    if (divided && !lies_in(relative, division)) continue;
    files++;
    const char *within = divided ? strchr(relative, '/') + 1 : relative;
    if (!path_has_extension(path, "png")) continue;
    letters[i] = first_folder(within, (const char *const *)set->letters);
    if (letters[i] >= 0) picture_set_survey(&pictures, path);
  }
  for (guint i = 0; i < paths->len; i++) {
    if (letters[i] < 0) continue;
    const char *path = paths->pdata[i], *relative = path_below(root, path);
    g_autofree char *label = g_build_filename(value->text, relative, NULL);
    TRY(draw_file(set, path, label, letters[i], &pictures));
    g_string_append_printf(listing, "%s\n", relative);
    drawn[letters[i]] = true;
  }
  for (int letter = 0; set->letters[letter]; letter++)
    REQUIRE(drawn[letter], "there is no PNG image in %s%s%s/%s", root, divided ? "/" : "",
            divided ? division : "", set->letters[letter]);
  set->divided = divided;
  assets_record(set->assets, name, listing->str, listing->len);
  assets_note(set->assets, "Images %s: %d read; %d other files left out.", name, pictures.count,
              files - pictures.count);
  g_autofree char *subject = g_strconcat("Images ", name, NULL);
  picture_set_report(&pictures, subject, set->assets);
  return PERCEPT_OK;
}

char *alphabet_of_folders(const Parameters *parameters) {
  const Value *images = parameter(parameters, "images");
  if (!value_is_file(images)) return NULL;
  g_autofree char *root = value_path(images, images->text);
  g_autoptr(GPtrArray) paths = NULL;
  if (folder_list(root, &paths) != PERCEPT_OK) return NULL; /* which drawing them will report */
  const bool divided = is_divided((const char *[]){NULL}, root, paths);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GString) alphabet = g_string_new(NULL);
  for (guint i = 0; i < paths->len; i++) {
    const char *relative = path_below(root, paths->pdata[i]);
    if (divided && !lies_in(relative, "train")) continue;
    const char *within = divided ? strchr(relative, '/') + 1 : relative;
    if (!path_has_extension(within, "png") || !strchr(within, '/')) continue;
    char *name = g_utf8_make_valid(within, (gssize)strcspn(within, "/"));
    if (g_hash_table_add(seen, name))
      g_string_append_printf(alphabet, "%s%s", alphabet->len ? " " : "", name);
  }
  return g_hash_table_size(seen) > 1 ? g_strdup(alphabet->str) : NULL;
}
