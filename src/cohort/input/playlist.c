#include "cohort/input/playlist.h"

#include "base/text.h"
#include "cohort/run/draws.h"
#include "sound/masker.h"
#include "sound/vocoder.h"

/* In place of the number of a masker's file. */
enum { NO_MASKER = -1, WHITE = -2, SPEECH_SHAPED = -3 };
enum { FRAMES_AN_HOUR = 3600 * 1000 / FRAME_MS };

/* How one recording is played. */
typedef struct {
  double onset, snr; /* a NaN onset is drawn at random */
  int masker, channels;
} Playing;

static bool applies(const Playlist *self, const char *key) {
  return !self->only_stated || parameter_is_stated(self->parameters, key);
}

/* NaN for none. */
static double number_of(const Playlist *self, const char *key) {
  return applies(self, key) ? parameter_real(self->parameters, key) : NAN;
}

static Status find_masker_file(Playlist *self, const char *path, const char *label, int *masker) {
  if (!self->maskers)
    self->maskers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  if (!g_hash_table_contains(self->maskers, path)) {
    SoundFile file = {.path = path};
    TRY(sound_file_check(self->assets, label, NULL, &file));
    sound_files_add(self->list, "maskers", &file);
    bundle_add_double(self->list, "masker_seconds", file.frames * FRAME_MS / 1000.0);
    const int number = (int)g_hash_table_size(self->maskers);
    g_hash_table_insert(self->maskers, g_strdup(path), g_memdup2(&number, sizeof number));
  }
  *masker = *(const int *)g_hash_table_lookup(self->maskers, path);
  return PERCEPT_OK;
}

/* False if the name is that of a file. */
static bool find_noise(const char *name, int *masker) {
  static const char *const names[] = {"none", "white", "speech_shaped", NULL};
  g_autofree char *folded = text_fold_trimmed(name);
  const int noise = text_find(folded, names);
  *masker = NO_MASKER - noise;
  return noise >= 0;
}

static Status find_masker(Playlist *self, OwnMasker own, int *masker) {
  const Value *of_study = parameter(self->parameters, "test_masker");
  const char *study_name = applies(self, "test_masker") ? of_study->text : "none";
  if (own.name[0]) {
    REQUIRE(g_str_equal(study_name, "none"),
            "the trial has a masker, and so has the study (test_masker); give only one");
    if (find_noise(own.name, masker)) return PERCEPT_OK;
    g_autofree char *path = sound_path_from(own.folder, own.name);
    g_autofree char *label = g_build_filename(own.label, own.name, NULL);
    return find_masker_file(self, path, label, masker);
  }
  if (find_noise(study_name, masker)) return PERCEPT_OK;
  g_autofree char *path = value_path(of_study, of_study->text);
  return value_blame(of_study, find_masker_file(self, path, of_study->text, masker));
}

static Status find_masking(Playlist *self, OwnMasker own, Playing *playing) {
  const double study_snr = number_of(self, "test_snr");
  TRY(find_masker(self, own, &playing->masker));
  playing->onset = own.onset;
  playing->snr = isnan(own.snr) ? study_snr : own.snr;
  if (playing->masker == NO_MASKER) {
    const bool chosen = own.name[0] || parameter_is_stated(self->parameters, "test_masker");
    REQUIRE(chosen || isnan(playing->snr),
            "there is a ratio (snr or test_snr) but no masker to mix in; give masker or "
            "test_masker, which is none if the files have their noise already");
    return PERCEPT_OK;
  }
  REQUIRE(isnan(own.snr) || isnan(study_snr),
          "the trial has an snr, and so has the study (test_snr); give only one");
  REQUIRE(!isnan(playing->snr), "there is a masker but no ratio; give snr or test_snr, in dB");
  REQUIRE(fabs(playing->snr) <= WIDEST_SNR, "the snr must be from -%d to %d dB, not %g", WIDEST_SNR,
          WIDEST_SNR, playing->snr);
  if (playing->masker < 0 || isnan(own.onset)) return PERCEPT_OK;
  const double *seconds = bundle_get(self->list, "masker_seconds", NULL);
  REQUIRE(own.onset >= 0 && own.onset < seconds[playing->masker],
          "masker_onset is %g, but it is in seconds, and the masker lasts %g", own.onset,
          seconds[playing->masker]);
  return PERCEPT_OK;
}

Status playlist_add(Playlist *self, const SoundFile *file, OwnMasker own) {
  const double channels = number_of(self, "test_channels");
  Playing playing = {.channels = isnan(channels) ? 0 : (int)channels};
  TRY(find_masking(self, own, &playing));
  REQUIRE(file->is_posteriors || ear_hears_sound(self->ear),
          "%s is sound, but this ear was made from posteriors, and takes only those", file->path);
  REQUIRE(!file->is_posteriors || (playing.masker == NO_MASKER && !playing.channels),
          "a masker or a vocoder needs sound, and %s holds posteriors", file->path);
  self->frames += file->frames;
  REQUIRE(self->frames <= (int64_t)LONGEST_PLAYLIST_HOURS * FRAMES_AN_HOUR,
          "the recordings of one test are over the limit of %d hours", LONGEST_PLAYLIST_HOURS);
  sound_files_add(self->list, "played", file);
  bundle_add(self->list, "playings", &playing, sizeof playing);
  return PERCEPT_OK;
}

