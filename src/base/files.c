#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { READ_CHUNK = 1 << 16, DEEPEST_FOLDER = 12, MOST_LINKS = 40 };

/* Why the call that has just failed on `path` did, in words that fit what a listing shows. */
static const char *cause_of_failure(const char *path) {
  const int number = errno;
  struct stat about;
  const bool listed = lstat(path, &about) == 0;
  if (number == EISDIR) return "it is a folder, and a file is needed";
  if (number == ENOTDIR)
    return listed ? "it is a file, and a folder is needed"
                  : "its path has a file where a folder should be";
  if (number == ENOENT && listed) return "it is a link to something that does not exist";
  return g_strerror(number);
}

static Status read_all(int file, const char *path, GString *contents) {
  const size_t limit = (size_t)FILE_LIMIT_MB << 20;
  struct stat about;
  const bool too_long = fstat(file, &about) == 0 && (size_t)about.st_size > limit;
  for (char chunk[READ_CHUNK];;) {
    REQUIRE(!too_long && contents->len <= limit, "%s: larger than the limit of %d MB", path,
            FILE_LIMIT_MB);
    const ssize_t got = read(file, chunk, sizeof chunk);
    if (got == 0) return PERCEPT_OK;
    if (got < 0 && errno == EINTR) continue;
    REQUIRE(got > 0, "%s: cannot read: %s", path, cause_of_failure(path));
    g_string_append_len(contents, chunk, got);
  }
}

Status file_read(const char *path, GBytes **contents) {
  const int file = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY);
  REQUIRE(file >= 0, "%s: cannot read: %s", path, cause_of_failure(path));
  g_autoptr(GString) text = g_string_new(NULL);
  const Status status = read_all(file, path, text);
  close(file);
  if (status == PERCEPT_OK) *contents = g_string_free_to_bytes(g_steal_pointer(&text));
  return status;
}

Status file_read_at(int file, const char *path, void *data, size_t bytes, int64_t at) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t got = pread(file, (char *)data + done, bytes - done, at + (off_t)done);
    if (got < 0 && errno == EINTR) continue;
    ENSURE(got > 0, "%s: cannot read: %s", path, got ? g_strerror(errno) : "the file has shrunk");
    done += got;
  }
  return PERCEPT_OK;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

Status folder_names(const char *folder, GPtrArray **names) {
  *names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(DIR) entries = opendir(folder);
  REQUIRE(entries, "%s: cannot list: %s", folder, cause_of_failure(folder));
  for (;;) {
    errno = 0;
    const struct dirent *entry = readdir(entries);
    ENSURE(entry || !errno, "%s: cannot list: %s", folder, g_strerror(errno));
    if (!entry) return PERCEPT_OK;
    if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
      g_ptr_array_add(*names, g_strdup(entry->d_name));
  }
}

