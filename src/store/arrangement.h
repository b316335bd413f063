/* How a file's values lie after another program, such as xarray, has sorted, transposed or selected
   them; and how to copy them back into percept's own order. */
#pragma once

#include "base/dataset.h"

/* Where each of a dimension's places, in percept's order, lies in the file; -1 if nowhere. */
typedef struct {
  size_t length, stored_length;
  int *places; /* NULL if they lie in order */
} Order;

typedef struct {
  const char *path;
  Dataset *file;
  GHashTable *orders; /* of the dimensions, by name */
  bool disturbed;     /* something does not lie as percept wrote it */
} Arrangement;

Arrangement arrangement_of(const char *path, Dataset *file);
void arrangement_clear(Arrangement *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arrangement, arrangement_clear)

/* Records that the file's i-th place on a dimension is percept's `indices[i]` of `length`; without
   `indices`, its i-th. */
Status arrangement_add(Arrangement *self, const char *name, const int *indices, size_t count,
                       size_t length);
/* The same from the dimension's coordinate, whose `labels` in percept's order end with NULL. */
Status arrangement_read_labels(Arrangement *self, const char *name, const char *const *labels);
/* From a coordinate that counts from 0. A `length` of 0 is whatever it needs, up to `most`. */
Status arrangement_read_numbers(Arrangement *self, const char *name, size_t length, size_t most);
/* NULL if it has not been recorded. */
const Order *arrangement_order(const Arrangement *self, const char *dimension);
/* Fails if a part of the dimension has been cut away. */
Status arrangement_require_whole(const Arrangement *self, const char *name);

/* `proper` is a whole variable as percept lays it out. Notes whether it lies otherwise, and fails
   if it has other dimensions. */
Status arrangement_check(Arrangement *self, const Block *proper);
/* Writes the variable to `copy` in that layout, with missing values for what was cut away. */
Status arrangement_copy(Arrangement *self, Block proper, Dataset *copy);

/* A dimension whose labels do not tell their order has a numbering: a variable along it that counts
   from 0, and that is sorted with it. */
char *numbering_name(const char *dimension);
Status numbering_write(Extent extent, Dataset *dataset);
/* Fails unless all `length` places are there. */
Status arrangement_read_numbering(Arrangement *self, const char *dimension, size_t length);
