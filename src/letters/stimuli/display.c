#include "letters/stimuli/display.h"

#include <math.h>

#include "base/memory.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/draws.h"
#include "letters/stimuli/training_images.h"
#include "letters/vector/sparse.h"

enum { MOST_TRIALS = 100000000 };

static Status prepare_images(const Parameters *parameters, Assets *assets) {
  if (!parameter_is(parameters, "test_fonts", "none") &&
      !parameter_is(parameters, "test_folder", "none"))
    return value_blame(parameter(parameters, "test_folder"),
                       BAD_INPUT("test_fonts is also given; a cell can test only one of them"));
  if (!parameter_is(parameters, "test_folder", "none") &&
      parameter_is(parameters, "test_grey", "value"))
    return value_blame(
        parameter(parameters, "test_grey"),
        BAD_INPUT("value is for trials; give the folder as trials, not test_folder"));
  if (test_origin(parameters, assets) != TEST_HELD_OUT)
    return test_drawings_prepare(parameters, assets);
  const HoldOut hold = pool_hold_out(parameters, assets);
  if (hold == HOLD_NOTHING)
    return value_blame(parameter(parameters, "held_out"),
                       BAD_INPUT("nothing is left to test; give test_fonts or test_folder"));
  const char *sources = parameter_is(parameters, "images", "none") ? "faces" : "files";
  if (hold == HOLD_FILES)
    assets_note(assets,
                "Unseen at test: a fifth of each letter's %s, held out whole with any copies.",
                sources);
  else
    assets_note(assets,
                "Unseen at test: a fifth of the combinations of position, size and angle. The %s "
                "themselves are all trained on.",
                sources);
  return PERCEPT_OK;
}

/* The places at which a drawing of the test fonts or folder is shown. */
static int test_positions(const Parameters *parameters, const Assets *assets) {
  return test_origin(parameters, assets) == TEST_FONTS ? shift_positions(parameters) : 1;
}

Status display_prepare(const Parameters *parameters, Assets *assets) {
  TRY(prepare_images(parameters, assets));
  const double each = display_most_images(parameters, assets) / alphabet_size(parameters);
  REQUIRE(each * alphabet_size(parameters) <= MOST_TRIALS,
          "the test has more than the limit of %d trials; lower test_images", MOST_TRIALS);
  if (parameter_is_stated(parameters, "test_images") &&
      each < parameter_real(parameters, "test_images"))
    assets_note(assets,
                "There are fewer images of a letter than the %s of test_images, and each is shown "
                "once; test_repeats: yes shows them again with new draws.",
                parameter_text(parameters, "test_images"));
  return PERCEPT_OK;
}

/* The trials of a letter that has so many images. */
static int trials_for(const Parameters *parameters, int available) {
  const int asked = parameter_int(parameters, "test_images");
  return parameter_is(parameters, "test_repeats", "yes") ? asked : MIN(asked, available);
}

/* What decides the draws of an image when it has been shown so often before. */
static uint64_t showing(uint64_t number, int before) { return number | (uint64_t)before << 32; }

double display_most_images(const Parameters *parameters, const Assets *assets) {
  const double letters = alphabet_size(parameters);
  if (parameter_is(parameters, "test_repeats", "yes"))
    return letters * parameter_real(parameters, "test_images");
  double available = 0;
  if (test_origin(parameters, assets) == TEST_HELD_OUT) {
    /* Of two files, one is held out. */
    const double one_in = pool_hold_out(parameters, assets) == HOLD_FILES ? 2 : HELD_OUT_ONE_IN;
    available = MAX(letters, training_drawings(parameters, assets).count / one_in *
                                 shift_positions(parameters));
  } else {
    available =
        (double)test_drawings(parameters, assets).count * test_positions(parameters, assets);
  }
  return MIN(available, letters * parameter_real(parameters, "test_images"));
}

