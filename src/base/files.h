/* Reading input files, and replacing output files atomically. */
#pragma once

#include "base/error.h"

enum { FILE_LIMIT_MB = 256, FOLDER_LIMIT_FILES = 500000 };

/* The whole of a file or pipe ("-" is standard input), followed by an uncounted terminator. */
Status file_read(const char *path, GBytes **contents);
/* Reads bytes that lie within an open file, so anything short of them all is a failure. */
Status file_read_at(int file, const char *path, void *data, size_t bytes, int64_t at);
/* The names in a folder, in no order. */
Status folder_names(const char *folder, GPtrArray **names);
/* Paths of the files below a folder, sorted, hidden ones left out. */
Status folder_list(const char *folder, GPtrArray **paths);
bool path_has_extension(const char *path, const char *extension);
/* The part of a listed path that follows its folder. */
const char *path_below(const char *folder, const char *path);
/* A path as a user wrote it, which starts from `folder` unless that is NULL. "~/" is home. */
char *path_from(const char *folder, const char *written);
bool path_exists(const char *path);
/* As path_exists, but a failure to find out is an error and not a no. */
Status path_probe(const char *path, bool *exists);
bool path_same(const char *one, const char *other);
/* The file that writing to `path` means: a link's target, whether that exists or not. */
char *path_follow(const char *path);

/* Fails if something at `path`, or at its partial path, could not be replaced. */
Status file_check_replaceable(const char *path);
/* Fails unless a file can be created at `path` without replacing one unasked. */
Status file_check_output(const char *path, bool overwrite);
/* Where `path` is written until it is complete. */
char *file_partial_path(const char *path);
/* Flushes the partial file to disk and renames it to `path`. */
Status file_publish(const char *path);
/* Publishes a copy. */
Status file_copy(const char *from, const char *to);
/* A checksum of a file of any size. */
Status file_checksum(const char *path, char **checksum);
