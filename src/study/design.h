/* The cells of a resolved study: every combination of its factors' levels. Cells are numbered with
   the last factor fastest, and job `cell * runs + run` is one run of one cell. */
#pragma once

#include "study/study.h"
#include "tables/sheet.h"

/* Checks the design against the limits; the other functions assume that it passed. */
Status design_check(const Study *study);
int design_cells(const Study *study);
int design_runs(const Study *study);
int design_jobs(const Study *study);

const char *design_factor_name(const Study *study, int factor);
int design_level_count(const Study *study, int factor);
int design_level(const Study *study, int cell, int factor);
/* A value, or the number of a setting. */
char *design_level_text(const Study *study, int factor, int level);
Parameters design_parameters(const Study *study, int cell);
RunKey design_run_key(const Parameters *parameters, int run);

/* Equal for cells, of any studies of one model, that differ at most in test keys. */
uint64_t design_training_identity(const Parameters *parameters);
/* How a run compares under two cells of one model. The same network may have other test keys, or
   keep its details under only one of them. */
typedef enum { SAME_RUN, SAME_NETWORK, OTHER_NETWORK } Likeness;
Likeness design_compare_run(const Parameters *one, const Parameters *other, int run);
/* "architecture=bp, frequency=raw" */
char *design_describe(const Study *study, int cell);
/* The names of the keys that vary between cells, in a NULL-ended list; g_free the list alone. */
const char **design_varied_keys(const Study *study);
/* The columns that identify a cell, as names and texts in turn. */
GPtrArray *design_columns(const Study *study, int cell);
void design_add_columns(const Study *study, int cell, Sheet *sheet);

/* Gives, for each cell of `earlier`, the same cell of `study`. Fails, naming the difference, if
   `study` is not `earlier` with more runs, detail runs or levels. */
Status design_embed(const Study *earlier, const Study *study, int **cells);
/* The number in `study` of a job of `earlier`, given those cells. */
int design_embedded_job(const Study *earlier, const Study *study, const int *cells, int job);
/* Warns of each key that the study changes, but that has no effect in any of its prepared cells. */
void design_warn_of_idle_keys(const Study *study, Assets *assets);
