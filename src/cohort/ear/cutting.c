#include "cohort/ear/cutting.h"

#include <math.h>

#include "cohort/ear/bank.h"
#include "cohort/ear/excerpts.h"
#include "cohort/run/draws.h"

enum { HEARINGS = 12, MOST_STRETCHES = 256, LONGEST_STRETCH = 40 };
/* Probabilities under 0.0004 are all stored as one, which lets a file of the bank compress. */
enum { FIRST_NEGLIGIBLE = 8 * BANK_STEPS, NEGLIGIBLE = 11 * BANK_STEPS };
/* Its talkers are known to the network, so their voices are changed more than in training, until it
   errs as it will for a new talker. */
static const double BANK_STRANGENESS = 2;

typedef struct {
  double turn; /* a phone keeps its earliest stretches */
  int phone, before, after, frames;
} Cut;

typedef struct {
  const Corpus *corpus;
  const EarNetwork *network;
  double adversity;
  GArray *cuts, *steps; /* the second has the frames of each cut in turn, as the bank stores them */
} Cutter;

static void add_cut(Cutter *self, Cut cut, const float *probabilities) {
  g_array_append_val(self->cuts, cut);
  for (int i = 0; i < cut.frames * (self->corpus->phone_count + 1); i++) {
    const float steps = rintf(-logf(probabilities[i]) * BANK_STEPS);
    const uint8_t step = steps < FIRST_NEGLIGIBLE ? (uint8_t)steps : NEGLIGIBLE;
    g_array_append_val(self->steps, step);
  }
}

/* A foreign phone counts as silence where it is a neighbour. */
static int column_at(const Speech *speech, int t, int phone_count) {
  const bool known = t >= 0 && t < speech->frames.count && speech->states[t] != NO_STATE;
  return known ? speech->states[t] / PHONE_STATES : phone_count;
}

static int phone_end(const Speech *speech, int begin) {
  const int16_t *states = speech->states;
  int end = begin + 1;
  while (end < speech->frames.count && states[end] >= states[end - 1] && states[end] != NO_STATE &&
         states[end] / PHONE_STATES == states[begin] / PHONE_STATES && states[begin] != NO_STATE)
    end++;
  return end;
}

static void cut_hearing(Cutter *self, const Speech *speech, Passage passage, const Frames *heard,
                        Random *random) {
  const int phone_count = self->corpus->phone_count;
  int t = 0;
  while (passage_frame(passage, t) < 0) t++;
  for (int begin = 0, end = 0; begin < speech->frames.count; begin = end) {
    end = phone_end(speech, begin);
    const int first = t;
    while (t < passage.count && passage_frame(passage, t) < end) t++;
    if (t == first || speech->states[begin] == NO_STATE) continue;
    /* Such turns draw without replacement, in proportion to the weights. */
    const Cut cut = {.turn = -log(1 - random_uniform(random)) / speech->weight,
                     .phone = column_at(speech, begin, phone_count),
                     .before = column_at(speech, begin - 1, phone_count),
                     .after = column_at(speech, end, phone_count),
                     .frames = MIN(t - first, LONGEST_STRETCH)};
    add_cut(self, cut, frames_row(heard, first));
  }
}

static void cut_speech(Speech *speech, void *context) {
  Cutter *self = context;
  const Corpus *corpus = self->corpus;
  Random random = random_stream(corpus->stages->run->key, DRAW_EAR_BANK, speech->index);
  if (!self->network) {
    cut_hearing(self, speech, (Passage){0, 1, speech->frames.count}, &speech->frames, &random);
    return;
  }
  Distortion distortion = {corpus->parts[speech->part].noises, self->adversity, BANK_STRANGENESS};
  const Frames *itself = &speech->frames;
  if (!distortion.noises.speech_count)
    distortion.noises = (NoiseSources){corpus->white_noise, &itself, 1};
  for (int hearing = 0; hearing < HEARINGS; hearing++) {
    Passage passage = excerpts_passage(speech, corpus->phone_count, &random);
    g_auto(Frames) frames =
        distorted_frames(&speech->frames, speech->pitch, passage, &distortion, &random);
    g_auto(Frames) heard = ear_network_phones(self->network, &frames);
    cut_hearing(self, speech, passage, &heard, &random);
  }
}

typedef struct {
  Cut cut;
  const uint8_t *steps;
} PlacedCut;

static int by_phone_and_turn(const void *one, const void *other) {
  const Cut *a = one, *b = other;
  if (a->phone != b->phone) return a->phone - b->phone;
  return (a->turn > b->turn) - (a->turn < b->turn);
}

static void keep_earliest(const GArray *cuts, const GArray *steps, size_t columns, Bundle *arrays) {
  g_autofree PlacedCut *placed = g_new(PlacedCut, cuts->len + 1);
  const uint8_t *next = (const uint8_t *)steps->data;
  for (guint i = 0; i < cuts->len; i++) {
    placed[i] = (PlacedCut){g_array_index(cuts, Cut, i), next};
    next += placed[i].cut.frames * columns;
  }
  qsort(placed, cuts->len, sizeof *placed, by_phone_and_turn);
  for (guint i = 0; i < cuts->len; i++) {
    const Cut cut = placed[i].cut;
    if (i >= MOST_STRETCHES && placed[i - MOST_STRETCHES].cut.phone == cut.phone) continue;
    bundle_add_int(arrays, "ear_stretch_phone", cut.phone);
    bundle_add_int(arrays, "ear_stretch_before", cut.before);
    bundle_add_int(arrays, "ear_stretch_after", cut.after);
    bundle_add_int(arrays, "ear_stretch_frames", cut.frames);
    bundle_add(arrays, "ear_bank", placed[i].steps, cut.frames * columns);
  }
}

Status bank_cut(const Corpus *corpus, const EarNetwork *network, double adversity, Bundle *arrays) {
  MPI_Comm comm = corpus->stages->run->comm;
  g_autoptr(GArray) own_cuts = g_array_new(FALSE, FALSE, sizeof(Cut));
  g_autoptr(GArray) own_steps = g_array_new(FALSE, FALSE, 1);
  TRY(corpus_each(corpus, true, cut_speech,
                  &(Cutter){corpus, network, adversity, own_cuts, own_steps}));
  g_autoptr(GArray) cuts = comm_gather(comm, own_cuts);
  g_autoptr(GArray) steps = comm_gather(comm, own_steps);
  if (cuts) keep_earliest(cuts, steps, corpus->phone_count + 1, arrays);
  return PERCEPT_OK;
}
