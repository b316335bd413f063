/* Reading input files, and replacing output files atomically. */
#pragma once

#include "base/error.h"

enum { FILE_LIMIT_MB = 256, FOLDER_LIMIT_FILES = 500000 };

/* The whole of a file or pipe ("-" is standard input), followed by an uncounted terminator. */
Status file_read(const char *path, GBytes **contents);
/* Paths of the files below a folder, sorted, hidden ones left out. */
Status folder_list(const char *folder, GPtrArray **paths);
bool path_has_extension(const char *path, const char *extension);
/* The part of a listed path that follows its folder. */
const char *path_below(const char *folder, const char *path);
bool path_exists(const char *path);
bool path_same(const char *one, const char *other);

/* Fails unless a file can be created at `path` without replacing one unasked. */
Status file_check_output(const char *path, bool overwrite);
/* Where `path` is written until it is complete. */
char *file_partial_path(const char *path);
/* Flushes the partial file to disk and renames it to `path`. */
Status file_publish(const char *path);