static Display *display_create(const Run *run, DegradationOptions degradation, int most,
                               bool with_ink_sums) {
  const int letters = alphabet_size(run->parameters);
  const int side = parameter_int(run->parameters, "image_size");
  const int padded = round_up(side * side, SEGMENT);
  Display *display = g_new(Display, 1);
  *display = (Display){.letters = letters,
                       .side = side,
                       .padded_pixels = padded,
                       .items = g_new0(int, most),
                       .origins = g_new0(int, most),
                       .shown = g_new0(int, letters),
                       .images = bit_rows_create(most, side * side),
                       .ink_sums = with_ink_sums ? aligned_new(float, letters *padded) : NULL,
                       .flip_chance = degradation.flip_chance,
                       .degradation = degradation_create(degradation, side)};
  return display;
}

void display_destroy(Display *display) {
  if (!display) return;
  g_free(display->items);
  g_free(display->shown);
  g_free(display->origins);
  g_free(display->greys);
  g_free(display->images.bits);
  g_free(display->ink_sums);
  degradation_clear(&display->degradation);
  g_free(display);
}

/* An image's draws depend on its number alone, so that every condition degrades it alike. */
static Random image_stream(const Display *display, uint64_t number, bool for_flips) {
  return (Random){hash_pair(for_flips ? display->draws.state : ~display->draws.state, number)};
}

static uint32_t *next_row(const Display *display) {
  return bit_rows_from(display->images, display->count).bits;
}

static float *ink_sums_of(const Display *display, int letter) {
  return display->ink_sums + (size_t)letter * display->padded_pixels;
}

static void flip_and_keep(Display *display, int item, uint64_t number) {
  Random flips = image_stream(display, number, true);
  bits_flip_at_random(next_row(display), display->side * display->side, display->flip_chance,
                      &flips);
  display->items[display->count++] = item;
  if (item >= 0) display->shown[item]++;
}

/* Adds the image in the degradation's `ink`. */
static void add_ink(Display *display, int item, uint64_t number) {
  degradation_sample(&display->degradation, image_stream(display, number, false),
                     next_row(display));
  if (display->ink_sums) {
    float *restrict sums = ink_sums_of(display, item);
    for (int p = 0; p < display->side * display->side; p++) sums[p] += display->degradation.ink[p];
  }
  flip_and_keep(display, item, number);
}

/* The same without a draw of its pixels. Its bits are then its flips, which reverse a grey. */
static void add_greys(Display *display, int item, uint64_t number) {
  const int pixels = display->side * display->side;
  uint8_t *greys = display->greys + (size_t)display->count * pixels;
  const uint32_t *flips = next_row(display);
  degradation_apply(&display->degradation);
  flip_and_keep(display, item, number);
  for (int p = 0; p < pixels; p++) {
    const long grey = lroundf(FULL_INK * display->degradation.ink[p]);
    greys[p] = (uint8_t)(bit_is_on(flips, p) ? FULL_INK - grey : grey);
  }
}

static void add_binary(Display *display, const uint32_t *bits, int item, uint64_t number) {
  const int words = display->images.words;
  if (!degradation_only_flips(&display->degradation)) {
    memset(display->degradation.ink, 0, sizeof(float) * display->side * display->side);
    row_kernels()->add_where_on(display->degradation.ink, 1, bits, words);
    add_ink(display, item, number);
    return;
  }
  memcpy(next_row(display), bits, words * sizeof *bits);
  if (display->ink_sums) row_kernels()->add_where_on(ink_sums_of(display, item), 1, bits, words);
  flip_and_keep(display, item, number);
}

/* From one of some drawings, whose bytes are row by row, moved right and down. */
static void set_ink(Display *display, const uint8_t *drawings, size_t which, int right, int down) {
  const int side = display->side;
  const uint8_t *pixels = drawings + which * side * side;
  float *ink = memset(display->degradation.ink, 0, sizeof(float) * side * side);
  for (int x = MAX(0, right); x < MIN(side, side + right); x++)
    for (int y = MAX(0, down); y < MIN(side, side + down); y++)
      ink[x * side + y] = (float)pixels[(y - down) * side + x - right] / FULL_INK;
}

