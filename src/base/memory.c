#include "base/memory.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

void *memory_aligned(size_t bytes) {
  void *data = NULL;
  const bool large = bytes >= HUGE_PAGE;
  if (posix_memalign(&data, large ? HUGE_PAGE : CACHE_LINE, MAX(bytes, 1)))
    g_error("out of memory: %zu bytes were refused", bytes);
  /* Pages that are given back return as zeros when they are first touched, which saves a pass. */
  const size_t whole = bytes / HUGE_PAGE * HUGE_PAGE;
  const size_t cleared = large && madvise(data, whole, MADV_DONTNEED) == 0 ? whole : 0;
  if (large) (void)madvise(data, bytes, MADV_HUGEPAGE);
  memset((char *)data + cleared, 0, bytes - cleared);
  return data;
}

void copy_rows(float *to, size_t to_stride, const float *from, size_t from_stride, size_t rows,
               size_t columns) {
  for (size_t r = 0; r < rows; r++)
    memcpy(to + r * to_stride, from + r * from_stride, columns * sizeof(float));
}

/* The number that follows `label` in a kernel file, or 0. */
static double kernel_number(const char *path, const char *label) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL)) return 0;
  const char *found = strstr(text, label);
  return found ? g_ascii_strtod(found + strlen(label), NULL) : 0;
}

void memory_release(void) { malloc_trim(0); }

double memory_own(void) { return 1024 * kernel_number("/proc/self/status", "RssAnon:"); }

static double lower(double limit, double other) { return other > 0 ? MIN(limit, other) : limit; }

/* Slurm sets its limit on an ancestor of the task's cgroup. */
static double cgroup_limit(double limit, const char *root, char *group, const char *file) {
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';
    g_autofree char *path = g_strconcat(root, group, "/", file, NULL);
    limit = lower(limit, kernel_number(path, ""));
  }
  return limit;
}

double memory_of_node(void) {
  double limit = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  const char *stated = g_getenv("PERCEPT_NODE_MEMORY_MB");
  if (stated) limit = lower(limit, MEGABYTE * g_ascii_strtod(stated, NULL));
  g_autofree char *text = NULL;
  if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL)) return limit;
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    char *version1 = strstr(*line, ":memory:");
    if (g_str_has_prefix(*line, "0::"))
      limit = cgroup_limit(limit, "/sys/fs/cgroup", *line + 3, "memory.max");
    else if (version1)
      limit = cgroup_limit(limit, "/sys/fs/cgroup/memory", version1 + 8, "memory.limit_in_bytes");
  }
  return limit;
}

int memory_namespace(void) {
  struct stat space;
  return stat("/proc/self/ns/ipc", &space) == 0 ? (int)(space.st_ino & INT_MAX) : 0;
}

double memory_mappable(void) {
  struct rlimit space;
  if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY) return INFINITY;
  return MAX(0, (double)space.rlim_cur - 1024 * kernel_number("/proc/self/status", "VmSize:"));
}
