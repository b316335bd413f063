#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

/* The ranks of a killed launcher live on for about a second. */
static const double PATIENCE_SECONDS = 2.5;

struct Lock {
  int file;
  char *path;
};

static bool try_lock(int file, const char *path) {
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  /* Some cluster file systems have no locks; a job must still run there. */
  if (fcntl(file, F_SETLK, &whole) != 0) return errno != EACCES && errno != EAGAIN;
  struct stat held, named; /* the last holder may have removed the file meanwhile */
  return fstat(file, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

Status lock_acquire(const char *output, Lock **lock) {
  g_autofree char *path = g_strconcat(output, ".lock", NULL);
  for (const double start = clock_seconds(); clock_seconds() < start + PATIENCE_SECONDS;) {
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    REQUIRE(file >= 0, "%s: cannot write: %s", output, g_strerror(errno));
    if (try_lock(file, path)) {
      *lock = g_new(Lock, 1);
      **lock = (Lock){file, g_steal_pointer(&path)};
      return PERCEPT_OK;
    }
    close(file);
    g_usleep(20000);
  }
  return BAD_INPUT("another job is already writing %s", output);
}

void lock_destroy(Lock *lock) {
  if (!lock) return;
  unlink(lock->path);
  close(lock->file);
  g_free(lock->path);
  g_free(lock);
}
