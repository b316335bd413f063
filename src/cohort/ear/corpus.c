#include "cohort/ear/corpus.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/run/draws.h"
#include "sound/pitch.h"

/* A talker's share of training goes as the square root of what they have said. */
static double *recording_weights(const Recordings *recordings) {
  g_autoptr(GHashTable) frames = g_hash_table_new(g_str_hash, g_str_equal);
  for (const Recording *r = recordings->list; r < recordings->list + recordings->count; r++) {
    const gsize known = GPOINTER_TO_SIZE(g_hash_table_lookup(frames, r->talker));
    g_hash_table_insert(frames, (char *)r->talker, GSIZE_TO_POINTER(known + r->file.frames));
  }
  double *weights = g_new(double, recordings->count);
  for (int r = 0; r < recordings->count; r++) {
    const gsize own = GPOINTER_TO_SIZE(g_hash_table_lookup(frames, recordings->list[r].talker));
    weights[r] = pow((double)recordings->frames / (double)own, 0.5);
  }
  return weights;
}

/* A whole recording, from which its utterances are cut. */
typedef struct {
  const Recording *recording;
  double pitch;
  Frames frames;
  int16_t *states;
} Whole;

static void whole_clear(Whole *whole) {
  frames_clear(&whole->frames);
  g_clear_pointer(&whole->states, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Whole, whole_clear)

static Status read_spectrogram(const SoundFile *file, double *pitch, Frames *spectrogram) {
  g_auto(Audio) audio = {0};
  TRY(sound_file_audio(file, &audio));
  *pitch = typical_pitch(&audio);
  *spectrogram = spectrogram_of(&audio);
  g_auto(Frames) powers = mel_powers(spectrogram, mel_filters_plain());
  const float gain = 1 / mel_level(&powers);
  for (size_t i = 0; i < (size_t)spectrogram->count * spectrogram->width; i++)
    spectrogram->values[i] = spectrogram->values[i] * gain + FAINTEST;
  return PERCEPT_OK;
}

static Status whole_read(const Recording *recording, const char *const *phones, Whole *whole) {
  whole_clear(whole);
  whole->recording = recording;
  whole->states = g_new(int16_t, recording->file.frames);
  align_as_given(recording, (int)g_strv_length((char **)phones), whole->states);
  if (recording->file.is_posteriors)
    return sound_file_posteriors(&recording->file, phones, &whole->frames);
  return read_spectrogram(&recording->file, &whole->pitch, &whole->frames);
}

static void cut(const Whole *whole, const Utterance *utterance, Speech *speech) {
  const size_t frames = utterance->frames, width = whole->frames.width;
  speech->pitch = whole->pitch;
  speech->frames = (Frames){
      g_memdup2(frames_row(&whole->frames, utterance->first_frame), frames * width * sizeof(float)),
      (int)frames, (int)width};
  speech->states = g_memdup2(whole->states + utterance->first_frame, frames * sizeof(int16_t));
}

static Status read_own(Corpus *self, const Recordings *recordings, const char *const *phones) {
  MPI_Comm comm = self->stages->run->comm;
  g_auto(Selection) selection = selection_of(recordings, self->phone_count);
  g_autofree double *weights = recording_weights(recordings);
  g_auto(Whole) whole = {0};
  int dealt[2] = {0};
  self->speech = g_new0(Speech, selection.utterances->len);
  for (guint u = 0; u < selection.utterances->len; u++) {
    const Utterance *utterance = &g_array_index(selection.utterances, Utterance, u);
    const Recording *recording = &recordings->list[utterance->recording];
    const int part = dealt[utterance->for_bank]++ % CORPUS_PARTS;
    self->needs_aligning |= !recording->phone_count;
    if (!utterance->for_bank) self->learning_frames += utterance->frames;
    if (part % comm_size(comm) != comm_rank(comm)) continue;
    if (whole.recording != recording) TRY(whole_read(recording, phones, &whole));
    Speech *speech = &self->speech[self->count++];
    *speech = (Speech){recording, (int)u, part, utterance->for_bank, weights[utterance->recording]};
    cut(&whole, utterance, speech);
    TRY(stages_poll(self->stages, -1));
  }
  return PERCEPT_OK;
}

static void list_part(Corpus *self, int index) {
  Part *part = &self->parts[index];
  part->speech = g_new(Speech *, self->count);
  part->spectrograms = g_new(const Frames *, self->count);
  for (Speech *speech = self->speech; speech < self->speech + self->count; speech++) {
    if (speech->part != index || speech->for_bank) continue;
    part->speech[part->count] = speech;
    part->spectrograms[part->count++] = &speech->frames;
  }
  part->noises = (NoiseSources){self->white_noise, part->spectrograms, part->count};
}

Status corpus_read(Stages *stages, const Recordings *recordings, const char *const *phones,
                   Corpus *self) {
  *self = (Corpus){.stages = stages, .phone_count = (int)g_strv_length((char **)phones)};
  TRY(stages_agree(stages, read_own(self, recordings, phones)));
  self->white_noise = distortion_white_noise(random_stream(stages->run->key, DRAW_EAR_NOISE, 0));
  for (int part = 0; part < CORPUS_PARTS; part++) list_part(self, part);
  return PERCEPT_OK;
}

void corpus_clear(Corpus *self) {
  for (int i = 0; i < self->count; i++) {
    frames_clear(&self->speech[i].frames);
    g_free(self->speech[i].states);
  }
  for (int part = 0; part < CORPUS_PARTS; part++) {
    g_free(self->parts[part].speech);
    g_free(self->parts[part].spectrograms);
  }
  g_free(self->speech);
  frames_clear(&self->white_noise);
  *self = (Corpus){0};
}

Status corpus_each(const Corpus *self, bool for_bank, SpeechVisitor visit, void *context) {
  Status status = PERCEPT_OK;
  for (int i = 0; i < self->count && status == PERCEPT_OK; i++) {
    if (self->speech[i].for_bank != for_bank) continue;
    visit(&self->speech[i], context);
    status = stages_poll(self->stages, -1);
  }
  return stages_agree(self->stages, status);
}

typedef struct {
  const EarNetwork *network;
  int phone_count;
} Aligner;

static Frames state_probabilities(const Aligner *aligner, const Speech *speech) {
  if (aligner->network) {
    g_auto(Frames) frames = mel_frames_of_spectrogram(&speech->frames);
    return ear_network_states(aligner->network, &frames);
  }
  const int count = speech->frames.count, width = silent_state(aligner->phone_count) + 1;
  const Frames states = {g_new0(float, (size_t)count *width), count, width};
  for (int t = 0; t < count; t++)
    for (int state = 0; state < width; state++)
      frames_row(&states, t)[state] = frames_row(&speech->frames, t)[state / PHONE_STATES];
  return states;
}

static void align(Speech *speech, void *context) {
  static const float LEAST_PROBABILITY = 1e-8F;
  const Aligner *aligner = context;
  if (speech->recording->phone_count) return;
  g_auto(Frames) scores = state_probabilities(aligner, speech);
  for (size_t i = 0; i < (size_t)scores.count * scores.width; i++)
    scores.values[i] = logf(scores.values[i] + LEAST_PROBABILITY);
  align_best(speech->recording, aligner->phone_count, &scores, speech->states);
}

Status corpus_align(const Corpus *self, bool for_bank, const EarNetwork *network) {
  return corpus_each(self, for_bank, align, &(Aligner){network, self->phone_count});
}

Range speech_span(const Speech *speech, int phone_count) {
  int first = 0, end = speech->frames.count;
  while (first < end - 1 && speech->states[first] == silent_state(phone_count)) first++;
  while (end > first + 1 && speech->states[end - 1] == silent_state(phone_count)) end--;
  return (Range){first, end - first};
}

float *corpus_log_priors(const Corpus *self, bool for_bank) {
  /* Training hears about this much silence with each utterance. */
  enum { SILENT_FRAMES = 25, WEIGHT_SCALE = 1024 };
  const int states = silent_state(self->phone_count) + 1;
  g_autofree int64_t *counts = g_new0(int64_t, states);
  for (const Speech *speech = self->speech; speech < self->speech + self->count; speech++) {
    if (speech->for_bank != for_bank) continue;
    const int64_t weight = llround(speech->weight * WEIGHT_SCALE);
    const Range span = speech_span(speech, self->phone_count);
    for (int t = span.first; t < span.first + span.count; t++)
      if (speech->states[t] != NO_STATE) counts[speech->states[t]] += weight;
    counts[states - 1] += SILENT_FRAMES * weight;
  }
  comm_reduce(self->stages->run->comm, counts, states, MPI_INT64_T, MPI_SUM);
  double total = 0;
  for (int s = 0; s < states; s++) total += (double)(counts[s] += WEIGHT_SCALE);
  float *log_priors = g_new(float, states);
  for (int s = 0; s < states; s++) log_priors[s] = (float)log((double)counts[s] / total);
  return log_priors;
}