static Display *display_held_out(const Run *run, DegradationOptions degradation,
                                 bool with_ink_sums) {
  const Pool *pool = pool_get(run->parameters, run->assets);
  g_auto(Split) split = split_create(pool, pool_hold_out(run->parameters, run->assets), run->key);
  int total = 0;
  for (int letter = 0; letter < pool->letters; letter++)
    total += trials_for(run->parameters, split.held_out[letter]);
  Display *display = display_create(run, degradation, total, with_ink_sums);
  display->draws = random_stream(run->test_key, DRAW_TEST_IMAGES, 0);
  display->drawings = training_drawings(run->parameters, run->assets);
  display->shift = parameter_int(run->parameters, "shift");
  for (int letter = 0; letter < pool->letters; letter++) {
    const int available = split.held_out[letter], trials = trials_for(run->parameters, available);
    for (int i = 0; i < trials; i++) {
      const int number = split.order[pool->first[letter] + i % available];
      display->origins[display->count] = pool->origins[number];
      add_binary(display, bit_rows_from(pool->images, number).bits, letter,
                 showing(number, i / available));
    }
  }
  return display;
}

/* A letter's drawings at each position: all in order if they are few enough, or else a sample. */
static void add_drawn_letter(Display *display, const Run *run, int letter) {
  const Drawings drawings = display->drawings;
  const int positions = test_positions(run->parameters, run->assets);
  const int shift = display->shift;
  const int limit = parameter_int(run->parameters, "test_images"), across = 2 * shift + 1;
  g_autofree int *own = g_new0(int, drawings.count);
  int count = 0;
  for (int d = 0; d < drawings.count; d++)
    if (drawing_source(&drawings, d)->letter == letter) own[count++] = d;
  const int available = count * positions;
  Random choosing = random_stream(run->test_key, DRAW_TEST_CHOICE, letter);
  g_autofree int *order = available > limit ? random_permutation(&choosing, available) : NULL;
  const int trials = trials_for(run->parameters, available);
  for (int i = 0; available && i < trials; i++) {
    const int chosen = order ? order[i] : i % available, position = chosen % positions;
    const size_t drawing = own[chosen / positions];
    set_ink(display, drawings.pixels, drawing, position % across - shift,
            position / across - shift);
    display->origins[display->count] = (int)drawing * positions + position;
    add_ink(display, letter, showing(drawing * positions + position, i / available));
  }
}

Display *display_own(const Run *run, DegradationOptions degradation, bool with_ink_sums) {
  if (test_origin(run->parameters, run->assets) == TEST_HELD_OUT)
    return display_held_out(run, degradation, with_ink_sums);
  const int most = (int)display_most_images(run->parameters, run->assets);
  Display *display = display_create(run, degradation, most, with_ink_sums);
  display->draws = random_stream(run->test_key, DRAW_TEST_IMAGES, 1);
  display->drawings = test_drawings(run->parameters, run->assets);
  if (display->drawings.of_fonts) display->shift = parameter_int(run->parameters, "shift");
  for (int letter = 0; letter < display->letters; letter++) add_drawn_letter(display, run, letter);
  return display;
}

Display *display_pictures(const Run *run, DegradationOptions degradation, const Bundle *stimuli) {
  const int count = (int)bundle_count(stimuli, "items", sizeof(int));
  const int *items = bundle_get(stimuli, "items", NULL);
  const int *picture_of = bundle_get(stimuli, "picture_of", NULL);
  const uint8_t *pixels = bundle_get(stimuli, "pixels", NULL);
  Display *display = display_create(run, degradation, count, false);
  display->draws = random_stream(run->test_key, DRAW_TRIAL_IMAGES, 0);
  if (parameter_is(run->parameters, "test_grey", "value"))
    display->greys = g_malloc0_n(count, (size_t)display->side * display->side);
  for (int trial = 0; trial < count; trial++) {
    set_ink(display, pixels, picture_of[trial], 0, 0);
    (display->greys ? add_greys : add_ink)(display, items[trial], trial);
  }
  return display;
}
