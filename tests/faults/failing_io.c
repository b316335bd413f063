/* Preloaded into percept, this makes the file system fail as cluster file systems do.

   FAIL_PREFIX  only paths that start so are affected
   FAIL_CALLS   any of: read write rename other lock
   FAIL_FROM    the first such call that fails, counting from 1
   FAIL_COUNT   how many fail; all that follow if it is unset
   FAIL_ERROR   their errno
   FAIL_SIGNAL  a signal that the process gets at such a call
   FAIL_LOG     a file that gets a line for each */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static long number(const char *name, long fallback) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : fallback;
}

static bool fails_on_path(const char *kind, const char *path) {
  static atomic_long calls;
  const char *prefix = getenv("FAIL_PREFIX"), *kinds = getenv("FAIL_CALLS");
  if (!prefix || !kinds || !strstr(kinds, kind) || strncmp(path, prefix, strlen(prefix)) != 0)
    return false;
  const long past = ++calls - number("FAIL_FROM", 1);
  if (past < 0 || past >= number("FAIL_COUNT", LONG_MAX)) return false;
  FILE *log = getenv("FAIL_LOG") ? fopen(getenv("FAIL_LOG"), "ae") : NULL;
  if (log) {
    fprintf(log, "%s %s\n", kind, path);
    fclose(log);
  }
  if (getenv("FAIL_SIGNAL")) raise((int)number("FAIL_SIGNAL", 0));
  errno = (int)number("FAIL_ERROR", EIO);
  return true;
}

static bool fails_on_file(const char *kind, int file) {
  char link[64], path[PATH_MAX] = "";
  const int before = errno;
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  const bool known = readlink(link, path, sizeof path - 1) > 0;
  errno = before;
  return known && fails_on_path(kind, path);
}

#define EXPORTED __attribute__((visibility("default")))
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define WRAP(Result, name, fails, parameters, ...)                                                 \
  EXPORTED Result name parameters { return (fails) ? -1 : REAL(name)(__VA_ARGS__); }
#define WRAP_AT(name, kind, Data)                                                                  \
  WRAP(ssize_t, name, fails_on_file(kind, file), (int file, Data data, size_t bytes, off_t at),    \
       file, data, bytes, at)

WRAP(ssize_t, read, fails_on_file("read", file), (int file, void *data, size_t bytes), file, data,
     bytes)
WRAP_AT(pread, "read", void *)
WRAP_AT(pread64, "read", void *)
WRAP(ssize_t, write, fails_on_file("write", file), (int file, const void *data, size_t bytes), file,
     data, bytes)
WRAP_AT(pwrite, "write", const void *)
WRAP_AT(pwrite64, "write", const void *)
WRAP(int, fsync, fails_on_file("write", file), (int file), file)
WRAP(int, fdatasync, fails_on_file("write", file), (int file), file)
WRAP(int, ftruncate, fails_on_file("write", file), (int file, off_t size), file, size)
WRAP(int, ftruncate64, fails_on_file("write", file), (int file, off_t size), file, size)
WRAP(int, rename, fails_on_path("rename", to), (const char *from, const char *to), from, to)
WRAP(int, stat, fails_on_path("other", path), (const char *path, struct stat *about), path, about)
WRAP(int, fstat, fails_on_file("other", file), (int file, struct stat *about), file, about)
WRAP(int, unlink, fails_on_path("other", path), (const char *path), path)
WRAP(int, flock, fails_on_file("lock", file), (int file, int operation), file, operation)

#define WRAP_WITH_OPTIONAL(name, First, fails)                                                     \
  EXPORTED int name(First first, int second, ...) {                                                \
    va_list rest;                                                                                  \
    va_start(rest, second);                                                                        \
    void *third = va_arg(rest, void *);                                                            \
    va_end(rest);                                                                                  \
    return (fails) ? -1 : REAL(name)(first, second, third);                                        \
  }

static bool is_locking(int command) { return command == F_SETLK || command == F_OFD_SETLK; }

WRAP_WITH_OPTIONAL(open, const char *, fails_on_path("other", first))
WRAP_WITH_OPTIONAL(fcntl, int, is_locking(second) && fails_on_file("lock", first))
