#include "base/dataset.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <math.h>
#include <netcdf.h>
#include <netcdf_mem.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "version.h"

struct Dataset {
  int id;       /* -1 once closed */
  int file;     /* through which NetCDF reaches it; -1 in memory */
  hid_t writer; /* our own reference to a file that is being written */
  char *image;  /* a small file's bytes */
  char *path, *partial;
  GStringChunk *texts;
};

enum { TEXT_CHUNK = 256, ROW_CHUNK = 64, VALUE_CHUNK = 4096, LARGEST_IMAGE = 8 << 20 };

static const nc_type NETCDF_TYPES[] = {NC_DOUBLE, NC_FLOAT, NC_INT, NC_STRING, NC_UBYTE};

static bool writing_failed;

static Status check(const Dataset *dataset, int code) {
  if (code == NC_NOERR) return PERCEPT_OK;
  writing_failed |= dataset->partial != NULL;
  /* NetCDF reports a failing or full disk only as "HDF error". */
  const bool system =
      errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO || errno == ESTALE;
  return FAILURE(system || dataset->partial ? PERCEPT_FAILED : PERCEPT_BAD_INPUT,
                 "%s: cannot %s: %s", dataset->path, dataset->partial ? "write" : "read",
                 system ? g_strerror(errno) : nc_strerror(code));
}

#define NC(call)                                                                                   \
  do {                                                                                             \
    errno = 0;                                                                                     \
    TRY(check(dataset, call));                                                                     \
  } while (0)

/* HDF5's own exit handler crashes on a file that it could not write, so this stands in for it. */
static void end_hdf5(void) {
  if (!writing_failed) H5close();
}

static Dataset *dataset_new(const char *path) {
  static bool handled;
  if (!handled && H5dont_atexit() >= 0) (void)atexit(end_hdf5);
  handled = true;
  Dataset *dataset = g_new(Dataset, 1);
  *dataset =
      (Dataset){.id = -1, .file = -1, .path = g_strdup(path), .texts = g_string_chunk_new(1 << 12)};
  return dataset;
}

/* NetCDF rewrites backslashes, and takes some paths for URLs, so it gets the open file instead.
   HDF5 is told not to lock, which fails on some cluster file systems; no file is read while it is
   being written. */
static Status attach(Dataset *dataset, int (*start)(const char *, int, int *), int mode) {
  static const char LOCKING[] = "HDF5_USE_FILE_LOCKING";
  g_autofree char *name = dataset->file < 0 ? g_strdup(dataset->path)
                                            : g_strdup_printf("/proc/self/fd/%d", dataset->file);
  g_autofree char *hosts_choice = g_strdup(g_getenv(LOCKING));
  g_setenv(LOCKING, "FALSE", TRUE);
  int id = -1;
  errno = 0;
  const Status status = check(dataset, start(name, mode, &id));
  if (status == PERCEPT_OK) dataset->id = id;
  if (hosts_choice)
    g_setenv(LOCKING, hosts_choice, TRUE);
  else
    g_unsetenv(LOCKING);
  return status;
}

/* NetCDF crashes if HDF5 cannot close a file, so we keep a reference and close the file ourselves.
   HDF5's list of files is not safe to read after such a failure. */
static bool closing_failed;

static Status keep_reference(Dataset *dataset) {
  ENSURE(!closing_failed, "%s: cannot write after an earlier file failed", dataset->path);
  const ssize_t count = H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE);
  g_autofree hid_t *files = g_new0(hid_t, MAX(count, 1));
  H5Fget_obj_ids(H5F_OBJ_ALL, H5F_OBJ_FILE, MAX(count, 1), files);
  for (ssize_t i = 0; i < count; i++)
    dataset->writer = MAX(dataset->writer, files[i]); /* the newest */
  if (dataset->writer) H5Iinc_ref(dataset->writer);
  return PERCEPT_OK;
}

static Status finish_writing(Dataset *dataset) {
  const int id = dataset->id;
  dataset->id = -1;
  NC(nc_sync(id)); /* a file that cannot be flushed is left open */
  NC(nc_close(id));
  errno = 0;
  const bool closed = !dataset->writer || H5Fclose(dataset->writer) >= 0;
  closing_failed |= !closed;
  return check(dataset, closed ? NC_NOERR : NC_EHDFERR);
}

