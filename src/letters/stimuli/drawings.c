#include "letters/stimuli/drawings.h"

#include "base/random.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/glyphs.h"
#include "letters/stimuli/picture_folder.h"
#include "letters/stimuli/picture_set.h"

enum { MOST_DRAWING_BYTES = 512 << 20 };

static void drawing_set_clear(DrawingSet *set) {
  g_strfreev(set->letters);
  g_array_unref(set->sources);
  g_array_unref(set->source_of);
  g_byte_array_unref(set->pixels);
  g_string_free(set->names, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DrawingSet, drawing_set_clear)

static DrawingSet drawing_set_create(const Parameters *parameters, Assets *assets, bool posed) {
  DrawingSet set = {.parameters = parameters,
                    .assets = assets,
                    .letters = alphabet_letters(parameters),
                    .side = parameter_int(parameters, "image_size"),
                    .letter_size = parameter_real(parameters, "letter_size"),
                    .sources = g_array_new(FALSE, FALSE, sizeof(Source)),
                    .source_of = g_array_new(FALSE, FALSE, sizeof(int)),
                    .names = g_string_new(NULL),
                    .pixels = g_byte_array_new()};
  const double variation = parameter_real(parameters, "size_variation");
  const double radians = parameter_real(parameters, "rotation") * G_PI / 180;
  const int sizes = posed && variation > 0, turns = posed && radians > 0 ? 2 : 0;
  for (int size = -sizes; size <= sizes; size++)
    for (int turn = -turns; turn <= turns; turn++)
      set.poses[set.pose_count++] = (Pose){1 + size * variation, turn * radians / 2};
  return set;
}

Status drawing_set_add(DrawingSet *set, int letter, uint64_t original, const char *name,
                       const uint8_t *pixels, int count) {
  const size_t area = (size_t)set->side * set->side;
  REQUIRE(set->pixels->len < MOST_DRAWING_BYTES,
          "the drawings exceed the limit of %d MB; use fewer or smaller images",
          MOST_DRAWING_BYTES >> 20);
  const uint8_t *upright = pixels + set->pose_count / 2 * area;
  /* With the letter in each hash, one shape under two letters is not taken for a copy. */
  const Source source = {.original = hash_pair(original, letter),
                         .drawn = hash_pair(ink_shape(upright, set->side, set->side), ~letter),
                         .letter = letter,
                         .first_drawing = (int)set->source_of->len,
                         .name = (int)set->names->len,
                         .group = (int)set->sources->len};
  const bool repeats = set->trained && (g_hash_table_contains(set->trained, &source.original) ||
                                        g_hash_table_contains(set->trained, &source.drawn));
  set->repeats += repeats;
  if (repeats && set->skips_repeats) return PERCEPT_OK;
  for (int d = 0; d < count; d++) {
    int ink = 0;
    for (size_t i = 0; i < area; i++) ink |= pixels[d * area + i];
    REQUIRE(ink, "'%s' leaves no ink in an image of size %d", set->letters[letter], set->side);
    g_array_append_val(set->source_of, source.group);
  }
  g_byte_array_append(set->pixels, pixels, count * area);
  g_array_append_val(set->sources, source);
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  g_string_append_c(g_string_append(set->names, valid), 0);
  return PERCEPT_OK;
}

void drawing_set_restart(DrawingSet *set) {
  g_array_set_size(set->sources, 0);
  g_array_set_size(set->source_of, 0);
  g_byte_array_set_size(set->pixels, 0);
  g_string_truncate(set->names, 0);
  set->repeats = 0;
}

static int group_of(const Source *sources, int source) {
  while (sources[source].group != source) source = sources[source].group;
  return source;
}

/* Joins sources that share a hash, also by way of others. */
static void group_copies(Source *sources, int count) {
  g_autoptr(GHashTable) owners = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (int s = 0; s < count; s++) {
    uint64_t *hashes[] = {&sources[s].original, &sources[s].drawn};
    for (size_t h = 0; h < G_N_ELEMENTS(hashes); h++) {
      const Source *owner = g_hash_table_lookup(owners, hashes[h]);
      if (!owner) {
        g_hash_table_insert(owners, hashes[h], &sources[s]);
        continue;
      }
      const int one = group_of(sources, s), other = group_of(sources, (int)(owner - sources));
      sources[MAX(one, other)].group = MIN(one, other);
    }
  }
  for (int s = 0; s < count; s++) sources[s].group = group_of(sources, s);
}

static void drawing_set_finish(DrawingSet *set, Bundle *product) {
  Drawings drawings = {.count = (int)set->source_of->len,
                       .source_count = (int)set->sources->len,
                       .letter_size = set->letter_size,
                       .pose_count = set->pose_count,
                       .of_fonts = set->of_fonts,
                       .divided = set->divided,
                       .sixteen_bit = set->sixteen_bit};
  memcpy(drawings.poses, set->poses, sizeof drawings.poses);
  size_t ink = 0;
  for (size_t i = 0; i < set->pixels->len; i++) ink += set->pixels->data[i];
  drawings.mean_ink = (double)ink / FULL_INK / drawings.count;
  group_copies((Source *)set->sources->data, drawings.source_count);
  bundle_add(product, "drawings", &drawings, sizeof drawings);
  bundle_add(product, "sources", set->sources->data, drawings.source_count * sizeof(Source));
  bundle_add(product, "source_of", set->source_of->data, drawings.count * sizeof(int));
  bundle_add(product, "names", set->names->str, set->names->len);
  bundle_add(product, "pixels", set->pixels->data, set->pixels->len);
}

static Drawings drawings_in(const Bundle *product) {
  Drawings drawings = *(const Drawings *)bundle_get(product, "drawings", NULL);
  drawings.pixels = bundle_get(product, "pixels", NULL);
  drawings.source_of = bundle_get(product, "source_of", NULL);
  drawings.sources = bundle_get(product, "sources", NULL);
  drawings.names = bundle_get(product, "names", NULL);
  return drawings;
}

static Status build_training(const Parameters *parameters, Assets *assets, Bundle *product) {
  TRY(value_blame(parameter(parameters, "alphabet"), alphabet_check(parameters)));
  g_auto(DrawingSet) set = drawing_set_create(parameters, assets, true);
  const Value *fonts = parameter(parameters, "fonts"), *images = parameter(parameters, "images");
  if (parameter_is(parameters, "images", "none"))
    TRY(value_blame(fonts, draw_from_fonts(&set, fonts)));
  else
    TRY(value_blame(images, draw_from_folder(&set, images, "train", TRAINING_RULES)));
  drawing_set_finish(&set, product);
  return PERCEPT_OK;
}

static const Recipe TRAINING = {"drawings", TRAINING_DRAWING_KEYS, build_training};

Status training_drawings_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &TRAINING, parameters);
}

