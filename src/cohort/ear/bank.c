#include "cohort/ear/bank.h"

#include <math.h>

/* A stretch that had the same phone before it as the word has, or after it, is this much likelier
   to be drawn. So most joins have the transitions of real speech. */
enum { SAME_NEIGHBOUR_WEIGHT = 24 };

typedef enum { BEFORE, AFTER, SIDES } Side;

typedef struct {
  int first_frame, frames;
  int key; /* its phone and one of its neighbours */
} Stretch;

struct Bank {
  int columns;
  float *probabilities;
  Stretch *stretches[SIDES]; /* sorted by the key for that side */
  int *starts[SIDES];        /* of each key among them, and then their count */
};

static int by_key(const void *one, const void *other) {
  const Stretch *a = one, *b = other;
  return a->key != b->key ? a->key - b->key : a->first_frame - b->first_frame;
}

static void index_side(Bank *self, const Bundle *arrays, Side side) {
  const int count = (int)bundle_count(arrays, "ear_stretch_phone", sizeof(int));
  const int *phones = bundle_get(arrays, "ear_stretch_phone", NULL);
  const int *frames = bundle_get(arrays, "ear_stretch_frames", NULL);
  const int *neighbours =
      bundle_get(arrays, side == BEFORE ? "ear_stretch_before" : "ear_stretch_after", NULL);
  const int keys = self->columns * self->columns;
  Stretch *stretches = self->stretches[side] = g_new(Stretch, count + 1);
  int *starts = self->starts[side] = g_new0(int, keys + 1);
  for (int i = 0, first_frame = 0; i < count; first_frame += frames[i++]) {
    stretches[i] = (Stretch){first_frame, frames[i], phones[i] * self->columns + neighbours[i]};
    starts[stretches[i].key + 1]++;
  }
  for (int key = 0; key < keys; key++) starts[key + 1] += starts[key];
  qsort(stretches, count, sizeof *stretches, by_key);
}

Bank *bank_create(const Bundle *arrays, int columns) {
  size_t count = 0;
  const uint8_t *steps = bundle_get(arrays, "ear_bank", &count);
  Bank *self = g_new0(Bank, 1);
  self->columns = columns;
  self->probabilities = g_new(float, count);
  float levels[UINT8_MAX + 1];
  for (int step = 0; step <= UINT8_MAX; step++) levels[step] = expf(-(float)step / BANK_STEPS);
  for (size_t row = 0; row < count; row += columns) {
    float sum = 0;
    for (size_t i = row; i < row + columns; i++) sum += levels[steps[i]];
    for (size_t i = row; i < row + columns; i++) self->probabilities[i] = levels[steps[i]] / sum;
  }
  for (Side side = BEFORE; side < SIDES; side++) index_side(self, arrays, side);
  return self;
}

void bank_destroy(Bank *self) {
  if (!self) return;
  for (Side side = BEFORE; side < SIDES; side++) {
    g_free(self->stretches[side]);
    g_free(self->starts[side]);
  }
  g_free(self->probabilities);
  g_free(self);
}

typedef struct {
  const Stretch *first;
  int count;
} Pool;

/* The stretches of a phone whose neighbour on that side is among `count` from `neighbour` on. */
static Pool pool_of(const Bank *self, Side side, int phone, int neighbour, int count) {
  const int *start = self->starts[side] + (size_t)phone * self->columns + neighbour;
  return (Pool){self->stretches[side] + *start, start[count] - *start};
}

static Pool whole_pool(const Bank *self, int phone) {
  return pool_of(self, BEFORE, phone, 0, self->columns);
}

static const Stretch *draw_stretch(const Bank *self, int before, int phone, int after,
                                   Random *random) {
  const Pool any = whole_pool(self, phone);
  const Pool sides[] = {pool_of(self, BEFORE, phone, before, 1),
                        pool_of(self, AFTER, phone, after, 1)};
  const int matching = sides[BEFORE].count + sides[AFTER].count;
  const int drawn = random_below(random, any.count + SAME_NEIGHBOUR_WEIGHT * matching);
  if (drawn < any.count) return any.first + drawn;
  const int match = (drawn - any.count) / SAME_NEIGHBOUR_WEIGHT;
  if (match < sides[BEFORE].count) return sides[BEFORE].first + match;
  return sides[AFTER].first + (match - sides[BEFORE].count);
}

void bank_splice(const Bank *self, const int *phones, int count, Random *random,
                 GArray *probabilities) {
  const int silence = self->columns - 1;
  for (int i = 0; i < count; i++) {
    if (!bank_stretches(self, phones[i])) continue;
    const Stretch *stretch = draw_stretch(self, i > 0 ? phones[i - 1] : silence, phones[i],
                                          i + 1 < count ? phones[i + 1] : silence, random);
    g_array_append_vals(probabilities,
                        self->probabilities + (size_t)stretch->first_frame * self->columns,
                        stretch->frames * self->columns);
  }
}

int bank_stretches(const Bank *self, int phone) { return whole_pool(self, phone).count; }
