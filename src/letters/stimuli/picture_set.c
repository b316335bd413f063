#include "letters/stimuli/picture_set.h"

#include "letters/stimuli/picture_array.h"

static const double MOST_INK = 0.7;
/* Of the files that wait between the survey and their turn. Any more are decoded again. */
enum { MOST_SURVEYED_BYTES = 512 << 20 };

PictureRules test_picture_rules(const Parameters *parameters) {
  return (PictureRules){.grey = (GreyRule)parameter_choice(parameters, "test_grey"),
                        .ink = (InkRule)parameter_choice(parameters, "ink")};
}

typedef struct {
  PictureFile file;
  int lean; /* 0 unless the ink is INK_AUTO */
} Decoded;

static void decoded_destroy(Decoded *decoded) {
  picture_file_clear(&decoded->file);
  g_free(decoded);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoded, decoded_destroy)

static GHashTable *table_by_path(GDestroyNotify destroy) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy);
}

PictureSet picture_set_create(const Parameters *parameters, Assets *assets, PictureRules rules) {
  return (PictureSet){.assets = assets,
                      .rules = rules,
                      .side = parameter_int(parameters, "image_size"),
                      .surveyed = table_by_path((GDestroyNotify)decoded_destroy),
                      .arrays = table_by_path((GDestroyNotify)picture_array_destroy)};
}

void picture_set_clear(PictureSet *set) {
  g_hash_table_unref(set->surveyed);
  g_hash_table_unref(set->arrays);
  g_free(set->blank.first);
  g_free(set->filled.first);
  g_free(set->reversed.first);
  g_free(set->resized.first);
}

static Status decode_png(PictureSet *set, const char *path, const char *label, Decoded *decoded) {
  g_autoptr(GBytes) png = NULL;
  TRY(assets_read(set->assets, path, label, &png));
  TRY(picture_file_decode(path, png, &decoded->file));
  if (set->rules.ink == INK_AUTO) decoded->lean = picture_lean(&decoded->file);
  return PERCEPT_OK;
}

static Status open_array(PictureSet *set, const char *path, const char *picture_label) {
  g_autoptr(GBytes) contents = NULL;
  g_autoptr(PictureArray) array = NULL;
  g_autofree char *label = picture_array_name(picture_label, &(int){0});
  TRY(assets_read(set->assets, path, label, &contents));
  TRY(picture_array_open(path, contents, &array));
  g_hash_table_insert(set->arrays, g_strdup(path), g_steal_pointer(&array));
  return PERCEPT_OK;
}

static Status decode(PictureSet *set, const char *path, const char *label, Decoded *decoded) {
  int index = 0;
  g_autofree char *array_path = picture_array_name(path, &index);
  if (!array_path) return decode_png(set, path, label, decoded);
  if (!g_hash_table_contains(set->arrays, array_path)) TRY(open_array(set, array_path, label));
  const PictureArray *array = g_hash_table_lookup(set->arrays, array_path);
  set->of_arrays++;
  set->binary += picture_array_is_binary(array);
  return picture_array_get(array, index, &decoded->file);
}

/* A file that cannot be read has no say. It is refused when its turn comes. */
void picture_set_survey(PictureSet *set, const char *path, const char *label) {
  g_autofree char *array_path = picture_array_name(path, &(int){0});
  if (set->rules.ink != INK_AUTO || array_path) return;
  g_autoptr(Decoded) decoded = g_new0(Decoded, 1);
  if (decode_png(set, path, label, decoded) != PERCEPT_OK) return;
  set->lean += decoded->lean;
  set->surveyed_bytes += sizeof(FilePixel) * decoded->file.width * decoded->file.height;
  if (set->surveyed_bytes <= MOST_SURVEYED_BYTES)
    g_hash_table_insert(set->surveyed, g_strdup(path), g_steal_pointer(&decoded));
}

static InkRule settled_ink(const PictureSet *set) {
  if (set->rules.ink != INK_AUTO) return set->rules.ink;
  return set->lean >= 0 ? INK_DARK : INK_LIGHT;
}

static void suspect(Suspects *suspects, const char *path) {
  if (!suspects->count++) suspects->first = g_utf8_make_valid(path, -1);
}

static uint64_t shape_in_training(const PictureFile *file) {
  g_auto(Picture) picture = picture_create(file, TRAINING_RULES);
  return picture.shape;
}

Status picture_set_read(PictureSet *set, const char *path, const char *label, Picture *picture,
                        uint64_t *trained_shape) {
  g_autofree void *key = NULL;
  g_autoptr(Decoded) decoded = NULL;
  if (!g_hash_table_steal_extended(set->surveyed, path, &key, (void **)&decoded)) {
    decoded = g_new0(Decoded, 1);
    TRY(decode(set, path, label, decoded));
  }
  const PictureFile *file = &decoded->file;
  const InkRule ink = settled_ink(set);
  *picture = picture_create(file, (PictureRules){set->rules.grey, ink});
  if (trained_shape)
    *trained_shape =
        ink == TRAINING_RULES.ink || file->is_ink ? picture->shape : shape_in_training(file);
  set->count++;
  set->grey += picture->grey;
  if (decoded->lean == (ink == INK_DARK ? -1 : 1)) suspect(&set->reversed, path);
  if (file->is_ink && (file->width != set->side || file->height != set->side))
    suspect(&set->resized, path);
  return PERCEPT_OK;
}

void picture_set_review(PictureSet *set, const char *path, const uint8_t *pixels) {
  const int area = set->side * set->side;
  int ink = 0;
  for (int i = 0; i < area; i++) ink += pixels[i];
  if (ink < FULL_INK) suspect(&set->blank, path);
  if (ink > MOST_INK * FULL_INK * area) suspect(&set->filled, path);
}

static void warn_of(const PictureSet *set, Suspects suspects, const char *name, const char *fault) {
  if (suspects.count)
    assets_warn(set->assets, "%s: %d of %d pictures, first %s, %s.", name, suspects.count,
                set->count, suspects.first, fault);
}

void picture_set_report(const PictureSet *set, const char *name) {
  static const char *const greys[] = {[GREY_KEPT] = "sampled as chances of ink",
                                      [GREY_CUT] = "cut at half",
                                      [GREY_VALUE] = "passed on as they are"};
  Assets *assets = set->assets;
  const bool only_arrays = set->of_arrays == set->count;
  if (set->rules.ink == INK_AUTO && !only_arrays)
    assets_note(assets, "%s: the ink is taken to be %s than the ground.", name,
                settled_ink(set) == INK_DARK ? "darker" : "lighter");
  if (set->binary)
    assets_note(assets, "%s: in an array of whole numbers that stop at 1, that is full ink.", name);
  if (set->resized.count)
    assets_note(assets, "%s: %d of %d pictures, first %s, are scaled to fit the network's %d x %d.",
                name, set->resized.count, set->count, set->resized.first, set->side, set->side);
  if (set->grey)
    assets_note(assets, "%s: %d of %d pictures have greys, which are %s.", name, set->grey,
                set->count, greys[set->rules.grey]);
  warn_of(set, set->reversed, name, "seem to have the other polarity; state the key ink");
  warn_of(set, set->blank, name, "are blank as the network sees them");
  warn_of(set, set->filled, name,
          only_arrays ? "are nearly all ink; in an array the ground is 0, whatever the key ink says"
                      : "are nearly all ink");
}
