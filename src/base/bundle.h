/* Named arrays that pack into one run of bytes: the form in which records, prepared inputs and
   checkpoints cross MPI and reach the journal. Numbers are in the machine's byte order. */
#pragma once

#include "base/error.h"

typedef struct Bundle Bundle;

Bundle *bundle_create(void);
void bundle_destroy(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_destroy)

/* Appends a copy of `data` to the named array, which starts empty. */
void bundle_add(Bundle *bundle, const char *name, const void *data, size_t bytes);
void bundle_add_int(Bundle *bundle, const char *name, int value);
void bundle_add_float(Bundle *bundle, const char *name, float value);
void bundle_add_double(Bundle *bundle, const char *name, double value);
/* A text array is strings end to end, each with its terminator. */
void bundle_add_text(Bundle *bundle, const char *name, const char *text);

/* NULL, and 0 bytes, for an absent array. `bytes` may be NULL. */
const void *bundle_get(const Bundle *bundle, const char *name, size_t *bytes);
size_t bundle_count(const Bundle *bundle, const char *name, size_t element_bytes);
/* The first element; 0 or "" if there is none. */
int bundle_int(const Bundle *bundle, const char *name);
const char *bundle_text(const Bundle *bundle, const char *name);
/* A NULL-ended list of pointers into the bundle; g_free the list alone. `count` may be NULL. */
const char **bundle_texts(const Bundle *bundle, const char *name, size_t *count);

/* The name of each array in turn, then NULL. */
const char *bundle_name(const Bundle *bundle, int index);
/* Appends every array of `other`. */
void bundle_add_all(Bundle *bundle, const Bundle *other);
void bundle_remove(Bundle *bundle, const char *name);
/* Replaces the array with one text. */
void bundle_set_text(Bundle *bundle, const char *name, const char *text);
/* The bytes of all its arrays. */
size_t bundle_bytes(const Bundle *bundle);

GBytes *bundle_pack(const Bundle *bundle);
/* NULL if the bytes are not a packed bundle. */
Bundle *bundle_unpack(const void *data, size_t bytes);
