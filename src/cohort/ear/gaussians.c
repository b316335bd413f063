#include "cohort/ear/gaussians.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/dispatch.h"

/* A frame's terms are its cepstra, their slopes and their curvatures; then the squares of those;
   and last a 1. A Gaussian's log likelihood is a weighted sum of them. */
enum { CEPSTRA = 12, FEATURES = 3 * CEPSTRA, TERMS = 2 * FEATURES + 1, SLOPE_SPAN = 2 };
enum { ROUNDS = 10, SUM_SCALE = 1 << 20 };
/* Each state leans towards the whole corpus by this many frames. */
enum { PRIOR_FRAMES = 10 };
/* A floor that is 15 dB higher makes a quiet room the same as digital silence. */
static const float LEVEL = 30;

typedef struct {
  int phone_count, states, width;
  float cosines[MEL_BANDS][LANES] __attribute__((aligned(64)));
  float *weights; /* TERMS x width; NULL before the first round */
  int64_t *sums;  /* states x TERMS */
} Gaussians;

static Frames terms_of(const Gaussians *self, const Frames *frames) {
  const int count = frames->count;
  g_autofree float *cepstra = aligned_new(float, (size_t)count *LANES);
  kernels.multiply_add(cepstra, (Strided){frames->values, MEL_BANDS, 1}, self->cosines[0], count,
                       LANES, MEL_BANDS);
  const Frames terms = {g_new(float, (size_t)count *TERMS), count, TERMS};
  for (int t = 0; t < count; t++) {
    const float *now = cepstra + (size_t)t * LANES;
    const float *before = cepstra + (size_t)MAX(t - SLOPE_SPAN, 0) * LANES;
    const float *after = cepstra + (size_t)MIN(t + SLOPE_SPAN, count - 1) * LANES;
    float *row = frames_row(&terms, t);
    for (int c = 0; c < CEPSTRA; c++) {
      row[c] = now[c];
      row[CEPSTRA + c] = after[c] - before[c];
      row[2 * CEPSTRA + c] = after[c] - 2 * now[c] + before[c];
    }
    for (int f = 0; f < FEATURES; f++) row[FEATURES + f] = row[f] * row[f];
    row[TERMS - 1] = 1;
  }
  return terms;
}

/* Whether a frame is within about 25 dB of the speech, and so clear of most backgrounds. */
static bool is_loud(const Frames *spectrogram, int t) {
  float total = 0;
  for (int band = 0; band < spectrogram->width; band++) total += frames_row(spectrogram, t)[band];
  return total > 0.003F;
}

static void start_evenly(const Gaussians *self, Speech *speech) {
  int begin = 0, end = speech->frames.count;
  while (begin < end && !is_loud(&speech->frames, begin)) begin++;
  while (end > begin && !is_loud(&speech->frames, end - 1)) end--;
  align_evenly(speech->recording, self->phone_count, begin, end, speech->states);
}

static void realign(const Gaussians *self, const Frames *terms, Speech *speech) {
  g_auto(Frames) scores = {aligned_new(float, (size_t)terms->count * self->width), terms->count,
                           self->width};
  kernels.multiply_add(scores.values, (Strided){terms->values, TERMS, 1}, self->weights,
                       terms->count, self->width, TERMS);
  align_best(speech->recording, self->phone_count, &scores, speech->states);
}

static void align_and_sum(Speech *speech, void *context) {
  Gaussians *self = context;
  g_auto(Frames) frames = mel_powers(&speech->frames, mel_filters_plain());
  mel_compress(&frames, LEVEL);
  g_auto(Frames) terms = terms_of(self, &frames);
  if (!speech->recording->phone_count && self->weights) realign(self, &terms, speech);
  if (!speech->recording->phone_count && !self->weights) start_evenly(self, speech);
  for (int t = 0; t < terms.count; t++) {
    if (speech->states[t] == NO_STATE) continue;
    int64_t *sums = self->sums + (size_t)speech->states[t] * TERMS;
    for (int i = 0; i < TERMS; i++) sums[i] += (int64_t)(frames_row(&terms, t)[i] * SUM_SCALE);
  }
}

static void fit_state(Gaussians *self, int state, const double *overall) {
  const int64_t *sums = self->sums + (size_t)state * TERMS;
  double means[TERMS], constant = 0;
  const double frames = (double)sums[TERMS - 1] / SUM_SCALE + PRIOR_FRAMES;
  for (int i = 0; i < TERMS; i++)
    means[i] = ((double)sums[i] / SUM_SCALE + PRIOR_FRAMES * overall[i]) / frames;
  for (int f = 0; f < FEATURES; f++) {
    const double least = 0.1 * (overall[FEATURES + f] - overall[f] * overall[f]) + 1e-4;
    const double variance = MAX(means[FEATURES + f] - means[f] * means[f], least);
    self->weights[f * self->width + state] = (float)(means[f] / variance);
    self->weights[(FEATURES + f) * self->width + state] = (float)(-0.5 / variance);
    constant -= 0.5 * (means[f] * means[f] / variance + log(variance));
  }
  self->weights[(TERMS - 1) * self->width + state] = (float)constant;
}

static void fit(Gaussians *self) {
  double overall[TERMS] = {0};
  for (int i = 0; i < self->states * TERMS; i++) overall[i % TERMS] += (double)self->sums[i];
  for (int i = 0; i < TERMS; i++) overall[i] /= overall[TERMS - 1];
  for (int state = 0; state < self->states; state++) fit_state(self, state, overall);
}

Status gaussians_align(const Corpus *corpus) {
  const int states = silent_state(corpus->phone_count) + 1, width = round_up(states, LANES);
  g_autofree float *weights = aligned_new(float, TERMS *width);
  g_autofree int64_t *sums = g_new(int64_t, (size_t)states * TERMS);
  Gaussians self = {
      .phone_count = corpus->phone_count, .states = states, .width = width, .sums = sums};
  for (int band = 0; band < MEL_BANDS; band++)
    for (int c = 0; c < CEPSTRA; c++)
      self.cosines[band][c] = (float)(cos(M_PI * c * (band + 0.5) / MEL_BANDS) / 4);
  for (int round = 0; round <= ROUNDS; round++) {
    memset(sums, 0, sizeof(int64_t) * states * TERMS);
    TRY(corpus_each(corpus, false, align_and_sum, &self));
    comm_reduce(corpus->stages->run->comm, sums, (size_t)states * TERMS, MPI_INT64_T, MPI_SUM);
    self.weights = weights;
    fit(&self);
  }
  return PERCEPT_OK;
}
