#include "letters/stimuli/pool.h"

#include "base/memory.h"
#include "letters/stimuli/alphabet.h"
#include "letters/vector/sparse.h"

static const double MOST_PIXELS = 1e10;

static void pool_destroy(void *data) {
  Pool *pool = data;
  g_free(pool->first);
  g_free(pool->images.bits);
  g_free(pool->ink_sums);
  g_free(pool->file_counts);
  g_free(pool->file_of);
  g_free(pool->origins);
  g_free(pool);
}

typedef struct {
  uint8_t x, y;
} Point;

/* `points` needs room for one more than there are pixels. */
static int list_ink(const uint8_t *pixels, int side, Point *points) {
  int count = 0;
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) {
      points[count] = (Point){x, y};
      count += pixels[y * side + x] != 0;
    }
  return count;
}

/* Returns whether any ink is left within the image. */
static bool draw_shifted(const Point *points, int count, int side, int dx, int dy, uint32_t *bits) {
  bool inked = false;
  for (int i = 0; i < count; i++) {
    const int x = points[i].x + dx, y = points[i].y + dy;
    if (x < 0 || x >= side || y < 0 || y >= side) continue;
    bit_flip(bits, x * side + y);
    inked = true;
  }
  return inked;
}

int shift_positions(const Parameters *parameters) {
  const int across = 2 * parameter_int(parameters, "shift") + 1;
  return across * across;
}

static void add_letter(Pool *pool, const Drawings *drawings, int letter, int side, int shift) {
  const size_t bytes = pool->images.words * sizeof(uint32_t);
  g_autofree Point *points = g_new0(Point, pool->pixels + 1);
  g_autofree int *file_numbers = g_new0(int, drawings->source_count); /* by group, from 1 */
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  float *ink_sums = pool->ink_sums + (size_t)letter * pool->images.words * SEGMENT;
  int next = pool->first[letter];
  for (int d = 0; d < drawings->count; d++) {
    const Source *source = drawing_source(drawings, d);
    if (source->letter != letter) continue;
    const int inked = list_ink(drawings->pixels + (size_t)d * pool->pixels, side, points);
    for (int dy = -shift; dy <= shift; dy++)
      for (int dx = -shift; dx <= shift; dx++) {
        uint32_t *bits = memset(bit_rows_from(pool->images, next).bits, 0, bytes);
        if (!draw_shifted(points, inked, side, dx, dy, bits)) continue;
        if (!g_hash_table_add(seen, GSIZE_TO_POINTER(hash_bytes(bits, bytes)))) continue;
        row_kernels()->add_where_on(ink_sums, 1, bits, pool->images.words);
        if (!file_numbers[source->group]) file_numbers[source->group] = ++pool->file_counts[letter];
        const int across = 2 * shift + 1;
        pool->origins[next] = (d * across + dy + shift) * across + dx + shift;
        pool->file_of[next++] = file_numbers[source->group] - 1;
      }
  }
  pool->first[letter + 1] = next;
}

static Pool *pool_create(const Parameters *parameters, const Drawings *drawings) {
  const int side = parameter_int(parameters, "image_size");
  const int letters = alphabet_size(parameters),
            most = drawings->count * shift_positions(parameters);
  Pool *pool = g_new(Pool, 1);
  *pool = (Pool){.letters = letters,
                 .pixels = side * side,
                 .first = g_new0(int, letters + 1),
                 .images = bit_rows_create(most, side * side),
                 .ink_sums = aligned_new(float, letters *round_up(side * side, SEGMENT)),
                 .file_counts = g_new0(int, letters),
                 .origins = g_new0(int, most),
                 .file_of = g_new0(int, most)};
  for (int letter = 0; letter < letters; letter++)
    add_letter(pool, drawings, letter, side, parameter_int(parameters, "shift"));
  return pool;
}

const Pool *pool_get(const Parameters *parameters, Assets *assets) {
  const Drawings drawings = training_drawings(parameters, assets);
  g_autofree char *name = g_strdup_printf("pool %p %s", (const void *)drawings.pixels,
                                          parameter_text(parameters, "shift"));
  if (!assets_cached(assets, name))
    assets_cache(assets, name, pool_create(parameters, &drawings), pool_destroy);
  return assets_cached(assets, name);
}

HoldOut pool_hold_out(const Parameters *parameters, const Assets *assets) {
  if (training_drawings(parameters, assets).divided) return HOLD_NOTHING;
  const HoldOut chosen = (HoldOut)parameter_choice(parameters, "held_out");
  if (chosen != HOLD_AUTO) return chosen;
  return parameter_is(parameters, "images", "none") ? HOLD_VARIANTS : HOLD_FILES;
}

/* A recipe without a product, so that cells with the same pool are checked once. */
static Status check_hold_out(const Parameters *parameters, Assets *assets,
                             Bundle *product G_GNUC_UNUSED) {
  const HoldOut hold = pool_hold_out(parameters, assets);
  if (hold == HOLD_NOTHING) return PERCEPT_OK;
  if (hold == HOLD_VARIANTS && parameter_int(parameters, "shift") > 0) return PERCEPT_OK;
  const Pool *pool = pool_get(parameters, assets);
  g_auto(GStrv) letters = alphabet_letters(parameters);
  for (int letter = 0; letter < pool->letters; letter++) {
    REQUIRE(
        hold != HOLD_FILES || pool->file_counts[letter] > 1,
        "'%s' has only one image file or face, apart from copies and shifted copies, so none can "
        "be held out to test; add another, or set held_out: variants to test on its own positions "
        "and sizes, or held_out: none with test_folder or test_fonts",
        letters[letter]);
    REQUIRE(
        pool_image_count(pool, letter) > 1,
        "'%s' has only one image, so none can be held out to test; raise shift or size_variation",
        letters[letter]);
  }
  return PERCEPT_OK;
}

static const Recipe HOLD_OUT = {"hold-out", TRAINING_DRAWING_KEYS " shift held_out",
                                check_hold_out};

Status pool_prepare(const Parameters *parameters, Assets *assets) {
  TRY(training_drawings_prepare(parameters, assets));
  const double images =
      (double)training_drawings(parameters, assets).count * shift_positions(parameters);
  const double side = parameter_real(parameters, "image_size");
  REQUIRE(images * side * side <= MOST_PIXELS,
          "%.0f images exceed the limit of %.0g pixels; lower shift", images, MOST_PIXELS);
  return assets_prepare(assets, &HOLD_OUT, parameters);
}
