#include "farm/input_guard.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/files.h"

/* NULL if there is no such file. */
static char *file_identity(const char *path) {
  struct stat about;
  if (stat(path, &about) != 0) return NULL;
  return g_strdup_printf("%ju %ju", (uintmax_t)about.st_dev, (uintmax_t)about.st_ino);
}

InputGuard *input_guard_create(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void input_guard_add(InputGuard *guard, const GPtrArray *paths) {
  for (guint i = 0; i < paths->len; i++) {
    char *identity = file_identity(paths->pdata[i]);
    if (identity) g_hash_table_add(guard, identity);
  }
}

Status input_guard_check(InputGuard *guard, const char *path) {
  g_autofree char *partial = file_partial_path(path);
  const char *const written[] = {path, partial};
  for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
    g_autofree char *identity = file_identity(written[i]);
    REQUIRE(!identity || !g_hash_table_contains(guard, identity), "%s is an input of the study",
            written[i]);
  }
  return PERCEPT_OK;
}
