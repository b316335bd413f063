#include "cohort/recordings/source.h"

#include <math.h>

#include "base/files.h"
#include "base/random.h"
#include "cohort/recordings/posteriors.h"
#include "tables/table.h"

static uint64_t checksum_of(GBytes *contents) {
  return hash_bytes(g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
}

static Status check_sound(GBytes *contents, SoundFile *file) {
  g_auto(Audio) audio = {0};
  TRY(audio_decode(file->path, contents, file->channel, &audio));
  file->frames = audio.count / (AUDIO_RATE / 1000 * FRAME_MS);
  file->fingerprint = fingerprint_of(&audio);
  return PERCEPT_OK;
}

/* A table is known by its values, in whatever form they are written. */
static Status check_posteriors(GBytes *contents, const char *const *phones, SoundFile *file) {
  g_auto(Frames) frames = {0};
  TRY(posteriors_parse(file->path, contents, phones, &frames));
  const size_t count = (size_t)frames.count * frames.width;
  g_autofree uint8_t *percents = g_new0(uint8_t, count);
  /* The offset keeps values of few digits away from the edges. */
  for (size_t i = 0; i < count; i++) percents[i] = (uint8_t)(100 * frames.values[i] + 0.4567F);
  file->frames = frames.count;
  file->fingerprint = fingerprint_of_data(percents, count);
  return PERCEPT_OK;
}

static Status check(Assets *assets, const char *label, const char *const *phones, SoundFile *file) {
  REQUIRE(!path_exists(file->path) || g_file_test(file->path, G_FILE_TEST_IS_REGULAR),
          "%s is not an ordinary file", file->path);
  g_autoptr(GBytes) contents = NULL;
  TRY(assets_read(assets, file->path, label, &contents));
  file->lent = assets_lent(assets, file->path);
  file->checksum = checksum_of(contents);
  return file->is_posteriors ? check_posteriors(contents, phones, file)
                             : check_sound(contents, file);
}

Status sound_file_check(Assets *assets, const char *label, const char *const *phones,
                        SoundFile *file) {
  g_autofree char *columns = file->is_posteriors ? g_strjoinv(" ", (char **)phones) : g_strdup("");
  g_autofree char *name =
      g_strdup_printf("%s\n%s\n%d\n%s", file->path, label, file->channel, columns);
  const SoundFile *known = assets_recall(assets, name);
  if (known) {
    const char *path = file->path;
    *file = *known;
    file->path = path;
    return PERCEPT_OK;
  }
  TRY(check(assets, label, phones, file));
  assets_remember(assets, name, file, sizeof *file);
  return PERCEPT_OK;
}

char *sound_path_from(const char *folder, const char *cell) {
  char *path = path_from(folder ? folder : ".", cell);
  if (!path_exists(path)) g_strdelimit(path, "\\", '/');
  return path;
}

Status sound_channel_from(const char *cell, int *channel) {
  enum { MOST_CHANNELS = 1024 };
  *channel = ANY_CHANNEL;
  if (!cell[0] || table_is_missing(cell)) return PERCEPT_OK;
  double number = 0;
  REQUIRE(table_to_number(cell, &number) && number == round(number) && number >= 1 &&
              number <= MOST_CHANNELS,
          "audio_channel is '%s', and must be a number: 1 for the left, 2 for the right", cell);
  *channel = (int)number;
  return PERCEPT_OK;
}

static char *lasting_path(const SoundFile *file) {
  const char *path = file->path;
  if (file->lent || g_path_is_absolute(path)) return g_strdup(path);
  g_autofree char *here = g_get_current_dir();
  return g_build_filename(here, path, NULL);
}

void sound_files_add(Bundle *bundle, const char *name, const SoundFile *file) {
  g_autofree char *paths = g_strconcat(name, " paths", NULL);
  g_autofree char *path = lasting_path(file);
  SoundFile stored = *file;
  stored.path = NULL;
  bundle_add(bundle, name, &stored, sizeof stored);
  bundle_add_text(bundle, paths, path);
}

SoundFile *sound_files_get(const Bundle *bundle, const char *name, int *count) {
  g_autofree char *paths_name = g_strconcat(name, " paths", NULL);
  size_t listed = 0;
  g_autofree const char **paths = bundle_texts(bundle, paths_name, &listed);
  SoundFile *files = g_memdup2(bundle_get(bundle, name, NULL), listed * sizeof *files);
  for (size_t i = 0; i < listed; i++) files[i].path = paths[i];
  if (count) *count = (int)listed;
  return files;
}

static Status read_again(const SoundFile *file, GBytes **contents) {
  if (file->lent) {
    *contents = lent_contents(file->lent);
    return PERCEPT_OK;
  }
  TRY_AT(file_read(file->path, contents), "every node must be able to read the recordings: ");
  REQUIRE(checksum_of(*contents) == file->checksum, "%s has changed since the job started",
          file->path);
  return PERCEPT_OK;
}

Status sound_file_audio(const SoundFile *file, Audio *audio) {
  g_autoptr(GBytes) contents = NULL;
  TRY(read_again(file, &contents));
  return audio_decode(file->path, contents, file->channel, audio);
}

Status sound_file_posteriors(const SoundFile *file, const char *const *phones,
                             Frames *probabilities) {
  g_autoptr(GBytes) contents = NULL;
  TRY(read_again(file, &contents));
  return posteriors_parse(file->path, contents, phones, probabilities);
}