Drawings training_drawings(const Parameters *parameters, const Assets *assets) {
  return drawings_in(assets_get(assets, &TRAINING, parameters));
}

TestOrigin test_origin(const Parameters *parameters, const Assets *assets) {
  if (!parameter_is(parameters, "test_folder", "none")) return TEST_FOLDER;
  if (!parameter_is(parameters, "test_fonts", "none")) return TEST_FONTS;
  return training_drawings(parameters, assets).divided ? TEST_DIVISION : TEST_HELD_OUT;
}

static GHashTable *source_hashes(const Drawings *drawings) {
  GHashTable *hashes = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (int s = 0; s < drawings->source_count; s++) {
    g_hash_table_add(hashes, (void *)&drawings->sources[s].original);
    g_hash_table_add(hashes, (void *)&drawings->sources[s].drawn);
  }
  return hashes;
}

static Status build_test(const Parameters *parameters, Assets *assets, Bundle *product) {
  const TestOrigin origin = test_origin(parameters, assets);
  const char *key = origin == TEST_FONTS ? "test_fonts" : "test_folder";
  const Value *value = parameter(parameters, origin == TEST_DIVISION ? "images" : key);
  const Drawings training = training_drawings(parameters, assets);
  g_autoptr(GHashTable) trained = source_hashes(&training);
  g_auto(DrawingSet) set = drawing_set_create(parameters, assets, origin == TEST_FONTS);
  set.letter_size = training.letter_size;
  set.trained = trained;
  set.skips_repeats = origin == TEST_DIVISION;
  const PictureRules rules =
      origin == TEST_DIVISION ? TRAINING_RULES : test_picture_rules(parameters);
  TRY(value_blame(value, origin == TEST_FONTS ? draw_from_fonts(&set, value)
                                              : draw_from_folder(&set, value, "test", rules)));
  drawing_set_finish(&set, product);

  const Drawings test = drawings_in(product);
  g_autofree bool *drawn = g_new0(bool, g_strv_length(set.letters));
  for (int s = 0; s < test.source_count; s++) drawn[test.sources[s].letter] = true;
  for (int letter = 0; set.letters[letter]; letter++)
    if (!drawn[letter])
      return value_blame(value, BAD_INPUT("every test file of '%s' is a copy of a training file",
                                          set.letters[letter]));
  const char *what = origin == TEST_FONTS ? "glyphs" : "files";
  if (set.skips_repeats)
    assets_note(assets,
                "Unseen at test: the %d files of %s/test, without %d that copy training files.",
                test.source_count, value->text, set.repeats);
  else if (set.repeats)
    assets_warn(assets, "%d of the %d %s of %s: %s are not unseen: they are among the training %s.",
                set.repeats, test.source_count, what, key, value->text,
                parameter_is(parameters, "images", "none") ? "fonts" : "images");
  else
    assets_note(assets, "Unseen at test: all %d %s of %s.", test.source_count, what, value->text);
  return PERCEPT_OK;
}

static const Recipe TEST = {
    "test drawings", TRAINING_DRAWING_KEYS " test_fonts test_folder test_grey ink", build_test};

Status test_drawings_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &TEST, parameters);
}

Drawings test_drawings(const Parameters *parameters, const Assets *assets) {
  return drawings_in(assets_get(assets, &TEST, parameters));
}
