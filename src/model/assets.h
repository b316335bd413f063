/* What a model makes of its input files. Rank 0 alone reads files, before any training; the
   products are broadcast, so no other rank needs the files or the working directory. */
#pragma once

#include "base/comm.h"
#include "model/parameters.h"
#include "percept/models.h"

Assets *assets_create(void);
void assets_destroy(Assets *assets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assets, assets_destroy)

/* One kind of product, which depends on the space-separated `keys` and on nothing else. */
typedef struct {
  const char *name, *keys;
  Status (*build)(const Parameters *parameters, Assets *assets, Bundle *product);
} Recipe;

/* Builds the product unless it is there. */
Status assets_prepare(Assets *assets, const Recipe *recipe, const Parameters *parameters);
/* For a product that is not made by `build`. The assets take it over. */
bool assets_has(const Assets *assets, const Recipe *recipe, const Parameters *parameters);
void assets_put(Assets *assets, const Recipe *recipe, const Parameters *parameters,
                Bundle *product);
/* A product that was prepared. */
const Bundle *assets_get(const Assets *assets, const Recipe *recipe, const Parameters *parameters);
/* Collective: gives the other ranks the products of rank 0. */
void assets_share(Assets *assets, MPI_Comm comm);
double assets_bytes(const Assets *assets);

/* Keeps one thing that a rank derives from a product, until another takes its place. */
void *assets_cached(const Assets *assets, const char *name);
void assets_cache(Assets *assets, const char *name, void *data, GDestroyNotify destroy);

/* Keeps a copy of a small finding about an input, so that other products need not read it again. */
void assets_remember(Assets *assets, const char *name, const void *data, size_t bytes);
/* That copy, or NULL. */
const void *assets_recall(const Assets *assets, const char *name);

/* Files in memory, which are read in place of those on the disk. They must outlast the assets, and
   the list, which may be NULL, ends with an empty entry. */
void assets_lend(Assets *assets, const PerceptFile *files);
/* The one that a path names, or NULL. */
const PerceptFile *assets_lent(const Assets *assets, const char *path);
/* A copy, as file_read would give it. */
GBytes *lent_contents(const PerceptFile *file);

/* Reads a file and records its checksum under `label`, which does not change if the study moves. */
Status assets_read(Assets *assets, const char *path, const char *label, GBytes **contents);
Status assets_read_text(Assets *assets, const char *path, const char *label, char **text);
Status assets_read_encoded(Assets *assets, const char *path, const char *label, Encoding encoding,
                           char **text);
void assets_record(Assets *assets, const char *label, const void *data, size_t bytes);
/* "checksum  label" lines, sorted by label. */
char *assets_checksums(const Assets *assets);
/* The paths that were read. */
const GPtrArray *assets_paths(const Assets *assets);

/* A line for the user about what was read or left out. */
void assets_note(Assets *assets, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same for something that may spoil the results, which even a quiet job prints. */
#define assets_warn(assets, ...) assets_note(assets, WARNING_PREFIX __VA_ARGS__)
#define WARNING_PREFIX "Warning: "
const char *assets_notes(const Assets *assets);

/* The user's tables of trials, which the results carry along; see model/carried.h. */
Bundle *assets_tables(const Assets *assets);