void playlist_clear(Playlist *self) { g_clear_pointer(&self->maskers, g_hash_table_unref); }

bool playlist_degrades(const Parameters *parameters) {
  return !parameter_is(parameters, "test_masker", "none") ||
         !parameter_is(parameters, "test_channels", "none");
}

int playlist_count(const Bundle *list) {
  return (int)bundle_count(list, "playings", sizeof(Playing));
}

/* A list as one rank plays it. */
typedef struct {
  SoundFile *files, *masker_files;
  const Playing *playings;
  RunKey key;
  int masker_count;
  Audio *maskers; /* each is read when it is first needed */
} Player;

static Player player_create(const Bundle *list, RunKey key) {
  Player self = {.files = sound_files_get(list, "played", NULL),
                 .playings = bundle_get(list, "playings", NULL),
                 .key = key};
  self.masker_files = sound_files_get(list, "maskers", &self.masker_count);
  self.maskers = g_new0(Audio, self.masker_count + 1);
  return self;
}

static void player_clear(Player *self) {
  for (int i = 0; i < self->masker_count; i++) audio_clear(&self->maskers[i]);
  g_free(self->maskers);
  g_free(self->masker_files);
  g_free(self->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Player, player_clear)

static Status add_masker(Player *self, Playing playing, Random *random, Audio *audio) {
  if (playing.masker < 0) {
    g_auto(Audio) noise =
        (playing.masker == WHITE ? noise_white : noise_speech_shaped)(audio->count, random);
    return audio_add_masker(audio, &noise, 0, playing.snr);
  }
  const SoundFile *file = &self->masker_files[playing.masker];
  Audio *masker = &self->maskers[playing.masker];
  if (!masker->samples) TRY(sound_file_audio(file, masker));
  const double drawn = random_uniform(random) * file->frames * FRAME_MS / 1000;
  TRY_AT(audio_add_masker(audio, masker, isnan(playing.onset) ? drawn : playing.onset, playing.snr),
         "%s: ", file->path);
  return PERCEPT_OK;
}

/* The onset is the experimenter's measurement, and the listener is not told it. */
static Status play(Player *self, int index, Audio *audio, double *onset) {
  const Playing playing = self->playings[index];
  Random random = random_stream(self->key, DRAW_PLAYING, index);
  TRY(sound_file_audio(&self->files[index], audio));
  *onset = 1000.0 * audio_onset(audio) / AUDIO_RATE;
  if (playing.masker != NO_MASKER) TRY(add_masker(self, playing, &random, audio));
  if (playing.channels) audio_vocode(audio, playing.channels, &random);
  return PERCEPT_OK;
}

static Status listen(Player *self, const Ear *ear, int index, Audio *audio, Frames *probabilities,
                     double *onset) {
  if (self->files[index].is_posteriors) {
    TRY(sound_file_posteriors(&self->files[index], ear->phones, probabilities));
    *onset = stretches_onset(probabilities);
    return PERCEPT_OK;
  }
  TRY(play(self, index, audio, onset));
  *probabilities = ear_hear(ear, audio);
  return PERCEPT_OK;
}

Status playlist_listen(const Bundle *list, int index, RunKey key, const Ear *ear, Audio *audio,
                       Frames *probabilities, double *onset) {
  g_auto(Player) player = player_create(list, key);
  return listen(&player, ear, index, audio, probabilities, onset);
}

/* Collective: every rank adds the recording that one of them has heard. */
static void share(MPI_Comm comm, int hearer, const Wiring *wiring, Frames own, double onset,
                  Sequences *sequences) {
  Frames heard = {own.values, own.count, wiring->ear->phone_count + 1};
  MPI_Bcast(&heard.count, 1, MPI_INT, hearer, comm);
  MPI_Bcast(&onset, 1, MPI_DOUBLE, hearer, comm);
  const size_t values = (size_t)heard.count * heard.width;
  g_autofree float *received = hearer == comm_rank(comm) ? NULL : g_new(float, values);
  if (received) heard.values = received;
  MPI_Bcast(heard.values, narrow(values), MPI_FLOAT, hearer, comm);
  stretches_of_recording(wiring, &heard, onset, sequences);
}

Status playlist_hear(const Bundle *list, const Wiring *wiring, Stages *stages,
                     Sequences *sequences) {
  MPI_Comm comm = stages->run->comm;
  g_auto(Player) player = player_create(list, stages->run->test_key);
  for (int first = 0; first < playlist_count(list); first += comm_size(comm)) {
    const int hearers = MIN(comm_size(comm), playlist_count(list) - first);
    g_auto(Audio) audio = {0};
    g_auto(Frames) own = {0};
    double onset = 0;
    Status status = stages_poll(stages, -1);
    if (status == PERCEPT_OK && comm_rank(comm) < hearers)
      status = listen(&player, wiring->ear, first + comm_rank(comm), &audio, &own, &onset);
    TRY(stages_agree(stages, status));
    for (int hearer = 0; hearer < hearers; hearer++)
      share(comm, hearer, wiring, own, onset, sequences);
  }
  return PERCEPT_OK;
}
