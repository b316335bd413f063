/* Sound files, through libsndfile and libsoxr. */
#include <math.h>
#include <sndfile.h>
#include <soxr.h>

#include "base/files.h"
#include "sound/audio.h"

enum { LOWEST_RATE = 4000, HIGHEST_RATE = 768000, SHORTEST_MS = 20, MOST_SAMPLES = 1 << 27 };
/* A channel with less than this share of the loudest one's power is unused. */
static const double UNUSED_CHANNEL = 1e-4;
/* Channels that correlate so well hold one sound. */
static const double LIKE_CHANNELS = 0.95;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SNDFILE, sf_close)

typedef struct {
  const char *data;
  sf_count_t size, at;
} Memory;

static sf_count_t memory_size(void *memory) { return ((Memory *)memory)->size; }
static sf_count_t memory_tell(void *memory) { return ((Memory *)memory)->at; }

static sf_count_t memory_seek(sf_count_t offset, int whence, void *context) {
  Memory *memory = context;
  const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? memory->at : memory->size;
  if (offset < -from || offset > SF_COUNT_MAX - from) return -1;
  memory->at = from + offset;
  return memory->at;
}

static sf_count_t memory_read(void *to, sf_count_t wanted, void *context) {
  Memory *memory = context;
  const sf_count_t count = MIN(wanted, memory->size - memory->at);
  if (count <= 0) return 0;
  memcpy(to, memory->data + memory->at, count);
  memory->at += count;
  return count;
}

/* What follows `field` in the text header of a NIST SPHERE file, or NULL. */
static const char *sphere_field(const Memory *memory, const char *field) {
  enum { HEADER_BYTES = 1024 };
  if (memory->size < HEADER_BYTES || !g_str_has_prefix(memory->data, "NIST_1A")) return NULL;
  const char *at = g_strstr_len(memory->data, HEADER_BYTES, field);
  return at ? at + strlen(field) : NULL;
}

/* libsndfile reads what there is of a file that was cut short, and tells of it only in its log. A
   program that wrote to a pipe could not know the size, and gave one of about 2 or 4 GB. */
static bool log_tells_of_cut(SNDFILE *file) {
  enum { UNKNOWN_SIZE = 0x7f000000 };
  char log[1 << 14] = "";
  sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
  g_autoptr(GRegex) sizes =
      g_regex_new("^ *(?:data|SSND|Data Size|riff) *: (\\d+) \\(should be (\\d+)\\)",
                  G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(sizes, log, 0, &match)) return false;
  g_autofree char *stated = g_match_info_fetch(match, 1);
  g_autofree char *found = g_match_info_fetch(match, 2);
  const double stated_bytes = g_ascii_strtod(stated, NULL);
  return stated_bytes < UNKNOWN_SIZE && stated_bytes > g_ascii_strtod(found, NULL) + 1;
}

/* Whether a whole page marks the end of the stream (RFC 3533). libsndfile's log says of some short
   files that none does when one does. */
static bool ogg_has_end(const Memory *memory) {
  enum { FLAGS = 5, END_OF_STREAM = 4, SEGMENT_COUNT = 26, HEADER = 27 };
  for (sf_count_t at = 0; at + HEADER <= memory->size;) {
    const uint8_t *page = (const uint8_t *)memory->data + at;
    at += HEADER + page[SEGMENT_COUNT];
    if (memcmp(page, "OggS", 4) != 0 || at > memory->size) return false;
    for (int segment = 0; segment < page[SEGMENT_COUNT]; segment++) at += page[HEADER + segment];
    if (page[FLAGS] & END_OF_STREAM) return at <= memory->size;
  }
  return false;
}

static bool is_cut_short(SNDFILE *file, const SF_INFO *info, const Memory *memory, int frames) {
  const char *stated = sphere_field(memory, "sample_count -i ");
  /* It counts the samples of one channel, though some corpora give those of all. */
  const double count = stated ? g_ascii_strtod(stated, NULL) : 0;
  if (stated) return count > frames && count != (double)frames * info->channels;
  const int container = info->format & SF_FORMAT_TYPEMASK;
  if (container == SF_FORMAT_OGG && !ogg_has_end(memory)) return true;
  const bool length_is_exact = info->frames != SF_COUNT_MAX && container != SF_FORMAT_MPEG;
  return sf_error(file) || (length_is_exact && frames < info->frames) || log_tells_of_cut(file);
}

