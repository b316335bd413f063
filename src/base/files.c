#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_CHUNK = 1 << 16, DEEPEST_FOLDER = 12 };

static Status read_all(int file, const char *path, GString *contents) {
  const size_t limit = (size_t)FILE_LIMIT_MB << 20;
  struct stat about;
  const bool too_long = fstat(file, &about) == 0 && (size_t)about.st_size > limit;
  for (char chunk[READ_CHUNK];;) {
    REQUIRE(!too_long && contents->len <= limit, "%s: larger than the limit of %d MB", path,
            FILE_LIMIT_MB);
    const ssize_t got = read(file, chunk, sizeof chunk);
    if (got == 0) return PERCEPT_OK;
    REQUIRE(got > 0, "%s: cannot read: %s", path, g_strerror(errno));
    g_string_append_len(contents, chunk, got);
  }
}

Status file_read(const char *path, GBytes **contents) {
  const int file = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY);
  REQUIRE(file >= 0, "%s: cannot read: %s", path, g_strerror(errno));
  g_autoptr(GString) text = g_string_new(NULL);
  const Status status = read_all(file, path, text);
  close(file);
  if (status == PERCEPT_OK) *contents = g_string_free_to_bytes(g_steal_pointer(&text));
  return status;
}

static Status list_below(const char *folder, int depth, GPtrArray *paths) {
  REQUIRE(depth < DEEPEST_FOLDER, "%s: folders nest more than %d deep", folder, DEEPEST_FOLDER);
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  REQUIRE(entries, "%s: cannot list: %s", folder, g_strerror(errno));
  for (const char *name = NULL; (name = g_dir_read_name(entries));) {
    if (name[0] == '.' || g_str_equal(name, "__MACOSX")) continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
      TRY(list_below(path, depth + 1, paths));
    else
      g_ptr_array_add(paths, g_steal_pointer(&path));
    REQUIRE(paths->len <= FOLDER_LIMIT_FILES, "%s: more than the limit of %d files", folder,
            FOLDER_LIMIT_FILES);
  }
  return PERCEPT_OK;
}

static int compare_paths(const void *one, const void *other) {
  const char *a = *(char *const *)one, *b = *(char *const *)other;
  const int order = g_ascii_strcasecmp(a, b);
  return order ? order : strcmp(a, b);
}

Status folder_list(const char *folder, GPtrArray **paths) {
  *paths = g_ptr_array_new_with_free_func(g_free);
  TRY(list_below(folder, 0, *paths));
  g_ptr_array_sort(*paths, compare_paths);
  return PERCEPT_OK;
}

bool path_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

const char *path_below(const char *folder, const char *path) {
  size_t length = strlen(folder);
  while (length && folder[length - 1] == '/') length--;
  return path + length + strspn(path + length, "/");
}

bool path_exists(const char *path) { return g_file_test(path, G_FILE_TEST_EXISTS); }

bool path_same(const char *one, const char *other) {
  struct stat a, b;
  if (stat(one, &a) == 0 && stat(other, &b) == 0)
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
  g_autofree char *first = g_canonicalize_filename(one, NULL);
  g_autofree char *second = g_canonicalize_filename(other, NULL);
  return g_str_equal(first, second);
}

Status file_check_output(const char *path, bool overwrite) {
  REQUIRE(path[0], "the output path is empty");
  REQUIRE(!path_exists(path) || g_file_test(path, G_FILE_TEST_IS_REGULAR),
          "%s: cannot write: it is not an ordinary file", path);
  REQUIRE(overwrite || !path_exists(path), "%s already exists; --overwrite replaces it", path);
  g_autofree char *trial = g_strconcat(path, ".XXXXXXXXXXXXXXXXXXXXXXXXXXXX", NULL);
  const int file = g_mkstemp(trial);
  REQUIRE(file >= 0, "%s: cannot write: %s", path, g_strerror(errno));
  close(file);
  unlink(trial);
  return PERCEPT_OK;
}

char *file_partial_path(const char *path) { return g_strconcat(path, ".partial", NULL); }

static bool flush_to_disk(const char *path) {
  const int file = open(path, O_RDONLY);
  if (file < 0) return false;
  const bool flushed = fsync(file) == 0;
  return close(file) == 0 && flushed;
}

Status file_publish(const char *path) {
  g_autofree char *partial = file_partial_path(path);
  g_autofree char *folder = g_path_get_dirname(path);
  ENSURE(flush_to_disk(partial) && rename(partial, path) == 0, "%s: cannot write: %s", path,
         g_strerror(errno));
  (void)flush_to_disk(folder); /* some network file systems cannot flush a folder */
  return PERCEPT_OK;
}
