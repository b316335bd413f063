/* Shows what percept makes of sound files and corpora, for tests/e2e/test_sound*.py.

     samples FILE [CHANNEL]           mix FILE MASKER ONSET SNR       vocode FILE CHANNELS
     noise white|speech_shaped COUNT  posteriors FILE PHONE...        write floats
     fingerprints FILE...                                             writes bytes
     onset FILE                       corpus training|testing KEY=VALUE...     write text */
#include <stdio.h>

#include "base/files.h"
#include "cohort/cohort.h"
#include "cohort/recordings/posteriors.h"
#include "cohort/recordings/recordings.h"
#include "cohort/words/vocabulary.h"
#include "sound/masker.h"
#include "sound/vocoder.h"
#include "study/design.h"

static Status write_floats(const float *values, size_t count) {
  ENSURE(fwrite(values, sizeof *values, count, stdout) == count, "cannot write");
  return PERCEPT_OK;
}

static double number(const char *text) { return text ? g_ascii_strtod(text, NULL) : 0; }

static Status samples(char **arguments) {
  g_autoptr(GBytes) contents = NULL;
  g_auto(Audio) audio = {0};
  TRY(file_read(arguments[0], &contents));
  TRY(audio_decode(arguments[0], contents, (int)number(arguments[1]), &audio));
  return write_floats(audio.samples, audio.count);
}

static Status mix(char **arguments) {
  g_auto(Audio) speech = {0};
  g_auto(Audio) masker = {0};
  TRY(audio_read(arguments[0], &speech));
  TRY(audio_read(arguments[1], &masker));
  TRY(audio_add_masker(&speech, &masker, number(arguments[2]), number(arguments[3])));
  return write_floats(speech.samples, speech.count);
}

static Status vocode(char **arguments) {
  g_auto(Audio) audio = {0};
  TRY(audio_read(arguments[0], &audio));
  audio_vocode(&audio, (int)number(arguments[1]), &(Random){1});
  return write_floats(audio.samples, audio.count);
}

static Status noise(char **arguments) {
  const int count = (int)number(arguments[1]);
  Random random = {1};
  g_auto(Audio) audio = g_str_equal(arguments[0], "white") ? noise_white(count, &random)
                                                           : noise_speech_shaped(count, &random);
  return write_floats(audio.samples, audio.count);
}

static Status posteriors(char **arguments) {
  g_autoptr(GBytes) contents = NULL;
  g_auto(Frames) frames = {0};
  TRY(file_read(arguments[0], &contents));
  TRY(posteriors_parse(arguments[0], contents, (const char *const *)arguments + 1, &frames));
  return write_floats(frames.values, (size_t)frames.count * frames.width);
}

static Status fingerprints(char **paths) {
  for (; *paths; paths++) {
    g_auto(Audio) audio = {0};
    TRY(audio_read(*paths, &audio));
    const Fingerprint print = fingerprint_of(&audio);
    ENSURE(fwrite(&print, sizeof print, 1, stdout) == 1, "cannot write");
  }
  return PERCEPT_OK;
}

static Status onset(char **paths) {
  for (; *paths; paths++) {
    g_auto(Audio) audio = {0};
    TRY(audio_read(*paths, &audio));
    printf("%d\n", audio_onset(&audio));
  }
  return PERCEPT_OK;
}

static void print_word(const RecordedWord *word, const char *const *phones) {
  printf("%s=", word->spelling);
  for (int f = 0; f < word->pronunciation_count; f++)
    for (int p = 0; p < word->pronunciations[f].length; p++)
      printf("%s%s", p ? "." : f ? "|" : "", phones[word->pronunciations[f].phones[p]]);
  if (word->end) printf("@%d-%d", word->begin, word->end);
}

/* Its name, talker, frames, words and phones, between tabs. */
static Status print_recording(const Recording *recording, const char *const *phones) {
  g_auto(Audio) audio = {0};
  if (!recording->file.is_posteriors) TRY(sound_file_audio(&recording->file, &audio));
  g_autofree char *name = g_path_get_basename(recording->file.path);
  printf("%s\t%s\t%d\t", name, recording->talker, recording->file.frames);
  for (int w = 0; w < recording->word_count; w++) {
    printf("%s", w ? " " : "");
    print_word(&recording->words[w], phones);
  }
  printf("\t");
  for (int p = 0; p < recording->phone_count; p++) {
    const RecordedPhone *phone = &recording->phones[p];
    printf("%s%s@%d-%d", p ? " " : "", phone->phone == FOREIGN_PHONE ? "?" : phones[phone->phone],
           phone->begin, phone->end);
  }
  printf("\n");
  return PERCEPT_OK;
}

static Status corpus(char **arguments) {
  const CorpusUse use = g_str_equal(arguments[0], "testing") ? FOR_TESTING : FOR_TRAINING;
  g_autoptr(Study) study = study_create(&COHORT_MODEL);
  for (char **setting = arguments + 1; *setting; setting++) {
    g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
    TRY(study_set(study, parts[0], parts[1], (Source){0}));
  }
  const Parameters parameters = design_parameters(study, 0);
  g_autoptr(Assets) assets = assets_create();
  g_autoptr(Bundle) product = bundle_create();
  TRY(vocabulary_prepare(&parameters, assets));
  const Value *value = parameter(&parameters, use == FOR_TESTING ? "test_corpus" : "recordings");
  TRY(recordings_read(&parameters, assets, value, use, product));
  g_autofree const char **phones = vocabulary_phones(&parameters, assets);
  g_auto(Recordings) recordings = recordings_of(product);
  for (int r = 0; r < recordings.count; r++) TRY(print_recording(&recordings.list[r], phones));
  ENSURE(fflush(stdout) == 0, "cannot write");
  (void)fputs(assets_notes(assets), stderr);
  return PERCEPT_OK;
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    Status (*run)(char **arguments);
  } COMMANDS[] = {{"samples", samples},       {"mix", mix},
                  {"vocode", vocode},         {"noise", noise},
                  {"posteriors", posteriors}, {"fingerprints", fingerprints},
                  {"onset", onset},           {"corpus", corpus}};
  for (size_t c = 0; count > 2 && c < G_N_ELEMENTS(COMMANDS); c++) {
    if (!g_str_equal(arguments[1], COMMANDS[c].name)) continue;
    if (COMMANDS[c].run(arguments + 2) == PERCEPT_OK) return 0;
    (void)fprintf(stderr, "%s\n", error_message());
    return 2;
  }
  return 1;
}
