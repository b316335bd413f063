#include "letters/stimuli/training_images.h"

#include "letters/stimuli/draws.h"

static int held_out_of(int count) { return MAX(1, count / HELD_OUT_ONE_IN); }

/* Moves the images of some of a letter's files to the front of its order, and counts them. */
static int hold_out_files(const Pool *pool, int letter, Random *random, int *order) {
  const int files = pool->file_counts[letter];
  g_autofree int *places = random_permutation(random, files);
  int held = 0;
  for (int i = 0; i < pool_image_count(pool, letter); i++) {
    const int image = order[i];
    if (places[pool->file_of[image]] >= held_out_of(files)) continue;
    order[i] = order[held];
    order[held++] = image;
  }
  return held;
}

Split split_create(const Pool *pool, HoldOut hold, RunKey key) {
  const Split split = {g_new0(int, pool->first[pool->letters]), g_new0(int, pool->letters)};
  Random random = random_stream(key, DRAW_HELD_OUT, 0);
  for (int letter = 0; letter < pool->letters; letter++) {
    const int first = pool->first[letter], count = pool_image_count(pool, letter);
    g_autofree int *order = random_permutation(&random, count);
    for (int i = 0; i < count; i++) split.order[first + i] = first + order[i];
    if (hold == HOLD_VARIANTS) split.held_out[letter] = held_out_of(count);
    if (hold == HOLD_FILES)
      split.held_out[letter] = hold_out_files(pool, letter, &random, split.order + first);
  }
  return split;
}

void split_clear(Split *split) {
  g_clear_pointer(&split->order, g_free);
  g_clear_pointer(&split->held_out, g_free);
}

TrainingImages training_images_create(const Pool *pool, HoldOut hold, RunKey key,
                                      const double *shares, double pixel_noise) {
  double *cumulative = g_memdup2(shares, pool->letters * sizeof *shares);
  for (int letter = 1; letter < pool->letters; letter++)
    cumulative[letter] += cumulative[letter - 1];
  return (TrainingImages){.pool = pool,
                          .split = split_create(pool, hold, key),
                          .cumulative_shares = cumulative,
                          .pixel_noise = pixel_noise,
                          .choosing = random_stream(key, DRAW_PRESENTATIONS, 0),
                          .flipping = random_stream(key, DRAW_PRESENTATIONS, 1)};
}

void training_images_clear(TrainingImages *source) {
  split_clear(&source->split);
  g_free(source->cumulative_shares);
}

/* In two passes, so that the pool's images are on their way to the cache before they are needed.
   Between them, each row's first word holds the number of its image. */
void training_images_draw(TrainingImages *source, int count, int *letters, BitRows images) {
  enum { WORDS_IN_CACHE_LINE = 16 };
  const Pool *pool = source->pool;
  for (int b = 0; b < count; b++) {
    const int letter = random_choice(&source->choosing, source->cumulative_shares, pool->letters);
    const int held_out = source->split.held_out[letter];
    const int index =
        held_out + random_below(&source->choosing, pool_image_count(pool, letter) - held_out);
    const int image = source->split.order[pool->first[letter] + index];
    letters[b] = letter;
    bit_rows_from(images, b).bits[0] = image;
    for (int word = 0; word < images.words; word += WORDS_IN_CACHE_LINE)
      __builtin_prefetch(bit_rows_from(pool->images, image).bits + word);
  }
  for (int b = 0; b < count; b++) {
    uint32_t *row = bit_rows_from(images, b).bits;
    memcpy(row, bit_rows_from(pool->images, row[0]).bits, images.words * sizeof *row);
    if (source->pixel_noise > 0)
      bits_flip_at_random(row, pool->pixels, source->pixel_noise, &source->flipping);
  }
}
