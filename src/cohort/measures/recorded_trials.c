#include "cohort/measures/recorded_trials.h"

#include "cohort/measures/leaks.h"

typedef struct {
  const Trials *trials;
  const TrialColumns *columns;
  Playlist playlist;
  Leaks leaks;
  double *onsets, *ratios; /* NULL without the column */
} Reader;

static void reader_clear(Reader *in) {
  playlist_clear(&in->playlist);
  leaks_clear(&in->leaks);
  g_free(in->onsets);
  g_free(in->ratios);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static const char *filled_cell(const Table *table, int row, int column) {
  const char *cell = column < 0 ? "" : table_cell(table, row, column);
  return table_is_missing(cell) ? "" : cell;
}

static Status add_recording(Reader *in, int row) {
  const Table *table = in->trials->table;
  const Ear *ear = in->playlist.ear;
  REQUIRE(!filled_cell(table, row, in->columns->phones)[0],
          "the trial has phones, in a table of recordings; rename that column if it only describes "
          "them, or give the trials of phones a table of their own");
  REQUIRE(!filled_cell(table, row, in->columns->ask_phones)[0],
          "phones are judged only where they are written; to compare words that differ in a phone, "
          "give them as trial_roles");
  const char *audio = filled_cell(table, row, in->columns->audio);
  const char *posteriors = filled_cell(table, row, in->columns->posteriors);
  REQUIRE(audio[0] || posteriors[0], "the trial has no recording, though others in the table do");
  REQUIRE(!audio[0] || !posteriors[0], "the trial has both audio and posteriors; give only one");
  const char *written = audio[0] ? audio : posteriors;
  g_autofree char *folder = trials_folder(in->trials, written);
  g_autofree char *path = sound_path_from(folder, written);
  g_autofree char *label = g_build_filename(in->trials->label, written, NULL);
  SoundFile file = {.path = path, .is_posteriors = !audio[0]};
  TRY(sound_channel_from(filled_cell(table, row, in->columns->audio_channel), &file.channel));
  TRY(sound_file_check(in->playlist.assets, label, ear->phones, &file));
  bundle_add_text(in->playlist.list, "files", written);
  const double seconds = file.frames * FRAME_MS / 1000.0;
  REQUIRE(seconds <= LONGEST_TRIAL_SECONDS, "%s lasts %.0f s, and a trial may last %d", file.path,
          seconds, LONGEST_TRIAL_SECONDS);
  const char *masker = filled_cell(table, row, in->columns->masker);
  g_autofree char *masker_folder = trials_folder(in->trials, masker);
  const OwnMasker own = {.name = masker,
                         .folder = masker_folder,
                         .label = in->trials->label,
                         .onset = in->onsets ? in->onsets[row] : NAN,
                         .snr = in->ratios ? in->ratios[row] : NAN};
  TRY(playlist_add(&in->playlist, &file, own));
  leaks_add(&in->leaks, &file, filled_cell(table, row, in->columns->talker));
  return PERCEPT_OK;
}

static void warn_of_leaks(const Trials *trials, const Bundle *stimuli, Assets *assets) {
  int leaks = 0, first = 0;
  for (int row = trials->table->rows - 1; row >= 0; row--) {
    if (trial_is_a_test(stimuli, row)) continue;
    leaks++;
    first = row;
  }
  if (leaks)
    assets_warn(assets,
                "%s: recordings that the ear learnt from are no test, so they have no `correct`: "
                "%d of %d, such as that on line %d.",
                trials->label, leaks, trials->table->rows, table_line(trials->table, first));
}

Status recorded_trials_read(const Parameters *parameters, Assets *assets, const Ear *loaded,
                            const Trials *trials, const TrialColumns *columns, Bundle *stimuli) {
  const Table *table = trials->table;
  g_autoptr(Ear) planned = NULL;
  if (!loaded) TRY(ear_preview(parameters, assets, &planned));
  const Ear *ear = loaded ? loaded : planned;
  REQUIRE(ear, "the model's file has lost its ear");
  g_auto(Reader) in = {trials, columns, .playlist = {parameters, assets, ear, stimuli},
                       .leaks = leaks_create(ear)};
  if (columns->masker_onset >= 0) TRY(table_numbers(table, columns->masker_onset, &in.onsets));
  if (columns->snr >= 0) TRY(table_numbers(table, columns->snr, &in.ratios));
  for (int row = 0; row < table->rows; row++)
    TRY_AT(add_recording(&in, row), "%s:%d: ", table->path, table_line(table, row));
  for (int row = 0; row < table->rows; row++) {
    bundle_add_int(stimuli, "trained_on", leaks_trained_on(&in.leaks, row));
    bundle_add_float(stimuli, "heard_talker", leaks_heard_talker(&in.leaks, row));
  }
  warn_of_leaks(trials, stimuli, assets);
  return PERCEPT_OK;
}

bool trial_is_a_test(const Bundle *stimuli, int trial) {
  const int *trained_on = bundle_get(stimuli, "trained_on", NULL);
  return !trained_on || !trained_on[trial];
}

void recorded_trials_describe(const Bundle *stimuli, Bundle *record) {
  const float *heard_talker = bundle_get(stimuli, "heard_talker", NULL);
  double leaks = 0, of_heard = 0, of_unheard = 0;
  for (int trial = 0; trial < playlist_count(stimuli); trial++) {
    const bool is_test = trial_is_a_test(stimuli, trial);
    bundle_add_int(record, "trial_trained_on", !is_test);
    bundle_add_float(record, "trial_heard_talker", heard_talker[trial]);
    leaks += !is_test;
    of_heard += is_test && heard_talker[trial] == 1;
    of_unheard += heard_talker[trial] == 0;
  }
  bundle_add_double(record, "trials_trained_on", leaks);
  bundle_add_double(record, "trials_of_heard_talkers", of_heard);
  bundle_add_double(record, "trials_of_unheard_talkers", of_unheard);
}

void recorded_trials_score(const Bundle *stimuli, const char *correct, bool heard,
                           const char *output, Bundle *record) {
  const float *heard_talker = bundle_get(stimuli, "heard_talker", NULL);
  const float *marks = bundle_get(record, correct, NULL);
  double count = 0, right = 0;
  for (int trial = 0; trial < playlist_count(stimuli); trial++) {
    if (heard_talker[trial] != (float)heard || isnan(marks[trial])) continue;
    count++;
    right += marks[trial];
  }
  if (count) bundle_add_double(record, output, right / count);
}
