/* What a journal or a result file says about itself: a bundle of texts, which become the result's
   global attributes, and the user's tables of trials, as in model/carried.h. */
#pragma once

#include "store/journal.h"
#include "study/design.h"

/* A study's journal holds its manifest, then the record of each job. */
enum { MANIFEST_ENTRY = 0 };
static inline int record_entry(int job) { return job + 1; }

/* As study_stated_keys gives them. */
#define MANIFEST_STATED "stated_keys"
/* Only in a journal: the checksum of the result that it was started to replace. */
#define MANIFEST_REPLACES "replaces"

/* `shard` is "I/N", or "" for a whole study. */
Bundle *manifest_create(const Study *study, const Assets *assets, const char *kernel_set,
                        const char *shard);
Status manifest_load(const Journal *journal, const char *path, Bundle **manifest);
Status manifest_read(const char *path, Dataset *dataset, Bundle **manifest);
Status manifest_write(const Bundle *manifest, Dataset *dataset);

Status manifest_study(const Bundle *manifest, const char *path, const Model *const *models,
                      Study **study);
/* Of the model: every run is what that revision gives. */
int manifest_revision(const Bundle *manifest);
/* The number that stands for each cell in the names of its models. A cell keeps it as the study
 * grows. */
int *manifest_cell_numbers(const Bundle *manifest, int cells);
void manifest_set_cell_numbers(Bundle *manifest, const int *numbers, int cells);
/* The name of the first input in `checksums` that is not among the `known` ones, or NULL. */
char *manifest_find_other_input(const char *checksums, const char *known, bool under_any_name);
/* Fails, naming the file, unless every input of `earlier` is the same now. */
Status manifest_check_inputs(const Bundle *earlier, const Bundle *now);

/* Beside the file that `output` names or links to. */
char *journal_path_of(const char *output);