static Status check_length(const SF_INFO *info, sf_count_t frames) {
  REQUIRE(frames <= (sf_count_t)LONGEST_AUDIO_SECONDS * info->samplerate,
          "it is longer than the limit of %d minutes; cut it into utterances",
          LONGEST_AUDIO_SECONDS / 60);
  REQUIRE(frames * info->channels <= MOST_SAMPLES,
          "its %d channels have more than the limit of %d samples", info->channels, MOST_SAMPLES);
  return PERCEPT_OK;
}

/* The header's length may be unknown or wrong, so memory is taken as the samples come. */
static Status read_samples(SNDFILE *file, const SF_INFO *info, GArray *samples) {
  enum { BLOCK = 4096 };
  if (info->frames != SF_COUNT_MAX) TRY(check_length(info, info->frames));
  for (sf_count_t frames = 0, got = BLOCK; got == BLOCK;) {
    const guint before = samples->len;
    g_array_set_size(samples, before + BLOCK * info->channels);
    got = sf_readf_float(file, &g_array_index(samples, float, before), BLOCK);
    frames += got;
    g_array_set_size(samples, frames * info->channels);
    TRY(check_length(info, frames));
  }
  for (guint i = 0; i < samples->len; i++)
    REQUIRE(fabsf(g_array_index(samples, float, i)) < 1e12F,
            "sample %u is not a number, or is far beyond full scale", i / info->channels + 1);
  return PERCEPT_OK;
}

typedef struct {
  const float *samples;
  int frames, channels;
} Interleaved;

static double covariance(const Interleaved *sound, int one, int other) {
  double sum_one = 0, sum_other = 0, products = 0;
  for (int i = 0; i < sound->frames; i++) {
    const float *frame = sound->samples + (size_t)i * sound->channels;
    const double a = (double)frame[one] - sound->samples[one];
    const double b = (double)frame[other] - sound->samples[other];
    sum_one += a;
    sum_other += b;
    products += a * b;
  }
  return (products - sum_one * sum_other / sound->frames) / sound->frames;
}

/* The loudest, from 0, if the others are like it or unused. */
static Status choose_channel(const Interleaved *sound, int *chosen) {
  *chosen = 0;
  if (sound->channels == 1) return PERCEPT_OK;
  g_autofree double *powers = g_new0(double, sound->channels);
  for (int c = 0; c < sound->channels; c++) {
    powers[c] = covariance(sound, c, c);
    if (powers[c] > powers[*chosen]) *chosen = c;
  }
  for (int c = 0; c < sound->channels; c++) {
    if (powers[c] <= UNUSED_CHANNEL * powers[*chosen]) continue;
    const double likeness = covariance(sound, c, *chosen) / sqrt(powers[c] * powers[*chosen]);
    REQUIRE(fabs(likeness) >= LIKE_CHANNELS,
            "its channels %d and %d differ (r = %.2f); which is to be heard? Give its number in a "
            "table's column audio_channel, or save it alone, as 'sox IN OUT remix 1' does",
            MIN(c, *chosen) + 1, MAX(c, *chosen) + 1, likeness);
  }
  return PERCEPT_OK;
}

/* The widest swing of mere dither or rounding, in a file of this depth. */
static float swing_of_silence(const SF_INFO *info) {
  switch (info->format & SF_FORMAT_SUBMASK) {
  case SF_FORMAT_PCM_S8:
  case SF_FORMAT_PCM_U8:
    return 0x1p-6F;
  case SF_FORMAT_ULAW:
  case SF_FORMAT_ALAW:
    return 0x1p-10F;
  case SF_FORMAT_PCM_24:
  case SF_FORMAT_PCM_32:
  case SF_FORMAT_FLOAT:
  case SF_FORMAT_DOUBLE:
    return 0x1p-21F;
  default:
    return 0x1p-13F;
  }
}

