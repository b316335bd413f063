#include "cohort/input/stretches.h"

#include <float.h>
#include <math.h>

/* A frame with a greater chance of silence is left out. */
static const float MOST_SILENCE = 0.95F;
/* A frame whose phones are less distinct than this counts for less; see frame_weight. */
static const float CLEAR_FRAME = 0.55F;
/* A frame that is less like the stretch than this begins another. */
static const double LEAST_LIKENESS = 0.7;
static const int LONGEST_FRAMES = 30;
/* In clear frames: a stretch that is a whole step, and the least that is a step at all. */
static const float FULL_WEIGHT = 4, LEAST_WEIGHT = 0.2F;
/* The input follows this power of each probability, which lets the unlikely phones count, down to
   this share of the likeliest one's. */
static const float COMPRESSION = 0.3F, LEAST_SHARE = 0.002F;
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

static float silence_at(const Frames *probabilities, int t) {
  return frames_row(probabilities, t)[probabilities->width - 1];
}

/* The stretch that is being heard. */
typedef struct {
  const Wiring *wiring;
  int frames;
  float weight; /* the total of the sums */
  float *sums;  /* of each phone's probability, times its frame's weight */
} Stretching;

/* In noise the ear spreads its belief over all phones, and such a frame tells little. */
static float frame_weight(const Wiring *wiring, const float *frame) {
  float squares = 0, total = FLT_MIN;
  for (int phone = 0; phone < wiring->phone_count; phone++) {
    const float probability = frame[wiring->columns[phone]];
    squares += probability * probability;
    total += probability;
  }
  const float clarity = MIN(1, sqrtf(squares) / total / CLEAR_FRAME);
  return clarity * clarity * clarity;
}

static void add_frame(Stretching *self, const float *frame) {
  const float weight = frame_weight(self->wiring, frame);
  for (int phone = 0; phone < self->wiring->phone_count; phone++) {
    const float part = weight * frame[self->wiring->columns[phone]];
    self->sums[phone] += part;
    self->weight += part;
  }
  self->frames++;
}

/* Bhattacharyya's coefficient: 1 for the same probabilities, and 0 if they share no phone. */
static float likeness(const Stretching *self, const float *frame) {
  float shared = 0, in_frame = 0;
  for (int phone = 0; phone < self->wiring->phone_count; phone++) {
    const float probability = frame[self->wiring->columns[phone]];
    shared += sqrtf(self->sums[phone] * probability);
    in_frame += probability;
  }
  return shared / sqrtf(self->weight * in_frame);
}

static bool ends_before(const Stretching *self, const float *frame) {
  if (!self->frames) return false;
  return self->frames >= LONGEST_FRAMES || likeness(self, frame) < LEAST_LIKENESS;
}

/* Scales the shares to a length of 1, and then lowers all alike until they add up to 1, so that
   every sound drives the field as hard as one phone does. */
static void standardise(Mixture *mixture) {
  float squares = 0, total = 0;
  for (int i = 0; i < mixture->count; i++) {
    squares += mixture->parts[i].share * mixture->parts[i].share;
    total += mixture->parts[i].share;
  }
  const float length = sqrtf(squares), excess = (total / length - 1) / (float)mixture->count;
  for (int i = 0; i < mixture->count; i++)
    mixture->parts[i].share = mixture->parts[i].share / length - excess;
}

static Mixture *mixture_of(const Stretching *self, int end) {
  const int phones = self->wiring->phone_count;
  Mixture *mixture = mixture_create(phones);
  int likeliest = 0;
  for (int phone = 0; phone < phones; phone++)
    if (self->sums[phone] > self->sums[likeliest]) likeliest = phone;
  mixture->placement = (Placement){.end = end, .phone = likeliest};
  mixture->faintness = MAX(0, 1 - self->weight / FULL_WEIGHT);
  const float least = powf(LEAST_SHARE, COMPRESSION);
  for (int phone = 0; phone < phones; phone++) {
    const float share = (self->sums[phone] + FLT_MIN) / (self->sums[likeliest] + FLT_MIN);
    const float compressed = share > LEAST_SHARE ? powf(share, COMPRESSION) - least : 0;
    mixture->parts[phone] = (PhoneShare){phone, compressed};
  }
  standardise(mixture);
  return mixture;
}

static void end_stretch(Stretching *self, int end, GPtrArray *mixtures) {
  if (self->weight >= LEAST_WEIGHT) g_ptr_array_add(mixtures, mixture_of(self, end));
  memset(self->sums, 0, self->wiring->phone_count * sizeof(float));
  self->weight = 0;
  self->frames = 0;
}

void stretches_cut(const Wiring *wiring, const Frames *probabilities, double slowing,
                   GPtrArray *mixtures) {
  g_autofree float *sums = g_new0(float, wiring->phone_count);
  Stretching stretch = {.wiring = wiring, .sums = sums};
  const guint before = mixtures->len;
  for (int played = 0; played / slowing < probabilities->count; played++) {
    const int t = (int)(played / slowing);
    const bool silent = silence_at(probabilities, t) > MOST_SILENCE;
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
    if (silence_at(probabilities, t) <= 0.5F) return t * FRAME_MS;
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