static Status list_below(const char *folder, int depth, GPtrArray *paths) {
  REQUIRE(depth < DEEPEST_FOLDER, "%s: folders nest more than %d deep", folder, DEEPEST_FOLDER);
  g_autoptr(GPtrArray) names = NULL;
  TRY(folder_names(folder, &names));
  for (guint i = 0; i < names->len; i++) {
    const char *name = names->pdata[i];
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

char *path_from(const char *folder, const char *written) {
  if (g_str_has_prefix(written, "~/")) return g_build_filename(g_get_home_dir(), written + 2, NULL);
  if (!folder || g_path_is_absolute(written)) return g_strdup(written);
  return g_build_filename(folder, written, NULL);
}

bool path_exists(const char *path) { return g_file_test(path, G_FILE_TEST_EXISTS); }

Status path_probe(const char *path, bool *exists) {
  struct stat about;
  *exists = stat(path, &about) == 0;
  if (*exists || errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) return PERCEPT_OK;
  const bool users_fault = errno == EACCES || errno == ELOOP;
  return FAILURE(users_fault ? PERCEPT_BAD_INPUT : PERCEPT_FAILED, "%s: cannot read: %s", path,
                 g_strerror(errno));
}

char *path_follow(const char *path) {
  char *followed = g_strdup(path);
  for (int links = 0; links < MOST_LINKS; links++) {
    g_autofree char *target = g_file_read_link(followed, NULL);
    if (!target) break;
    g_autofree char *folder = g_path_get_dirname(followed);
    const bool as_written = g_path_is_absolute(target) || !strchr(followed, '/');
    g_free(followed);
    followed = as_written ? g_steal_pointer(&target) : g_build_filename(folder, target, NULL);
  }
  return followed;
}

static bool same_file(const char *one, const char *other) {
  struct stat a, b;
  return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool path_same(const char *one, const char *other) {
  if (same_file(one, other)) return true;
  g_autofree char *first = path_follow(one);
  g_autofree char *second = path_follow(other);
  g_autofree char *first_name = g_path_get_basename(first);
  g_autofree char *second_name = g_path_get_basename(second);
  g_autofree char *first_folder = g_path_get_dirname(first);
  g_autofree char *second_folder = g_path_get_dirname(second);
  return g_str_equal(first_name, second_name) && same_file(first_folder, second_folder);
}

/* Whatever would make a rename to or from an existing file fail. */
static Status check_replaceable(const char *path) {
  struct statx file;
  struct stat parent;
  if (statx(AT_FDCWD, path, 0, STATX_TYPE | STATX_UID, &file) != 0) return PERCEPT_OK;
  REQUIRE(S_ISREG(file.stx_mode), "%s: cannot write: it is %snot an ordinary file", path,
          S_ISDIR(file.stx_mode) ? "a folder, " : "");
  REQUIRE(!(file.stx_attributes & (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND)),
          "%s: cannot write: the file is immutable", path);
  REQUIRE(!(file.stx_attributes & STATX_ATTR_MOUNT_ROOT),
          "%s: cannot write: the file is mounted by itself; mount its folder", path);
  g_autofree char *folder = g_path_get_dirname(path);
  const bool sticky = stat(folder, &parent) == 0 && parent.st_mode & S_ISVTX;
  const uid_t user = geteuid();
  REQUIRE(!sticky || !user || user == file.stx_uid || user == parent.st_uid,
          "%s: cannot write: it belongs to another user", path);
  return PERCEPT_OK;
}

Status file_check_replaceable(const char *path) {
  g_autofree char *partial = file_partial_path(path);
  TRY(check_replaceable(path));
  return check_replaceable(partial);
}

Status file_check_output(const char *path, bool overwrite) {
  REQUIRE(path[0], "the output path is empty");
  g_autofree char *target = path_follow(path);
  bool exists = false;
  TRY(path_probe(target, &exists));
  TRY(file_check_replaceable(target));
  REQUIRE(overwrite || !exists, "%s already exists; --overwrite replaces it", path);
  /* As long as the longest name that is made from an output's. */
  g_autofree char *trial = g_strconcat(target, ".trial-of-the-longest-name-XXXXXXXXXX", NULL);
  const int file = g_mkstemp(trial);
  REQUIRE(file >= 0, "%s: cannot write: %s", path,
          errno == ENOENT ? "its folder does not exist" : cause_of_failure(trial));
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

/* A file that its owner had made private stays so. Some file systems have no permissions to set. */
static void inherit_permissions(const char *original, const char *partial) {
  struct stat about;
  if (stat(original, &about) == 0)
    (void)chmod(partial, (about.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
}

Status file_publish(const char *path) {
  g_autofree char *partial = file_partial_path(path);
  g_autofree char *folder = g_path_get_dirname(path);
  inherit_permissions(path, partial);
  ENSURE(flush_to_disk(partial) && rename(partial, path) == 0, "%s: cannot write: %s", path,
         g_strerror(errno));
  /* Some file systems cannot flush a folder, and some folders cannot be opened. */
  ENSURE(flush_to_disk(folder) || (errno != EIO && errno != ESTALE && errno != ENOSPC),
         "%s: cannot write: %s", path, g_strerror(errno));
  return PERCEPT_OK;
}

typedef Status (*ChunkVisitor)(const char *chunk, size_t bytes, void *context);

static Status visit_chunks(const char *path, ChunkVisitor visit, void *context) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  ENSURE(file >= 0, "%s: cannot read: %s", path, cause_of_failure(path));
  Status status = PERCEPT_OK;
  for (char chunk[READ_CHUNK]; status == PERCEPT_OK;) {
    const ssize_t got = read(file, chunk, sizeof chunk);
    if (got == 0) break;
    status = got > 0 ? visit(chunk, got, context)
                     : FAILURE(PERCEPT_FAILED, "%s: cannot read: %s", path, cause_of_failure(path));
  }
  close(file);
  return status;
}

typedef struct {
  const char *path;
  FILE *file;
} Copy;

static Status copy_chunk(const char *chunk, size_t bytes, void *context) {
  const Copy *copy = context;
  ENSURE(fwrite(chunk, bytes, 1, copy->file) == 1, "%s: cannot write: %s", copy->path,
         g_strerror(errno));
  return PERCEPT_OK;
}

Status file_copy(const char *from, const char *to) {
  g_autofree char *partial = file_partial_path(to);
  Copy copy = {to, fopen(partial, "wbe")};
  ENSURE(copy.file, "%s: cannot write: %s", to, g_strerror(errno));
  inherit_permissions(from, partial);
  const Status copied = visit_chunks(from, copy_chunk, &copy);
  const bool closed = fclose(copy.file) == 0;
  TRY(copied);
  ENSURE(closed, "%s: cannot write: %s", to, g_strerror(errno));
  return file_publish(to);
}

static Status hash_chunk(const char *chunk, size_t bytes, void *state) {
  XXH3_64bits_update(state, chunk, bytes);
  return PERCEPT_OK;
}

Status file_checksum(const char *path, char **checksum) {
  XXH3_state_t *state = XXH3_createState();
  XXH3_64bits_reset(state);
  const Status status = visit_chunks(path, hash_chunk, state);
  *checksum = g_strdup_printf("%016" PRIx64, XXH3_64bits_digest(state));
  XXH3_freeState(state);
  return status;
}
