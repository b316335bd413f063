/* NetCDF-4 files, written and read a block at a time. The only code that calls NetCDF. */
#pragma once

#include "base/bundle.h"

enum { FORMAT_VERSION = 2, MAX_DIMENSIONS = 32 };

typedef enum { VALUE_DOUBLE, VALUE_FLOAT, VALUE_INT, VALUE_TEXT, VALUE_BYTE } ValueType;
/* A VALUE_INT that is missing, as NaN is for the others. It is NetCDF's default fill value. */
enum { MISSING_INT = -2147483647 };
/* In memory a text value is a pointer. */
size_t value_bytes(ValueType type);

typedef struct {
  const char *name;
  size_t length;       /* of the whole dimension; 0 makes a dimension that grows */
  size_t first, count; /* the part that the block covers */
} Extent;

static inline Extent extent_whole(const char *name, size_t length) {
  return (Extent){name, length, 0, length};
}

/* A block of one variable. Writing the first block defines the variable and its dimensions. */
typedef struct {
  const char *name, *units, *help;
  ValueType type;
  int dimensions;
  Extent extents[MAX_DIMENSIONS];
  const void *data;
  bool has_missing; /* VALUE_INT: the variable is marked as holding MISSING_INT */
} Block;

size_t block_count(const Block *block);
/* A whole one-dimensional variable. */
Block block_vector(const char *name, const char *dimension, size_t length, ValueType type,
                   const void *data, const char *help);
/* Some rows of a matrix of floats. */
Block block_rows(const char *name, Extent rows, Extent columns, const float *data,
                 const char *help);
/* Arrays of a bundle, as values of any type. */
void bundle_add_values(Bundle *bundle, const char *name, ValueType type, const void *values,
                       size_t count);
void bundle_add_missing(Bundle *bundle, const char *name, ValueType type, size_t count);
size_t bundle_count_values(const Bundle *bundle, const char *name, ValueType type);

/* For sending a block to the rank that writes it. */
Bundle *block_pack(const Block *block);

typedef struct Dataset Dataset;

/* The file appears at `path`, complete, with dataset_publish, or not at all. `kind` names what it
   holds, such as "results". A NULL path makes a dataset in memory, to be read back. */
Status dataset_create(const char *path, const char *kind, Dataset **dataset);
/* Gives a dataset in memory the name that messages are to use. */
void dataset_rename(Dataset *dataset, const char *path);
Status dataset_write(Dataset *dataset, const Block *block);
/* With the data in the bundle's array of the block's name. */
Status dataset_write_from(Dataset *dataset, Block block, const Bundle *arrays);
Status dataset_write_packed(Dataset *dataset, const Bundle *packed);
/* A NULL variable means a global attribute. */
Status dataset_set_attribute(Dataset *dataset, const char *variable, const char *name,
                             const char *value);
Status dataset_publish(Dataset *dataset);

/* Fails unless percept wrote the file, as `kind`, in a format version that this release knows. */
Status dataset_open(const char *path, const char *kind, Dataset **dataset);
/* A file that is built into the program. */
Status dataset_open_bytes(const char *name, const void *data, size_t bytes, Dataset **dataset);
/* Fails only if the file cannot be read. */
Status dataset_recognise(const char *path, bool *is_netcdf);
/* The same, where one that cannot be read is not. */
bool dataset_is_netcdf(const char *path);
/* A global attribute; "" if it is absent. `*text` starts as NULL. */
Status dataset_read_attribute(const Dataset *dataset, const char *name, char **text);
/* Adds a text for each in a NULL-ended list. */
Status dataset_read_attributes(const Dataset *dataset, const char *const *names, Bundle *texts);
Status dataset_list_attributes(const Dataset *dataset, GStrv *names);
Status dataset_list_variables(const Dataset *dataset, GStrv *names);
bool dataset_has(const Dataset *dataset, const char *variable);
/* Fills in the type and extents of the whole variable; the names live as long as the process. */
Status dataset_describe(const Dataset *dataset, const char *variable, Block *block);
/* Reads the block's extents as its type. Texts live as long as the dataset is open. */
Status dataset_read(Dataset *dataset, const Block *block, void *data);
/* Reads a whole variable, which must have `*count` elements unless that is 0. */
Status dataset_read_all(Dataset *dataset, const char *variable, ValueType type, size_t *count,
                        void *data_pointer);

void dataset_destroy(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_destroy)
