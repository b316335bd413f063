/* For the readers that take a path. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* The path of a file in memory that holds these bytes until the next call. */
static inline char *input_file(const uint8_t *data, size_t size) {
  static int file = -1;
  if (file < 0) file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) g_error("cannot write the input");
  return g_strdup_printf("/proc/self/fd/%d", file);
}
