#include "cohort/input/stretches.h"

#include <float.h>
#include <math.h>

/* In frames. A stretch that is shorter than FULL_FRAMES may be no phone, and is a weaker input. */
static const int SHORTEST = 2;
static const int LONGEST = 30;
static const int FULL_FRAMES = 4;
/* A frame that is less like the stretch than this begins another. */
static const double LEAST_LIKENESS = 0.7;
/* Phones with less than this of the likeliest one's share are left out. */
static const double LEAST_SHARE = 0.03;
/* Neighbouring frames tell much the same, so the log of each likelihood counts for this much. */
static const double FRAME_WEIGHT = 0.125;
static const float LEAST_PROBABILITY = 1e-6F;
/* How long the listener takes to notice that a word has ended. */
static const double SILENCE_MS = 100;

Wiring *wiring_create(const Ear *ear, const char *const *phones) {
  if (!ear) return NULL;
  const int count = (int)g_strv_length((char **)phones);
  Wiring *self = g_malloc(sizeof(Wiring) + (count + 1) * sizeof(int));
  self->ear = ear;
  self->phone_count = count;
  for (int phone = 0; phone < count; phone++) self->columns[phone] = ear_column(ear, phones[phone]);
  self->columns[count] = ear->phone_count;
  return self;
}

static bool is_silent(const Frames *probabilities, int t) {
  return frames_row(probabilities, t)[probabilities->width - 1] > 0.5F;
}

/* The stretch that is being heard. */
typedef struct {
  const Wiring *wiring;
  int frames;
  float *sums; /* of each phone's probability */
} Stretching;

static void add_frame(Stretching *self, const float *frame) {
  for (int phone = 0; phone < self->wiring->phone_count; phone++)
    self->sums[phone] += frame[self->wiring->columns[phone]];
  self->frames++;
}

/* Bhattacharyya's coefficient: 1 for the same probabilities, and 0 if they share no phone. */
static float likeness(const Stretching *self, const float *frame) {
  float shared = 0, in_stretch = 0, in_frame = 0;
  for (int phone = 0; phone < self->wiring->phone_count; phone++) {
    const float probability = frame[self->wiring->columns[phone]];
    shared += sqrtf(self->sums[phone] * probability);
    in_stretch += self->sums[phone];
    in_frame += probability;
  }
  return shared / sqrtf(in_stretch * in_frame);
}

static bool ends_before(const Stretching *self, const float *frame) {
  if (self->frames < SHORTEST) return false;
  return self->frames >= LONGEST || likeness(self, frame) < LEAST_LIKENESS;
}

/* The shares add up to 1, or to less in a brief stretch. */
static Mixture *mixture_of(const Stretching *self, int end) {
  const int phones = self->wiring->phone_count;
  Mixture *mixture = mixture_create(phones);
  int likeliest = 0;
  for (int phone = 0; phone < phones; phone++)
    if (self->sums[phone] > self->sums[likeliest]) likeliest = phone;
  mixture->placement = (Placement){.end = end, .phone = likeliest};
  mixture->count = 0;
  float total = 0;
  for (int phone = 0; phone < phones; phone++) {
    const float share = (self->sums[phone] + FLT_MIN) / (self->sums[likeliest] + FLT_MIN);
    if (share < LEAST_SHARE) continue;
    mixture->parts[mixture->count++] = (PhoneShare){phone, share};
    total += share;
  }
  const float strength = MIN(1, (float)self->frames / (float)FULL_FRAMES);
  for (int i = 0; i < mixture->count; i++) mixture->parts[i].share *= strength / total;
  return mixture;
}

static void end_stretch(Stretching *self, int end, GPtrArray *mixtures) {
  if (self->frames >= SHORTEST) g_ptr_array_add(mixtures, mixture_of(self, end));
  memset(self->sums, 0, self->wiring->phone_count * sizeof(float));
  self->frames = 0;
}

void stretches_cut(const Wiring *wiring, const Frames *probabilities, double slowing,
                   GPtrArray *mixtures) {
  g_autofree float *sums = g_new0(float, wiring->phone_count);
  Stretching stretch = {wiring, 0, sums};
  const guint before = mixtures->len;
  for (int played = 0; played / slowing < probabilities->count; played++) {
    const int t = (int)(played / slowing);
    const bool silent = is_silent(probabilities, t);
    if (silent || ends_before(&stretch, frames_row(probabilities, t)))
      end_stretch(&stretch, t, mixtures);
    if (!silent) add_frame(&stretch, frames_row(probabilities, t));
  }
  end_stretch(&stretch, probabilities->count, mixtures);
  if (mixtures->len > before) return;
  for (int t = 0; t < probabilities->count; t++) add_frame(&stretch, frames_row(probabilities, t));
  g_ptr_array_add(mixtures, mixture_of(&stretch, probabilities->count));
}

/* Bayes' rule takes the ear's priors out again. A silent frame is added at the end. */
static Frames likelihoods_of(const Wiring *wiring, const Frames *probabilities) {
  const int width = wiring->phone_count + 1, count = probabilities->count + 1;
  const Frames likelihoods = {g_new0(float, (size_t)count *width), count, width};
  for (int t = 0; t < probabilities->count; t++) {
    float *row = frames_row(&likelihoods, t);
    float best = -INFINITY;
    for (int phone = 0; phone < width; phone++) {
      const int column = wiring->columns[phone];
      const float probability = MAX(frames_row(probabilities, t)[column], LEAST_PROBABILITY);
      row[phone] = logf(probability) - wiring->ear->log_priors[column];
      best = MAX(best, row[phone]);
    }
    for (int phone = 0; phone < width; phone++)
      row[phone] = expf((float)FRAME_WEIGHT * (row[phone] - best));
  }
  frames_row(&likelihoods, count - 1)[width - 1] = 1;
  return likelihoods;
}

void stretches_of_recording(const Wiring *wiring, const Frames *probabilities, double onset,
                            Sequences *sequences) {
  const Frames likelihoods = likelihoods_of(wiring, probabilities);
  g_ptr_array_add(sequences->recorded, likelihoods.values);
  g_autoptr(GPtrArray) mixtures = g_ptr_array_new();
  stretches_cut(wiring, probabilities, 1, mixtures);
  for (guint i = 0; i < mixtures->len; i++) {
    Mixture *mixture = mixtures->pdata[i];
    const int frames_needed = mixture->placement.end + 1 + wiring->ear->lookahead;
    mixture->placement.likelihoods = likelihoods;
    mixture->placement.time = frames_needed * FRAME_MS - onset;
    sequences_add_stretch(sequences, mixture);
  }
  sequences_end(sequences);
}

double stretches_onset(const Frames *probabilities) {
  for (int t = 0; t < probabilities->count; t++)
    if (!is_silent(probabilities, t)) return t * FRAME_MS;
  return 0;
}

static double time_of_step(const Sequences *sequences, Range sounds, int steps) {
  const int at = sounds.first + CLAMP(steps, 1, sounds.count) - 1;
  const double time = sound_placement(sound_at(sequences, at))->time;
  if (!steps) return MIN(0, time);
  return steps > sounds.count ? time + SILENCE_MS : time;
}

double stretches_time(const Sequences *sequences, int index, double steps) {
  if (isnan(steps)) return NAN;
  const Range sounds = sequence_at(sequences, index);
  const double before = time_of_step(sequences, sounds, (int)steps),
               after = time_of_step(sequences, sounds, (int)steps + 1);
  return before + (steps - floor(steps)) * (after - before);
}
