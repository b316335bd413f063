#include "letters/stimuli/drawings.h"

#include "base/random.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/glyphs.h"
#include "letters/stimuli/picture_folder.h"

enum { MOST_DRAWING_BYTES = 512 << 20 };

static void drawer_clear(Drawer *drawer) {
  g_strfreev(drawer->letters);
  g_array_unref(drawer->sources);
  g_array_unref(drawer->source_of);
  g_byte_array_unref(drawer->pixels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawer, drawer_clear)

static Drawer drawer_create(const Parameters *parameters, Assets *assets, bool posed,
                            Bundle *product) {
  Drawer drawer = {.parameters = parameters,
                   .assets = assets,
                   .product = product,
                   .letters = alphabet_letters(parameters),
                   .side = parameter_int(parameters, "image_size"),
                   .letter_size = parameter_real(parameters, "letter_size"),
                   .sources = g_array_new(FALSE, FALSE, sizeof(Source)),
                   .source_of = g_array_new(FALSE, FALSE, sizeof(int)),
                   .pixels = g_byte_array_new()};
  const double variation = parameter_real(parameters, "size_variation");
  const double radians = parameter_real(parameters, "rotation") * G_PI / 180;
  const int sizes = posed && variation > 0, turns = posed && radians > 0 ? 2 : 0;
  for (int size = -sizes; size <= sizes; size++)
    for (int turn = -turns; turn <= turns; turn++)
      drawer.poses[drawer.pose_count++] = (Pose){1 + size * variation, turn * radians / 2};
  return drawer;
}

/* Copies of a shape under different letters are not taken for one source. */
static uint64_t hash_for_letter(uint64_t hash, int letter) {
  const uint64_t words[] = {hash, letter};
  return hash_bytes(words, sizeof words);
}

Status drawer_add(Drawer *drawer, int letter, uint64_t original, const uint8_t *pixels, int count) {
  const size_t area = (size_t)drawer->side * drawer->side;
  REQUIRE(drawer->pixels->len < MOST_DRAWING_BYTES,
          "the drawings exceed the limit of %d MB; use fewer or smaller images",
          MOST_DRAWING_BYTES >> 20);
  const uint8_t *upright = pixels + drawer->pose_count / 2 * area;
  const Source source = {
      .original = hash_for_letter(original, letter),
      .drawn = hash_for_letter(ink_shape(upright, drawer->side, drawer->side), ~letter),
      .letter = letter,
      .group = (int)drawer->sources->len};
  const bool repeats =
      drawer->trained && (g_hash_table_contains(drawer->trained, &source.original) ||
                          g_hash_table_contains(drawer->trained, &source.drawn));
  drawer->repeats += repeats;
  if (repeats && drawer->skips_repeats) return PERCEPT_OK;
  for (int d = 0; d < count; d++) {
    int ink = 0;
    for (size_t i = 0; i < area; i++) ink |= pixels[d * area + i];
    REQUIRE(ink, "'%s' leaves no ink in an image of size %d", drawer->letters[letter],
            drawer->side);
    g_array_append_val(drawer->source_of, source.group);
  }
  g_byte_array_append(drawer->pixels, pixels, count * area);
  g_array_append_val(drawer->sources, source);
  return PERCEPT_OK;
}

void drawer_restart(Drawer *drawer) {
  g_array_set_size(drawer->sources, 0);
  g_array_set_size(drawer->source_of, 0);
  g_byte_array_set_size(drawer->pixels, 0);
  drawer->repeats = 0;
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

static void drawer_finish(Drawer *drawer) {
  Source *sources = (Source *)drawer->sources->data;
  group_copies(sources, (int)drawer->sources->len);
  bundle_add(drawer->product, "sources", sources, drawer->sources->len * sizeof(Source));
  bundle_add(drawer->product, "source_of", drawer->source_of->data,
             drawer->source_of->len * sizeof(int));
  bundle_add(drawer->product, "pixels", drawer->pixels->data, drawer->pixels->len);
  bundle_add_double(drawer->product, "letter_size", drawer->letter_size);
  size_t ink = 0;
  for (size_t i = 0; i < drawer->pixels->len; i++) ink += drawer->pixels->data[i];
  bundle_add_double(drawer->product, "ink", (double)ink / FULL_INK);
}

static Drawings drawings_in(const Bundle *product) {
  const int count = (int)bundle_count(product, "source_of", sizeof(int));
  return (Drawings){.count = count,
                    .source_count = (int)bundle_count(product, "sources", sizeof(Source)),
                    .pixels = bundle_get(product, "pixels", NULL),
                    .source_of = bundle_get(product, "source_of", NULL),
                    .sources = bundle_get(product, "sources", NULL),
                    .letter_size = *(const double *)bundle_get(product, "letter_size", NULL),
                    .mean_ink = *(const double *)bundle_get(product, "ink", NULL) / count,
                    .divided = bundle_int(product, "divided"),
                    .sixteen_bit = bundle_int(product, "sixteen_bit")};
}

static Status build_training(const Parameters *parameters, Assets *assets, Bundle *product) {
  TRY(value_blame(parameter(parameters, "alphabet"), alphabet_check(parameters)));
  g_auto(Drawer) drawer = drawer_create(parameters, assets, true, product);
  const Value *fonts = parameter(parameters, "fonts"), *images = parameter(parameters, "images");
  if (parameter_is(parameters, "images", "none")) {
    TRY(value_blame(fonts, draw_from_fonts(&drawer, fonts)));
  } else {
    const PictureFolder folder = {.value = images, .division = "train", .rule = GREY_CUT};
    TRY(value_blame(images, draw_from_folder(&drawer, &folder)));
  }
  drawer_finish(&drawer);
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

GreyRule test_grey_rule(const Parameters *parameters) {
  return parameter_is(parameters, "test_grey", "cut") ? GREY_CUT : GREY_KEPT;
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
  g_auto(Drawer) drawer = drawer_create(parameters, assets, origin == TEST_FONTS, product);
  drawer.letter_size = training.letter_size;
  drawer.trained = trained;
  drawer.skips_repeats = origin == TEST_DIVISION;
  const PictureFolder folder = {.value = value,
                                .division = "test",
                                .rule = origin == TEST_DIVISION ? GREY_CUT
                                                                : test_grey_rule(parameters)};
  TRY(value_blame(value, origin == TEST_FONTS ? draw_from_fonts(&drawer, value)
                                              : draw_from_folder(&drawer, &folder)));
  drawer_finish(&drawer);

  const Drawings test = drawings_in(product);
  g_autofree bool *drawn = g_new0(bool, g_strv_length(drawer.letters));
  for (int s = 0; s < test.source_count; s++) drawn[test.sources[s].letter] = true;
  for (int letter = 0; drawer.letters[letter]; letter++)
    if (!drawn[letter])
      return value_blame(value, BAD_INPUT("every test file of '%s' is a copy of a training file",
                                          drawer.letters[letter]));
  const char *what = origin == TEST_FONTS ? "glyphs" : "files";
  if (drawer.skips_repeats)
    assets_note(assets,
                "Unseen at test: the %d files of %s/test, without %d that copy training files.",
                test.source_count, value->text, drawer.repeats);
  else if (drawer.repeats)
    assets_warn(assets, "%d of the %d %s of %s: %s are not unseen: they are among the training %s.",
                drawer.repeats, test.source_count, what, key, value->text,
                parameter_is(parameters, "images", "none") ? "fonts" : "images");
  else
    assets_note(assets, "Unseen at test: all %d %s of %s.", test.source_count, what, value->text);
  return PERCEPT_OK;
}

static const Recipe TEST = {"test drawings",
                            TRAINING_DRAWING_KEYS " test_fonts test_folder test_grey", build_test};

Status test_drawings_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &TEST, parameters);
}

Drawings test_drawings(const Parameters *parameters, const Assets *assets) {
  return drawings_in(assets_get(assets, &TEST, parameters));
}
