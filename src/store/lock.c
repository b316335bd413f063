#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

/* The ranks of a killed launcher live on for about a second. */
static const double PATIENCE_SECONDS = 2.5;
static const double SILENCE_SECONDS = 10, BEAT_SECONDS = 1, SETTLING_SECONDS = 0.2;
enum { LINE_BYTES = 256, RETRY_MICROSECONDS = 20000 };

/* The file is one line: the holder's machine, its process, a token, and the count. */
struct Lock {
  char *output, *path, *machine;
  char *holder; /* the line up to the count */
  int file;
  bool held;
  double checked;
  GThread *beater;
  GAsyncQueue *stop_requests; /* anything in it ends the thread that raises the count */
};

/* Equal only for processes that can check each other's process numbers. */
static char *machine_name(void) {
  g_autofree char *boot = NULL;
  g_autofree char *processes = g_file_read_link("/proc/self/ns/pid", NULL);
  if (!processes || !g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
    return g_uuid_string_random();
  return g_strconcat(g_strstrip(boot), "-", processes, NULL);
}

/* Through a fresh descriptor, for which NFS fetches what others wrote. An absent file is empty. */
static Status read_line(const Lock *lock, char line[LINE_BYTES]) {
  memset(line, 0, LINE_BYTES);
  const int file = open(lock->path, O_RDONLY | O_CLOEXEC);
  const bool read_it = file < 0 ? errno == ENOENT : read(file, line, LINE_BYTES - 1) >= 0;
  const int fault = errno;
  if (file >= 0) close(file);
  ENSURE(read_it, "%s: cannot read: %s", lock->path, g_strerror(fault));
  return PERCEPT_OK;
}

/* Finds out whether the file still names this job. */
static Status confirm(Lock *lock) {
  char line[LINE_BYTES];
  TRY(read_line(lock, line));
  lock->held = g_str_has_prefix(line, lock->holder);
  lock->checked = clock_seconds();
  return PERCEPT_OK;
}

static void *beat(void *context) {
  const Lock *lock = context;
  for (unsigned count = 1;
       !g_async_queue_timeout_pop(lock->stop_requests, (guint64)(BEAT_SECONDS * G_USEC_PER_SEC));
       count++) {
    /* Only the count is written, so that a job which lost the lock cannot put its name back. */
    char digits[16];
    const int bytes = g_snprintf(digits, sizeof digits, "%010u", count);
    if (pwrite(lock->file, digits, bytes, (off_t)strlen(lock->holder)) == bytes)
      (void)fdatasync(lock->file);
  }
  return NULL;
}

typedef enum { SYSTEM_LOCK_HELD, SYSTEM_LOCK_BUSY, SYSTEM_LOCK_ABSENT } SystemLock;

static SystemLock take_system_lock(const Lock *lock) {
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  const bool taken = fcntl(lock->file, F_OFD_SETLK, &whole) == 0;
  if (!taken && (errno == EACCES || errno == EAGAIN)) return SYSTEM_LOCK_BUSY;
  struct stat held, named; /* the last holder may have removed the file meanwhile */
  if (fstat(lock->file, &held) != 0 || stat(lock->path, &named) != 0 || held.st_ino != named.st_ino)
    return SYSTEM_LOCK_BUSY;
  return taken ? SYSTEM_LOCK_HELD : SYSTEM_LOCK_ABSENT;
}

/* Whether the holder in `line` is known to be gone, without waiting for its count. */
static bool has_ended(const Lock *lock, const char *line, SystemLock system) {
  if (!line[0]) return system == SYSTEM_LOCK_HELD;
  const size_t length = strlen(lock->machine);
  if (strncmp(line, lock->machine, length) != 0 || line[length] != ' ') return false;
  const pid_t process = (pid_t)g_ascii_strtoll(line + length, NULL, 10);
  return system == SYSTEM_LOCK_HELD || (process > 0 && kill(process, 0) != 0 && errno == ESRCH);
}

/* What a job that waits for the lock has seen of its holder. */
typedef struct {
  char line[LINE_BYTES];
  bool seen;
  double since;      /* when that line was first seen */
  double last_alive; /* when the holder last gave a sign */
} Watch;

/* Of two jobs that write their names at once, only the later finds its own afterwards. */
static Status claim(Lock *lock, bool contested) {
  g_autofree char *first = g_strconcat(lock->holder, "0000000000\n", NULL);
  ENSURE(pwrite(lock->file, first, strlen(first), 0) == (ssize_t)strlen(first),
         "%s: cannot write: %s", lock->path, g_strerror(errno));
  lock->held = !contested;
  if (!contested) return PERCEPT_OK;
  (void)fdatasync(lock->file);
  g_usleep((gulong)(SETTLING_SECONDS * G_USEC_PER_SEC));
  return confirm(lock);
}

static Status attempt(Lock *lock, Watch *watch) {
  lock->file = open(lock->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  const bool created = lock->file >= 0;
  const bool existed = !created && errno == EEXIST;
  if (existed) lock->file = open(lock->path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
  if (existed && lock->file < 0 && errno == ENOENT) return PERCEPT_OK;
  REQUIRE(lock->file >= 0, "%s: cannot write: %s", lock->path, g_strerror(errno));
  const double now = clock_seconds();
  const SystemLock system = take_system_lock(lock);
  if (system == SYSTEM_LOCK_BUSY) {
    watch->last_alive = now;
    return PERCEPT_OK;
  }
  if (created) {
    const Status claimed = claim(lock, false);
    if (claimed != PERCEPT_OK) unlink(lock->path);
    return claimed;
  }
  char line[LINE_BYTES];
  TRY(read_line(lock, line));
  if (has_ended(lock, line, system)) return claim(lock, system != SYSTEM_LOCK_HELD);
  if (watch->seen && g_str_equal(line, watch->line))
    return now > watch->since + SILENCE_SECONDS ? claim(lock, true) : PERCEPT_OK;
  if (watch->seen) watch->last_alive = now;
  memcpy(watch->line, line, sizeof line);
  watch->seen = true;
  watch->since = now;
  return PERCEPT_OK;
}

Status lock_acquire(const char *output, Lock **acquired) {
  Lock *lock = *acquired = g_new(Lock, 1);
  *lock = (Lock){.output = g_strdup(output),
                 .path = g_strconcat(output, ".lock", NULL),
                 .machine = machine_name(),
                 .file = -1,
                 .stop_requests = g_async_queue_new()};
  lock->holder = g_strdup_printf("%s %010d %08x ", lock->machine, getpid(), g_random_int());
  const double start = clock_seconds();
  for (Watch watch = {0};; g_usleep(RETRY_MICROSECONDS)) {
    TRY(attempt(lock, &watch));
    if (lock->held) break;
    if (lock->file >= 0) close(lock->file);
    lock->file = -1;
    REQUIRE(watch.last_alive < start + PATIENCE_SECONDS, "another job is already writing %s",
            output);
  }
  lock->checked = clock_seconds();
  g_autoptr(GError) error = NULL;
  lock->beater = g_thread_try_new("lock", beat, lock, &error);
  ENSURE(lock->beater, "%s: cannot lock: %s", output, error->message);
  return PERCEPT_OK;
}

Status lock_check(Lock *lock) {
  if (lock->held && clock_seconds() > lock->checked + BEAT_SECONDS) TRY(confirm(lock));
  ENSURE(lock->held, "another job has taken over %s, or its lock file was removed", lock->output);
  return PERCEPT_OK;
}

bool lock_is_held(const Lock *lock) { return lock->held; }

void lock_destroy(Lock *lock) {
  if (!lock) return;
  g_async_queue_push(lock->stop_requests, lock);
  if (lock->beater) g_thread_join(lock->beater);
  g_autofree char *message = g_strdup(error_message());
  if (lock->held && confirm(lock) != PERCEPT_OK) error_set("%s", message);
  if (lock->held) unlink(lock->path);
  if (lock->file >= 0) close(lock->file);
  g_async_queue_unref(lock->stop_requests);
  g_free(lock->holder);
  g_free(lock->machine);
  g_free(lock->path);
  g_free(lock->output);
  g_free(lock);
}
