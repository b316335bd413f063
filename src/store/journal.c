#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

static const char MARK[4] = {'\xf7', 'P', 'J', '1'};
enum { HIGHEST_NUMBER = 1 << 24, SEARCH_CHUNK = 1 << 16 };

typedef struct {
  char mark[sizeof MARK];
  uint32_t number;
  uint64_t bytes, checksum; /* XXH3 of the payload, seeded with the number */
} Frame;

struct Journal {
  int file, damage;
  char *path;
  off_t end;
  size_t largest;
  bool unsynced;
  GArray *places; /* for each number, one more than its offset; 0 if absent */
};

static void remember(Journal *journal, const Frame *frame, off_t at) {
  if (frame->number >= journal->places->len) g_array_set_size(journal->places, frame->number + 1);
  off_t *place = &g_array_index(journal->places, off_t, frame->number);
  if (!*place) *place = at + 1;
  journal->largest = MAX(journal->largest, frame->bytes);
  journal->end = at + (off_t)(sizeof *frame + frame->bytes);
}

/* The payload of an intact entry at `at`, or NULL. */
static char *read_entry(int file, off_t at, off_t size, Frame *frame) {
  if (pread(file, frame, sizeof *frame, at) != sizeof *frame ||
      memcmp(frame->mark, MARK, sizeof MARK) != 0 || frame->number > HIGHEST_NUMBER ||
      frame->bytes > (uint64_t)(size - at))
    return NULL;
  g_autofree char *payload = g_malloc(frame->bytes + 1);
  if (pread(file, payload, frame->bytes, at + (off_t)sizeof *frame) != (ssize_t)frame->bytes ||
      XXH3_64bits_withSeed(payload, frame->bytes, frame->number) != frame->checksum)
    return NULL;
  return g_steal_pointer(&payload);
}

static off_t next_mark(int file, off_t at, off_t size) {
  for (char chunk[SEARCH_CHUNK]; at < size; at += SEARCH_CHUNK - (off_t)sizeof MARK) {
    const ssize_t got = pread(file, chunk, sizeof chunk, at);
    const char *found = got > 0 ? memmem(chunk, got, MARK, sizeof MARK) : NULL;
    if (found) return at + (found - chunk);
  }
  return size;
}

Status journal_open(const char *path, JournalMode mode, Journal **opened) {
  const int flags[] = {O_RDONLY, O_RDWR | O_CREAT, O_RDWR | O_CREAT | O_TRUNC};
  Journal *journal = *opened = g_new0(Journal, 1);
  journal->path = g_strdup(path);
  journal->places = g_array_new(FALSE, TRUE, sizeof(off_t));
  journal->file = open(path, flags[mode] | O_CLOEXEC, 0666);
  ENSURE(journal->file >= 0, "%s: cannot open: %s", path, g_strerror(errno));
  const off_t size = lseek(journal->file, 0, SEEK_END);
  for (off_t at = 0; at < size;) {
    Frame frame;
    g_autofree char *payload = read_entry(journal->file, at, size, &frame);
    if (payload)
      remember(journal, &frame, at);
    else
      journal->damage += at == journal->end;
    at = payload ? journal->end : next_mark(journal->file, at + 1, size);
  }
  ENSURE(mode == JOURNAL_READ || ftruncate(journal->file, journal->end) == 0,
         "%s: cannot write: %s", path, g_strerror(errno));
  return PERCEPT_OK;
}

void journal_destroy(Journal *journal) {
  if (!journal) return;
  if (journal->file >= 0) close(journal->file);
  g_array_unref(journal->places);
  g_free(journal->path);
  g_free(journal);
}

static bool write_at(int file, const char *data, size_t bytes, off_t at) {
  while (bytes) {
    const ssize_t written = pwrite(file, data, bytes, at);
    if (written < 0) return false;
    data += written, bytes -= written, at += written;
  }
  return true;
}

Status journal_append(Journal *journal, int number, const void *data, size_t bytes) {
  Frame frame = {.number = number, .bytes = bytes};
  frame.checksum = XXH3_64bits_withSeed(data, bytes, number);
  memcpy(frame.mark, MARK, sizeof MARK);
  ENSURE(write_at(journal->file, (const char *)&frame, sizeof frame, journal->end) &&
             write_at(journal->file, data, bytes, journal->end + (off_t)sizeof frame),
         "%s: cannot write: %s", journal->path, g_strerror(errno));
  remember(journal, &frame, journal->end);
  journal->unsynced = true;
  return PERCEPT_OK;
}

Status journal_append_bundle(Journal *journal, int number, const Bundle *bundle) {
  g_autoptr(GBytes) packed = bundle_pack(bundle);
  return journal_append(journal, number, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
}

Status journal_sync(Journal *journal) {
  ENSURE(!journal->unsynced || fdatasync(journal->file) == 0, "%s: cannot write: %s", journal->path,
         g_strerror(errno));
  journal->unsynced = false;
  return PERCEPT_OK;
}

void journal_rename(Journal *journal, const char *path) {
  g_free(journal->path);
  journal->path = g_strdup(path);
}

bool journal_has(const Journal *journal, int number) {
  return number < journal_span(journal) && g_array_index(journal->places, off_t, number);
}

Status journal_load(const Journal *journal, int number, Bundle **bundle) {
  Frame frame;
  g_autofree char *payload = read_entry(
      journal->file, g_array_index(journal->places, off_t, number) - 1, journal->end, &frame);
  *bundle = payload ? bundle_unpack(payload, frame.bytes) : NULL;
  ENSURE(*bundle, "%s: entry %d changed while the journal was open", journal->path, number);
  return PERCEPT_OK;
}

int journal_span(const Journal *journal) { return (int)journal->places->len; }
size_t journal_largest_entry(const Journal *journal) { return journal->largest; }
int journal_damage(const Journal *journal) { return journal->damage; }
