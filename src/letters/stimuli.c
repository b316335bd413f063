#include "letters/stimuli.h"

#include "letters/alphabet.h"
#include "letters/drawings.h"

enum { HELD_OUT_ONE_IN = 5 };
static const double MOST_INK = 1e9;

static void pool_destroy(void *data) {
  Pool *pool = data;
  g_free(pool->first);
  g_free(pool->images);
  g_free(pool->ink);
  g_free(pool);
}

typedef struct {
  uint8_t x, y;
} Point;

static Active shifted(const Point *points, int count, int side, int dx, int dy, uint16_t *room) {
  Active image = {room, 0};
  for (int i = 0; i < count; i++) {
    const unsigned x = points[i].x + dx, y = points[i].y + dy;
    room[image.count] = (uint16_t)(y * side + x);
    image.count += x < (unsigned)side && y < (unsigned)side;
  }
  return image;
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
  Pool *pool = g_new(Pool, 1);
  *pool = (Pool){.letters = (int)g_strv_length(letters), .pixels = side * side};
  pool->first = g_new0(int, pool->letters + 1);
  pool->images = g_new0(Active, count * positions(parameters));
  pool->ink = g_new(uint16_t, (size_t)bundle_int(drawings, "ink") * positions(parameters) + 1);
  g_autofree Point *points = g_new0(Point, pool->pixels + 1);
  uint16_t *room = pool->ink;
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
          const Active image = shifted(points, inked, side, dx, dy, room);
          const uint64_t hash = hash_bytes(room, image.count * sizeof *room);
          if (!image.count || !g_hash_table_add(seen, GSIZE_TO_POINTER(hash))) continue;
          pool->images[images++] = image;
          room += image.count;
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

Status pool_prepare(const Parameters *parameters, Assets *assets) {
  TRY(assets_prepare(assets, &DRAWINGS, parameters));
  double ink = 0, images = 0;
  pool_estimate(parameters, assets, &ink, &images);
  REQUIRE(ink * images <= MOST_INK,
          "%.0f images exceed the limit of %.0g inked pixels; lower shift", images, MOST_INK);
  if (parameter_int(parameters, "shift") > 0) return PERCEPT_OK;
  const Pool *pool = pool_get(parameters, assets);
  g_auto(GStrv) letters = alphabet_letters(parameters);
  for (int letter = 0; letter < pool->letters; letter++)
    REQUIRE(
        pool->first[letter + 1] - pool->first[letter] > 1,
        "'%s' has only one image, so none can be held out to test; raise shift or size_variation",
        letters[letter]);
  return PERCEPT_OK;
}

static int image_count(const Pool *pool, int letter) {
  return pool->first[letter + 1] - pool->first[letter];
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
                       random_stream(key, DRAW_TEST_IMAGES, 0),
                       g_malloc0(pool->pixels)};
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
  g_free(stimuli->flipped);
  g_free(stimuli);
}

/* Flips each pixel with the noise's probability; one random word serves three pixels. */
static Active with_noise(const Stimuli *stimuli, Active image, Random *random, uint16_t *room) {
  if (stimuli->pixel_noise == 0) return image;
  const int pixels = stimuli->pool->pixels;
  const uint64_t chance = (uint64_t)(stimuli->pixel_noise * 0x1p21);
  memset(stimuli->flipped, 0, pixels);
  for (int i = 0; i < image.count; i++) stimuli->flipped[image.units[i]] = 1;
  Active noisy = {room, 0};
  uint64_t bits = 0;
  for (int pixel = 0; pixel < pixels; pixel++) {
    bits = pixel % 3 ? bits >> 21 : random_bits(random);
    room[noisy.count] = (uint16_t)pixel;
    noisy.count += stimuli->flipped[pixel] ^ ((bits & 0x1fffff) < chance);
  }
  return noisy;
}

Active stimuli_draw(Stimuli *stimuli, int *letter, uint16_t *room) {
  const Pool *pool = stimuli->pool;
  *letter = random_choice(&stimuli->training, stimuli->cumulative_shares, pool->letters);
  const int held_out = stimuli_held_out(stimuli, *letter);
  const int index =
      held_out + random_below(&stimuli->training, image_count(pool, *letter) - held_out);
  const Active image = pool->images[stimuli->order[pool->first[*letter] + index]];
  for (int i = 0; i < image.count; i += 32) __builtin_prefetch(image.units + i);
  return with_noise(stimuli, image, &stimuli->training, room);
}

Active stimuli_test_image(const Stimuli *stimuli, int letter, int index, uint16_t *room) {
  const int image = stimuli->order[stimuli->pool->first[letter] + index];
  Random random = {hash_bytes((uint64_t[]){stimuli->testing.state, image}, 2 * sizeof(uint64_t))};
  return with_noise(stimuli, stimuli->pool->images[image], &random, room);
}
