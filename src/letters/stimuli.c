#include "letters/stimuli.h"

#include "letters/alphabet.h"
#include "letters/drawings.h"
#include "letters/draws.h"

enum { HELD_OUT_ONE_IN = 5 };
static const double MOST_PIXELS = 1e10;

static void pool_destroy(void *data) {
  Pool *pool = data;
  g_free(pool->first);
  g_free(pool->images.bits);
  g_free(pool);
}

typedef struct {
  uint8_t x, y;
} Point;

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

static int positions(const Parameters *parameters) {
  const int across = 2 * parameter_int(parameters, "shift") + 1;
  return across * across;
}

static Pool *pool_create(const Parameters *parameters, const Bundle *drawings) {
  const int side = parameter_int(parameters, "image_size"),
            shift = parameter_int(parameters, "shift");
  const int *letter_of = bundle_get(drawings, "letters", NULL);
  const size_t count = bundle_count(drawings, "letters", sizeof(int));
  const uint8_t *pixels = bundle_get(drawings, "pixels", NULL);
  g_auto(GStrv) letters = alphabet_letters(parameters);
  Pool *pool = g_new0(Pool, 1);
  pool->letters = (int)g_strv_length(letters), pool->pixels = side * side;
  pool->first = g_new0(int, pool->letters + 1);
  pool->images = bit_rows_create((int)count * positions(parameters), pool->pixels);
  const size_t bytes = pool->images.words * sizeof(uint32_t);
  g_autofree Point *points = g_new0(Point, pool->pixels + 1);
  for (int letter = 0, images = 0; letter < pool->letters; pool->first[++letter] = images) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t d = 0; d < count; d++) {
      if (letter_of[d] != letter) continue;
      const uint8_t *pixel = pixels + d * pool->pixels;
      int inked = 0;
      for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) points[inked] = (Point){x, y}, inked += *pixel++;
      for (int dy = -shift; dy <= shift; dy++)
        for (int dx = -shift; dx <= shift; dx++) {
          uint32_t *bits =
              memset(pool->images.bits + (size_t)images * pool->images.words, 0, bytes);
          images += draw_shifted(points, inked, side, dx, dy, bits) &&
                    g_hash_table_add(seen, GSIZE_TO_POINTER(hash_bytes(bits, bytes)));
        }
    }
  }
  return pool;
}

const Pool *pool_get(const Parameters *parameters, Assets *assets) {
  const Bundle *drawings = assets_get(assets, &DRAWINGS, parameters);
  g_autofree char *name =
      g_strdup_printf("pool %p %s", (void *)drawings, parameter_text(parameters, "shift"));
  if (!assets_cached(assets, name))
    assets_cache(assets, name, pool_create(parameters, drawings), pool_destroy);
  return assets_cached(assets, name);
}

void pool_estimate(const Parameters *parameters, const Assets *assets, double *ink,
                   double *images) {
  const Bundle *drawings = assets_get(assets, &DRAWINGS, parameters);
  const double count = (double)bundle_count(drawings, "letters", sizeof(int));
  *ink = bundle_int(drawings, "ink") / count;
  *images = count * positions(parameters);
}

static int image_count(const Pool *pool, int letter) {
  return pool->first[letter + 1] - pool->first[letter];
}

Status pool_prepare(const Parameters *parameters, Assets *assets) {
  TRY(assets_prepare(assets, &DRAWINGS, parameters));
  double ink = 0, images = 0;
  pool_estimate(parameters, assets, &ink, &images);
  const double side = parameter_real(parameters, "image_size");
  REQUIRE(images * side * side <= MOST_PIXELS,
          "%.0f images exceed the limit of %.0g pixels; lower shift", images, MOST_PIXELS);
  if (parameter_int(parameters, "shift") > 0) return PERCEPT_OK;
  const Pool *pool = pool_get(parameters, assets);
  g_auto(GStrv) letters = alphabet_letters(parameters);
  for (int letter = 0; letter < pool->letters; letter++)
    REQUIRE(
        image_count(pool, letter) > 1,
        "'%s' has only one image, so none can be held out to test; raise shift or size_variation",
        letters[letter]);
  return PERCEPT_OK;
}

