#include "letters/stimuli/picture_listing.h"

#include "base/files.h"
#include "base/text.h"
#include "tables/frame_files.h"
#include "tables/table.h"

static void listed_picture_clear(void *element) {
  ListedPicture *picture = element;
  g_free(picture->path);
  g_free(picture->relative);
  g_free(picture->item);
}

void picture_listing_clear(PictureListing *self) {
  g_free(self->root);
  g_clear_pointer(&self->pictures, g_array_unref);
}

static void add_picture(PictureListing *self, const char *path, const char *relative,
                        const char *item) {
  const ListedPicture picture = {g_strdup(path), g_strdup(relative), g_strdup(item)};
  g_array_append_val(self->pictures, picture);
}

/* NULL for a path that has none. */
static char *first_folder(const char *relative) {
  if (!strchr(relative, '/')) return NULL;
  g_autofree char *raw = g_utf8_make_valid(relative, (gssize)strcspn(relative, "/"));
  return g_utf8_normalize(raw, -1, G_NORMALIZE_NFC);
}

static bool lies_in_any(const char *relative, const char *const *folders) {
  g_autofree char *first = first_folder(relative);
  return first && text_find(first, folders) >= 0;
}

static bool lies_in(const char *relative, const char *folder) {
  return lies_in_any(relative, (const char *[]){folder, NULL});
}

/* Whether the pictures are in train/ and test/, and not in the letters' own folders. */
static bool is_divided(const char *const *letters, const char *folder, const GPtrArray *paths) {
  bool train = false, test = false;
  for (guint i = 0; i < paths->len; i++) {
    const char *relative = path_below(folder, paths->pdata[i]);
    if (!path_has_extension(relative, "png")) continue;
    if (lies_in_any(relative, letters)) return false;
    train |= lies_in(relative, "train");
    test |= lies_in(relative, "test");
  }
  return train && test;
}

static Status list_folder(PictureListing *self, const char *const *letters, const char *division) {
  g_autoptr(GPtrArray) paths = NULL;
  TRY(folder_list(self->root, &paths));
  self->divided = is_divided(letters, self->root, paths);
  for (guint i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i], *relative = path_below(self->root, path);
    if (self->divided && !lies_in(relative, division)) continue;
    const char *within = self->divided ? strchr(relative, '/') + 1 : relative;
    g_autofree char *item = path_has_extension(path, "png") ? first_folder(within) : NULL;
    add_picture(self, path, relative, item);
  }
  return PERCEPT_OK;
}

enum { ITEM, IMAGE, SPLIT, ROLE_COUNT };
static const Role ROLES[ROLE_COUNT] = {{"letters", "item | letter label", ROLE_LABEL, true},
                                       {"pictures", "image", ROLE_TEXT, true},
                                       {"divisions", "split", ROLE_TEXT}};

static Status list_row(PictureListing *self, const Table *table, int row, const char *division) {
  const char *item = table_unguarded(table, table_text(table, row, ITEM));
  const char *image = table_text(table, row, IMAGE), *split = table_text(table, row, SPLIT);
  REQUIRE(item[0], "the item is empty");
  REQUIRE(image[0], "the image is empty");
  REQUIRE(!self->divided || text_same_folded(split, "train") || text_same_folded(split, "test"),
          "split is '%s', and must be train or test", split);
  if (self->divided && !text_same_folded(split, division)) return PERCEPT_OK;
  g_autofree char *usual = folder_of_paths_in(table->path);
  g_autofree char *folder = folder_of_cell(table->path, usual, image);
  g_autofree char *path = path_from(folder, image);
  add_picture(self, path, image, item);
  return PERCEPT_OK;
}

static Status list_table(PictureListing *self, const char *label, Encoding encoding,
                         const char *division, Assets *assets) {
  REQUIRE(path_has_extension(self->root, "csv") || path_has_extension(self->root, "tsv"),
          "%s is a file; give a folder that has a folder of PNG images for each letter, or a .csv "
          "table with the columns item and image",
          self->root);
  g_autofree char *text = NULL;
  g_autoptr(Table) table = NULL;
  TRY(assets_read_encoded(assets, self->root, label, encoding, &text));
  TRY(table_load(self->root, text, HEADER_ALWAYS, ROLES, ROLE_COUNT, &table));
  self->divided = table_has(table, SPLIT);
  for (int row = 0; row < table->rows; row++)
    TRY_AT(list_row(self, table, row, division), "%s:%d: ", table->path, table_line(table, row));
  return PERCEPT_OK;
}

Status picture_listing_read(const Value *value, Encoding encoding, const char *const *letters,
                            const char *division, Assets *assets, PictureListing *self) {
  *self = (PictureListing){.root = value_path(value, value->text),
                           .pictures = g_array_new(FALSE, FALSE, sizeof(ListedPicture))};
  g_array_set_clear_func(self->pictures, listed_picture_clear);
  self->is_table = g_file_test(self->root, G_FILE_TEST_IS_REGULAR);
  return self->is_table ? list_table(self, value->text, encoding, division, assets)
                        : list_folder(self, letters, division);
}

char *alphabet_of_images(const Parameters *parameters) {
  const Value *images = parameter(parameters, "images");
  if (!value_is_file(images)) return NULL;
  g_autoptr(Assets) unused = assets_create();
  g_auto(PictureListing) listing = {0};
  if (picture_listing_read(images, parameter_encoding(parameters), (const char *[]){NULL}, "train",
                           unused, &listing) != PERCEPT_OK)
    return NULL; /* which drawing them will report */
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  for (guint i = 0; i < listing.pictures->len; i++) {
    char *item = listed_picture(&listing, i)->item;
    if (item && g_hash_table_add(seen, item)) g_ptr_array_add(items, item);
  }
  if (items->len < 2) return NULL;
  if (listing.is_table) g_ptr_array_sort(items, text_compare); /* as a folder is already */
  g_ptr_array_add(items, NULL);
  return g_strjoinv(" ", (char **)items->pdata);
}