Status dataset_create(const char *path, const char *kind, Dataset **created) {
  static int memory_files;
  g_autofree char *name = path ? path_follow(path) : g_strdup_printf("/memory-%d", memory_files++);
  Dataset *dataset = *created = dataset_new(name);
  if (path) {
    dataset->partial = file_partial_path(name);
    unlink(dataset->partial); /* a leftover may be a link to some other file */
    dataset->file = open(dataset->partial, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    ENSURE(dataset->file >= 0, "%s: cannot write: %s", name, g_strerror(errno));
  }
  TRY(attach(dataset, nc_create, NC_NETCDF4 | (path ? NC_CLOBBER : NC_DISKLESS)));
  if (path) TRY(keep_reference(dataset));
  const int id = dataset->id;
  NC(nc_put_att_int(id, NC_GLOBAL, "format_version", NC_INT, 1, &(int){FORMAT_VERSION}));
  TRY(dataset_set_attribute(dataset, NULL, "kind", kind));
  TRY(dataset_set_attribute(dataset, NULL, "source", "percept " PERCEPT_VERSION));
  TRY(dataset_set_attribute(dataset, NULL, "version", PERCEPT_VERSION));
  return dataset_set_attribute(dataset, NULL, "commit", PERCEPT_COMMIT);
}

void dataset_rename(Dataset *dataset, const char *path) {
  g_free(dataset->path);
  dataset->path = g_strdup(path);
}

Status dataset_set_attribute(Dataset *dataset, const char *variable, const char *name,
                             const char *value) {
  int owner = NC_GLOBAL;
  if (variable) NC(nc_inq_varid(dataset->id, variable, &owner));
  NC(nc_put_att_text(dataset->id, owner, name, strlen(value), value));
  return PERCEPT_OK;
}

static Status define(Dataset *dataset, const Block *block, int *variable) {
  int dimensions[MAX_DIMENSIONS];
  size_t chunks[MAX_DIMENSIONS];
  bool grows = false;
  for (int d = 0; d < block->dimensions; d++) {
    const Extent *extent = &block->extents[d];
    if (nc_inq_dimid(dataset->id, extent->name, &dimensions[d]) != NC_NOERR)
      NC(nc_def_dim(dataset->id, extent->name, extent->length, &dimensions[d]));
    const size_t growth = block->dimensions > 1 ? ROW_CHUNK : VALUE_CHUNK;
    chunks[d] = extent->length ? extent->length : growth;
    grows |= !extent->length;
  }
  NC(nc_def_var(dataset->id, block->name, NETCDF_TYPES[block->type], block->dimensions, dimensions,
                variable));
  /* HDF5 fills a contiguous array of strings first, and then frees each filler slowly. */
  const bool long_text =
      block->type == VALUE_TEXT && block->dimensions == 1 && chunks[0] > TEXT_CHUNK;
  if (long_text) chunks[0] = TEXT_CHUNK;
  if (grows || long_text) NC(nc_def_var_chunking(dataset->id, *variable, NC_CHUNKED, chunks));
  const bool coordinate =
      block->dimensions == 1 && g_str_equal(block->name, block->extents[0].name);
  if (block->type == VALUE_DOUBLE && !coordinate)
    NC(nc_def_var_fill(dataset->id, *variable, NC_FILL, &(double){NAN}));
  if (block->type == VALUE_FLOAT)
    NC(nc_def_var_fill(dataset->id, *variable, NC_FILL, &(float){NAN}));
  if (block->type == VALUE_INT && block->has_missing)
    NC(nc_def_var_fill(dataset->id, *variable, NC_FILL, &(int){MISSING_INT}));
  if (block->units) TRY(dataset_set_attribute(dataset, block->name, "units", block->units));
  return dataset_set_attribute(dataset, block->name, "long_name", block->help);
}

static void bounds(const Block *block, size_t *first, size_t *count) {
  for (int d = 0; d < block->dimensions; d++) {
    first[d] = block->extents[d].first;
    count[d] = block->extents[d].count;
  }
}

Status dataset_write(Dataset *dataset, const Block *block) {
  int variable = 0;
  size_t first[MAX_DIMENSIONS], count[MAX_DIMENSIONS];
  if (nc_inq_varid(dataset->id, block->name, &variable) != NC_NOERR)
    TRY(define(dataset, block, &variable));
  bounds(block, first, count);
  if (block_count(block)) NC(nc_put_vara(dataset->id, variable, first, count, block->data));
  return PERCEPT_OK;
}

Status dataset_publish(Dataset *dataset) {
  TRY(finish_writing(dataset));
  /* A write that failed late is reported only to those who had the file open then. */
  ENSURE(fsync(dataset->file) == 0, "%s: cannot write: %s", dataset->path, g_strerror(errno));
  TRY(file_publish(dataset->path));
  g_clear_pointer(&dataset->partial, g_free);
  return PERCEPT_OK;
}

static Status open_and_recognise(const char *path, int *file, bool *is_netcdf) {
  *file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  const bool system = *file >= 0 || errno == EIO || errno == ESTALE || errno == EMFILE;
  const Status fault = system ? PERCEPT_FAILED : PERCEPT_BAD_INPUT;
  struct stat about;
  char start[4] = "";
  if (*file < 0 || fstat(*file, &about) != 0 ||
      (S_ISREG(about.st_mode) && pread(*file, start, sizeof start, 0) < 0))
    return FAILURE(fault, "%s: cannot read: %s", path, g_strerror(errno));
  *is_netcdf = memcmp(start, "\x89HDF", sizeof start) == 0;
  return PERCEPT_OK;
}

Status dataset_recognise(const char *path, bool *is_netcdf) {
  int file = -1;
  const Status status = open_and_recognise(path, &file, is_netcdf);
  if (file >= 0) close(file);
  return status;
}

bool dataset_is_netcdf(const char *path) {
  bool is_netcdf = false;
  /* Opening a pipe would disturb its writer. */
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
         dataset_recognise(path, &is_netcdf) == PERCEPT_OK && is_netcdf;
}

/* The length of a global attribute; 0 if it is absent. */
static Status find_attribute(const Dataset *dataset, const char *name, nc_type *type,
                             size_t *length) {
  errno = 0;
  const int code = nc_inq_att(dataset->id, NC_GLOBAL, name, type, length);
  if (code == NC_ENOTATT) *length = 0;
  return code == NC_ENOTATT ? PERCEPT_OK : check(dataset, code);
}

Status dataset_read_attribute(const Dataset *dataset, const char *name, char **text) {
  nc_type type = NC_CHAR;
  size_t length = 0;
  TRY(find_attribute(dataset, name, &type, &length));
  /* Tools that copy a file, such as xarray, may store text as a string. */
  if (type == NC_STRING && length == 1) NC(nc_get_att_string(dataset->id, NC_GLOBAL, name, text));
  if (!*text) *text = g_malloc0(length + 1);
  if (type == NC_CHAR && length) NC(nc_get_att_text(dataset->id, NC_GLOBAL, name, *text));
  return PERCEPT_OK;
}

Status dataset_read_attributes(const Dataset *dataset, const char *const *names, Bundle *texts) {
  for (; *names; names++) {
    g_autofree char *value = NULL;
    TRY(dataset_read_attribute(dataset, *names, &value));
    bundle_add_text(texts, *names, value);
  }
  return PERCEPT_OK;
}

static Status open_image(Dataset *dataset, size_t bytes) {
  int id = -1;
  NC(nc_open_mem("/memory", NC_NOWRITE, bytes, dataset->image, &id));
  dataset->id = id;
  return PERCEPT_OK;
}

/* HDF5 1.10 can crash if a read fails while it lists the variables. A small file is therefore read
   at once, which is also quicker than HDF5's many little reads. */
static Status open_for_reading(Dataset *dataset) {
  struct stat about;
  ENSURE(fstat(dataset->file, &about) == 0, "%s: cannot read: %s", dataset->path,
         g_strerror(errno));
  if (about.st_size > LARGEST_IMAGE) return attach(dataset, nc_open, NC_NOWRITE);
  dataset->image = g_malloc(about.st_size);
  TRY(file_read_at(dataset->file, dataset->path, dataset->image, about.st_size, 0));
  return open_image(dataset, about.st_size);
}

Status dataset_open_bytes(const char *name, const void *data, size_t bytes, Dataset **opened) {
  Dataset *dataset = *opened = dataset_new(name);
  dataset->image = g_memdup2(data, bytes);
  return open_image(dataset, bytes);
}

Status dataset_open(const char *path, const char *kind, Dataset **opened) {
  Dataset *dataset = *opened = dataset_new(path);
  bool is_netcdf = false;
  TRY(open_and_recognise(path, &dataset->file, &is_netcdf));
  REQUIRE(is_netcdf, "%s: not a NetCDF file written by percept", path);
  TRY(open_for_reading(dataset));
  g_autofree char *found = NULL;
  nc_type type = NC_INT;
  size_t values = 0;
  int version = 0;
  TRY(dataset_read_attribute(dataset, "kind", &found));
  TRY(find_attribute(dataset, "format_version", &type, &values));
  REQUIRE(found[0] && values == 1, "%s: not a NetCDF file written by percept", path);
  NC(nc_get_att_int(dataset->id, NC_GLOBAL, "format_version", &version));
  REQUIRE(version <= FORMAT_VERSION, "%s has format version %d; it needs a newer percept", path,
          version);
  REQUIRE(g_str_equal(found, kind), "%s is a %s file, where a %s file is needed", path, found,
          kind);
  return PERCEPT_OK;
}

static int global_attribute_name(int file, int number, char *name) {
  return nc_inq_attname(file, NC_GLOBAL, number, name);
}

static Status list_names(const Dataset *dataset, int (*count_them)(int, int *),
                         int (*name_one)(int, int, char *), GStrv *names) {
  int count = 0;
  NC(count_them(dataset->id, &count));
  *names = g_new0(char *, count + 1);
  for (int number = 0; number < count; number++) {
    char name[NC_MAX_NAME + 1];
    NC(name_one(dataset->id, number, name));
    (*names)[number] = g_strdup(name);
  }
  return PERCEPT_OK;
}

Status dataset_list_attributes(const Dataset *dataset, GStrv *names) {
  return list_names(dataset, nc_inq_natts, global_attribute_name, names);
}

Status dataset_list_variables(const Dataset *dataset, GStrv *names) {
  return list_names(dataset, nc_inq_nvars, nc_inq_varname, names);
}

bool dataset_has(const Dataset *dataset, const char *variable) {
  int id = 0;
  return nc_inq_varid(dataset->id, variable, &id) == NC_NOERR;
}

Status dataset_describe(const Dataset *dataset, const char *variable, Block *block) {
  int id = 0, dimensions[MAX_DIMENSIONS];
  *block = (Block){.name = variable};
  REQUIRE(nc_inq_varid(dataset->id, variable, &id) == NC_NOERR, "%s has no variable '%s'",
          dataset->path, variable);
  nc_type type = NC_DOUBLE;
  NC(nc_inq_vartype(dataset->id, id, &type));
  for (size_t t = 0; t < G_N_ELEMENTS(NETCDF_TYPES); t++)
    if (NETCDF_TYPES[t] == type) block->type = (ValueType)t;
  NC(nc_inq_varndims(dataset->id, id, &block->dimensions));
  REQUIRE(block->dimensions <= MAX_DIMENSIONS, "%s: '%s' has too many dimensions", dataset->path,
          variable);
  NC(nc_inq_vardimid(dataset->id, id, dimensions));
  for (int d = 0; d < block->dimensions; d++) {
    char name[NC_MAX_NAME + 1];
    size_t length = 0;
    NC(nc_inq_dim(dataset->id, dimensions[d], name, &length));
    block->extents[d] = extent_whole(g_intern_string(name), length);
  }
  return PERCEPT_OK;
}

Status dataset_read(Dataset *dataset, const Block *block, void *data) {
  int id = 0;
  size_t first[MAX_DIMENSIONS], count[MAX_DIMENSIONS];
  if (!block_count(block)) return PERCEPT_OK;
  bounds(block, first, count);
  NC(nc_inq_varid(dataset->id, block->name, &id));
  if (block->type == VALUE_DOUBLE) NC(nc_get_vara_double(dataset->id, id, first, count, data));
  if (block->type == VALUE_FLOAT) NC(nc_get_vara_float(dataset->id, id, first, count, data));
  if (block->type == VALUE_INT) NC(nc_get_vara_int(dataset->id, id, first, count, data));
  if (block->type == VALUE_BYTE) NC(nc_get_vara_uchar(dataset->id, id, first, count, data));
  if (block->type != VALUE_TEXT) return PERCEPT_OK;
  NC(nc_get_vara_string(dataset->id, id, first, count, data));
  char **texts = data;
  for (size_t i = 0; i < block_count(block); i++) {
    /* Each is kept once, however many runs repeat it. */
    char *kept = g_string_chunk_insert_const(dataset->texts, texts[i] ? texts[i] : "");
    nc_free_string(1, &texts[i]);
    texts[i] = kept;
  }
  return PERCEPT_OK;
}

Status dataset_read_all(Dataset *dataset, const char *variable, ValueType type, size_t *count,
                        void *data_pointer) {
  Block block;
  TRY(dataset_describe(dataset, variable, &block));
  REQUIRE(!*count || *count == block_count(&block), "%s: '%s' has %zu values instead of %zu",
          dataset->path, variable, block_count(&block), *count);
  *count = block_count(&block);
  block.type = type;
  void *data = g_malloc0_n(*count + 1, value_bytes(type));
  memcpy(data_pointer, &data, sizeof data);
  return dataset_read(dataset, &block, data);
}

void dataset_destroy(Dataset *dataset) {
  if (!dataset) return;
  g_autofree char *message = g_strdup(error_message());
  if (dataset->id >= 0 && dataset->partial && finish_writing(dataset) != PERCEPT_OK)
    error_set("%s", message);
  if (dataset->id >= 0) nc_close(dataset->id);
  /* Emptying it gives the space back even if HDF5 holds the file. */
  if (dataset->partial && unlink(dataset->partial) == 0) (void)!ftruncate(dataset->file, 0);
  if (dataset->file >= 0) close(dataset->file);
  g_string_chunk_free(dataset->texts);
  g_free(dataset->image);
  g_free(dataset->partial);
  g_free(dataset->path);
  g_free(dataset);
}
