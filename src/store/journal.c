#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/files.h"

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

/* Leaves `*payload` NULL unless an intact entry is at `at`. */
static Status read_entry(const Journal *journal, off_t at, off_t size, Frame *frame,
                         char **payload) {
  const off_t start = at + (off_t)sizeof *frame;
  if (start > size) return PERCEPT_OK;
  TRY(file_read_at(journal->file, journal->path, frame, sizeof *frame, at));
  if (memcmp(frame->mark, MARK, sizeof MARK) != 0 || frame->number > HIGHEST_NUMBER ||
      frame->bytes > (uint64_t)(size - start))
    return PERCEPT_OK;
  g_autofree char *data = g_malloc(frame->bytes + 1);
  TRY(file_read_at(journal->file, journal->path, data, frame->bytes, start));
  if (XXH3_64bits_withSeed(data, frame->bytes, frame->number) == frame->checksum)
    *payload = g_steal_pointer(&data);
  return PERCEPT_OK;
}

/* Moves `*at` on to the next mark, or to the end. */
static Status find_mark(const Journal *journal, off_t size, off_t *at) {
  for (char chunk[SEARCH_CHUNK]; *at < size; *at += SEARCH_CHUNK - (off_t)sizeof MARK) {
    const size_t bytes = MIN(SEARCH_CHUNK, size - *at);
    TRY(file_read_at(journal->file, journal->path, chunk, bytes, *at));
    const char *found = memmem(chunk, bytes, MARK, sizeof MARK);
    if (!found) continue;
    *at += found - chunk;
    break;
  }
  return PERCEPT_OK;
}

static Status scan(Journal *journal) {
  struct stat about;
  ENSURE(fstat(journal->file, &about) == 0, "%s: cannot read: %s", journal->path,
         g_strerror(errno));
  for (off_t at = 0; at < about.st_size;) {
    Frame frame;
    g_autofree char *payload = NULL;
    TRY(read_entry(journal, at, about.st_size, &frame, &payload));
    if (payload) {
      remember(journal, &frame, at);
      at = journal->end;
      continue;
    }
    journal->damage += at == journal->end;
    at++;
    TRY(find_mark(journal, about.st_size, &at));
  }
  return PERCEPT_OK;
}

Status journal_continue(Journal *journal) {
  const int file = open(journal->path, O_RDWR | O_CLOEXEC);
  ENSURE(file >= 0, "%s: cannot write: %s", journal->path, g_strerror(errno));
  close(journal->file);
  journal->file = file;
  ENSURE(ftruncate(file, journal->end) == 0, "%s: cannot write: %s", journal->path,
         g_strerror(errno));
  return PERCEPT_OK;
}

Status journal_open(const char *path, JournalMode mode, Journal **opened) {
  const int flags[] = {O_RDONLY, O_RDONLY | O_CREAT, O_RDWR | O_CREAT | O_EXCL};
  Journal *journal = *opened = g_new0(Journal, 1);
  journal->path = g_strdup(path);
  journal->places = g_array_new(FALSE, TRUE, sizeof(off_t));
  if (mode == JOURNAL_REPLACE) unlink(path);
  journal->file = open(path, flags[mode] | O_CLOEXEC, 0666);
  ENSURE(journal->file >= 0, "%s: cannot open: %s", path, g_strerror(errno));
  TRY(scan(journal));
  return mode == JOURNAL_APPEND ? journal_continue(journal) : PERCEPT_OK;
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
    data += written;
    bytes -= written;
    at += written;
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
  g_autofree char *payload = NULL;
  TRY(read_entry(journal, g_array_index(journal->places, off_t, number) - 1, journal->end, &frame,
                 &payload));
  *bundle = payload ? bundle_unpack(payload, frame.bytes) : NULL;
  ENSURE(*bundle, "%s: entry %d changed while the journal was open", journal->path, number);
  return PERCEPT_OK;
}

int journal_span(const Journal *journal) { return (int)journal->places->len; }
size_t journal_largest_entry(const Journal *journal) { return journal->largest; }
int journal_damage(const Journal *journal) { return journal->damage; }
