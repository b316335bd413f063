/* The work that an output already holds: a result file, a journal, or both. Which of them count is
   decided by what they say of themselves, never by their times. */
#pragma once

#include "store/results.h"

typedef struct {
  Results *results; /* NULL if there is none */
  /* After earlier_match: */
  int *cells;   /* for each of its cells, the same cell of the study */
  int outdated; /* runs that this revision of the model would not give; they count as unfinished */
  char *reason; /* for the first of them */
  bool *held;   /* for each of its jobs: finished, or outdated */
} EarlierPart;

typedef struct {
  EarlierPart file, journal;
  char *additions; /* what the user has added to the file, as in additions.h */
  char *replaces;  /* the checksum of a result file that is being replaced, or NULL */
} Earlier;

/* Reads what is there, and lets the study adopt the keys that it leaves unstated; `kept` is as for
   study_adopt. With `overwrite`, nothing counts. */
Status earlier_find(const char *output, const char *journal_path, bool overwrite, Study *study,
                    GPtrArray *kept, Earlier *earlier);
/* Fails unless the study is that work, or that with more runs or levels. Without `assets`, every
   run of another revision is outdated. */
Status earlier_match(Earlier *earlier, const Study *study, const Bundle *manifest, Assets *assets);
/* The part with the latest design, or NULL. */
const EarlierPart *earlier_latest(const Earlier *earlier);
/* A part's job as a job of the study. */
int earlier_job(const EarlierPart *part, const Study *study, int job);
void earlier_clear(Earlier *earlier);