int stimuli_held_out(const Stimuli *stimuli, int letter) {
  return MAX(1, image_count(stimuli->pool, letter) / HELD_OUT_ONE_IN);
}

Stimuli *stimuli_create(const Pool *pool, RunKey key, const double *shares, double pixel_noise) {
  Stimuli *stimuli = g_new(Stimuli, 1);
  *stimuli = (Stimuli){pool,
                       g_new0(int, pool->first[pool->letters]),
                       g_new(double, pool->letters),
                       pixel_noise,
                       random_stream(key, DRAW_PRESENTATIONS, 0),
                       random_stream(key, DRAW_PRESENTATIONS, 1),
                       random_stream(key, DRAW_TEST_IMAGES, 0)};
  Random random = random_stream(key, DRAW_HELD_OUT, 0);
  double total = 0;
  for (int letter = 0; letter < pool->letters; letter++) {
    const int first = pool->first[letter], count = image_count(pool, letter);
    g_autofree int *order = random_permutation(&random, count);
    for (int i = 0; i < count; i++) stimuli->order[first + i] = first + order[i];
    stimuli->cumulative_shares[letter] = total += shares[letter];
  }
  return stimuli;
}

void stimuli_destroy(Stimuli *stimuli) {
  if (!stimuli) return;
  g_free(stimuli->order);
  g_free(stimuli->cumulative_shares);
  g_free(stimuli);
}

/* Flips each pixel with the noise's probability, to within 2^-20. Each random word is merged in by
   AND or OR, as the next binary digit of the probability is 0 or 1. */
static void copy_with_noise(const Stimuli *stimuli, int image, Random *random, BitRows out) {
  enum { DIGITS = 20 };
  const Pool *pool = stimuli->pool;
  memcpy(out.bits, bit_rows_from(pool->images, image).bits, out.words * sizeof(uint32_t));
  const unsigned chance = (unsigned)(stimuli->pixel_noise * (1 << DIGITS));
  for (int first = 0; chance && first < pool->pixels; first += 2 * SEGMENT) {
    uint64_t flips = 0;
    for (int digit = __builtin_ctz(chance); digit < DIGITS; digit++)
      flips = chance >> digit & 1 ? flips | random_bits(random) : flips & random_bits(random);
    if (pool->pixels - first < 2 * SEGMENT) flips &= (1ULL << (pool->pixels - first)) - 1;
    for (int word = first / SEGMENT; flips; flips >>= SEGMENT) out.bits[word++] ^= (uint32_t)flips;
  }
}

/* In two passes, so that the pool's images are on their way to the cache before they are needed. */
void stimuli_draw(Stimuli *stimuli, int count, int *letters, BitRows images) {
  const Pool *pool = stimuli->pool;
  for (int b = 0; b < count; b++) {
    const int letter = letters[b] =
        random_choice(&stimuli->training, stimuli->cumulative_shares, pool->letters);
    const int held_out = stimuli_held_out(stimuli, letter);
    const int index =
        held_out + random_below(&stimuli->training, image_count(pool, letter) - held_out);
    const int image = stimuli->order[pool->first[letter] + index];
    bit_rows_from(images, b).bits[0] = image;
    for (int word = 0; word < images.words; word += 16)
      __builtin_prefetch(bit_rows_from(pool->images, image).bits + word);
  }
  for (int b = 0; b < count; b++)
    copy_with_noise(stimuli, (int)bit_rows_from(images, b).bits[0], &stimuli->flipping,
                    bit_rows_from(images, b));
}

void stimuli_test_image(const Stimuli *stimuli, int letter, int index, BitRows image) {
  const int number = stimuli->order[stimuli->pool->first[letter] + index];
  Random random = {hash_bytes((uint64_t[]){stimuli->testing.state, number}, 2 * sizeof(uint64_t))};
  copy_with_noise(stimuli, number, &random, image);
}
