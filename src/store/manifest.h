/* What a journal or a result file says about itself: a bundle of texts, which become the result's
   global attributes. */
#pragma once

#include "store/journal.h"
#include "study/design.h"

/* A study's journal holds its manifest, then the record of each job. */
enum { MANIFEST_ENTRY = 0 };
static inline int record_entry(int job) { return job + 1; }

/* Ends with NULL. */
extern const char *const MANIFEST_FIELDS[];

/* `shard` is "I/N", or "" for a whole study. */
Bundle *manifest_create(const Study *study, const Assets *assets, const char *kernel_set,
                        const char *shard);
Status manifest_load(const Journal *journal, const char *path, Bundle **manifest);
Status manifest_study(const Bundle *manifest, const char *path, const Model *const *models,
                      Study **study);
/* Of the model when it made the runs. */
int manifest_revision(const Bundle *manifest);
/* Fails, naming the file, unless every input of `earlier` is the same now. */
Status manifest_check_inputs(const Bundle *earlier, const Bundle *now);

char *journal_path_of(const char *output);