static bool is_silent(const float *samples, size_t count, const SF_INFO *info) {
  float least = INFINITY, most = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    least = MIN(least, samples[i]);
    most = MAX(most, samples[i]);
  }
  return most - least <= swing_of_silence(info);
}

static Status resample(const float *samples, int count, int rate, Audio *audio) {
  if (rate == AUDIO_RATE) {
    *audio = audio_copy(&(Audio){(float *)samples, count});
    return PERCEPT_OK;
  }
  const size_t wanted = (size_t)llround((double)count * AUDIO_RATE / rate);
  g_autofree float *resampled = g_new0(float, wanted);
  const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
  soxr_error_t error = soxr_oneshot(rate, AUDIO_RATE, 1, samples, count, NULL, resampled, wanted,
                                    NULL, NULL, &quality, NULL);
  ENSURE(!error, "cannot resample: %s", error);
  *audio = (Audio){g_steal_pointer(&resampled), (int)wanted};
  return PERCEPT_OK;
}

static Status take_channel(GArray *samples, const SF_INFO *info, int channel, Audio *audio) {
  float *values = (float *)samples->data;
  const Interleaved sound = {values, (int)(samples->len / info->channels), info->channels};
  REQUIRE(!is_silent(values, samples->len, info), "it is silent");
  REQUIRE(channel <= info->channels, "it has no channel %d, only %d", channel, info->channels);
  int chosen = channel - 1;
  if (channel == ANY_CHANNEL) TRY(choose_channel(&sound, &chosen));
  for (int i = 0; i < sound.frames; i++) values[i] = values[(size_t)i * sound.channels + chosen];
  REQUIRE(!is_silent(values, sound.frames, info), "its channel %d is silent", chosen + 1);
  return resample(values, sound.frames, info->samplerate, audio);
}

static Status decode(Memory *memory, int channel, Audio *audio) {
  REQUIRE(memory->size, "the file is empty");
  REQUIRE(!sphere_field(memory, "embedded-shorten"),
          "it is NIST SPHERE compressed with shorten; the LDC's sph2pipe expands it");
  SF_VIRTUAL_IO access = {memory_size, memory_seek, memory_read, NULL, memory_tell};
  SF_INFO info = {0};
  g_autoptr(SNDFILE) file = sf_open_virtual(&access, SFM_READ, &info, memory);
  REQUIRE(file, "it is truncated, or is not sound in a format such as WAV, FLAC or Ogg (%s)",
          sf_strerror(NULL));
  REQUIRE(info.samplerate >= LOWEST_RATE && info.samplerate <= HIGHEST_RATE,
          "its sample rate of %d Hz is not between %d and %d", info.samplerate, LOWEST_RATE,
          HIGHEST_RATE);
  g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(float));
  TRY(read_samples(file, &info, samples));
  const int frames = (int)(samples->len / info.channels);
  const double seconds = (double)frames / info.samplerate;
  REQUIRE(!is_cut_short(file, &info, memory, frames),
          "the sound breaks off after %.2f s; is the file truncated?", seconds);
  REQUIRE(frames, "the file is empty: it has a header and no sound");
  REQUIRE(seconds * 1000 >= SHORTEST_MS, "it lasts %.1f ms, and at least %d are needed",
          seconds * 1000, SHORTEST_MS);
  return take_channel(samples, &info, channel, audio);
}

Status audio_decode(const char *path, GBytes *contents, int channel, Audio *audio) {
  Memory memory = {g_bytes_get_data(contents, NULL), (sf_count_t)g_bytes_get_size(contents)};
  TRY_AT(decode(&memory, channel, audio), "%s: ", path);
  return PERCEPT_OK;
}

Status audio_read(const char *path, Audio *audio) {
  g_autoptr(GBytes) contents = NULL;
  TRY(file_read(path, &contents));
  return audio_decode(path, contents, ANY_CHANNEL, audio);
}
