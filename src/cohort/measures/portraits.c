#include "cohort/measures/portraits.h"

#include "cohort/input/playlist.h"
#include "sound/mel.h"

enum { PORTRAITS = 2, MOST_FRAMES = 400 };
/* Phones and words that are less likely are not stored. */
static const double LEAST_PROBABILITY = 0.02;

/* That of a frame's middle. */
static float time_of(int frame, double onset) { return (float)((frame + 0.5) * FRAME_MS - onset); }

static void record_spectrogram(const Audio *audio, double onset, Range shown, int trial,
                               Bundle *record) {
  g_auto(Frames) frames = mel_frames(audio);
  for (int t = shown.first; t < shown.first + shown.count; t++)
    for (int band = 0; band < MEL_BANDS; band++) {
      bundle_add_int(record, "played_trial", trial + 1);
      bundle_add_float(record, "played_time", time_of(t, onset));
      bundle_add_float(record, "played_frequency", (float)mel_hertz(band));
      bundle_add_float(record, "played_level", frames_row(&frames, t)[band]);
    }
}

static void record_phones(const Ear *ear, const Frames *probabilities, double onset, Range shown,
                          int trial, Bundle *record) {
  for (int t = shown.first; t < shown.first + shown.count; t++)
    for (int phone = 0; phone < ear->phone_count; phone++) {
      const float probability = frames_row(probabilities, t)[phone];
      if (probability < LEAST_PROBABILITY) continue;
      bundle_add_int(record, "ear_trial", trial + 1);
      bundle_add_float(record, "ear_time", time_of(t, onset));
      bundle_add_text(record, "ear_phone", ear->phones[phone]);
      bundle_add_float(record, "ear_probability", probability);
    }
}

/* From a little before the word. */
static Range frames_shown(int count, double onset) {
  enum { LEAD_FRAMES = 15 };
  const int first = CLAMP((int)(onset / FRAME_MS) - LEAD_FRAMES, 0, count);
  return (Range){first, MIN(count - first, MOST_FRAMES)};
}

static Status record_sound(const CohortNetwork *network, const Bundle *playlist, int trial,
                           Bundle *record) {
  const Ear *ear = network->wiring->ear;
  g_auto(Audio) audio = {0};
  g_auto(Frames) probabilities = {0};
  double onset = 0;
  TRY(playlist_listen(playlist, trial, network->run->test_key, ear, &audio, &probabilities,
                      &onset));
  const Range shown = frames_shown(probabilities.count, onset);
  if (audio.count) record_spectrogram(&audio, onset, shown, trial, record);
  record_phones(ear, &probabilities, onset, shown, trial, record);
  return PERCEPT_OK;
}

typedef struct {
  const Vocabulary *vocabulary;
  const Sequences *heard;
  Bundle *record;
} Painter;

/* The leader is there however unlikely it is, so that every step has a row. */
static void record_word(const Painter *self, const Percept *percept, int steps, int word,
                        double probability) {
  bundle_add_int(self->record, "rival_trial", percept->sequence + 1);
  bundle_add_float(self->record, "rival_time",
                   (float)stretches_time(self->heard, percept->sequence, steps));
  bundle_add_text(self->record, "rival_word", word == NO_WORD ? "" : self->vocabulary->words[word]);
  bundle_add_float(self->record, "rival_probability", (float)probability);
}

static void record_words(const Painter *self, const Percept *percept, int steps) {
  const int leader = percept->belief->leader.word;
  record_word(self, percept, steps, leader, percept->belief->probability);
  for (int i = 0; i < percept->active_count; i++) {
    const Activation *active = &percept->active[i];
    if (active->word != leader && active->probability >= LEAST_PROBABILITY)
      record_word(self, percept, steps, active->word, active->probability);
  }
}

static Status record_course(const Percept *percepts, int count, void *context) {
  const Painter *self = context;
  if (!self->record) return PERCEPT_OK;
  for (int i = 0; i < count; i++) record_words(self, &percepts[i], i + 1);
  record_words(self, percepts[count - 1].ended, count + 1);
  return PERCEPT_OK;
}

Status portraits_record(Listener *listener, const Bundle *playlist, const Sequences *heard,
                        InputNoise noise, Bundle *record) {
  const CohortNetwork *network = listener->network;
  const int count = MIN(PORTRAITS, playlist_count(playlist));
  if (!count || network->run->key.run != 0 || network->run->tables_only) return PERCEPT_OK;
  Status status = PERCEPT_OK;
  g_auto(Sequences) first = sequences_create(network->vocabulary->phones);
  for (int trial = 0; trial < count; trial++) {
    sequences_add_part(&first, heard, sequence_at(heard, trial));
    if (record && status == PERCEPT_OK) status = record_sound(network, playlist, trial, record);
  }
  TRY(comm_agree(network->run->comm, status));
  const Listening listening = {.noise = noise,
                               .silence = SILENCE_AT_END,
                               .listed = LIST_ACTIVE,
                               .report = record_course,
                               .context = &(Painter){network->vocabulary, &first, record}};
  return listener_hear(listener, &first, listening);
}
