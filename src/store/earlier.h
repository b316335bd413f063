/* The work that an output already holds: a result file, a journal, or both. Which of them count is
   decided by what they say of themselves, never by their times. */
#pragma once

#include "store/results.h"

typedef struct {
  Results *results; /* NULL if there is none */
  /* After earlier_match: */
  int *cells;     /* for each of its cells, the same cell of the study */
  int *own_cells; /* for each cell of the study, the same cell here, or -1 */
  int outdated;   /* runs that this revision of the model would not give */
  char *reason;   /* for the first of them */
} EarlierPart;

enum { EARLIER_PARTS = 2 };

typedef struct {
  union {
    struct {
      EarlierPart journal, file;
    };
    EarlierPart parts[EARLIER_PARTS];
  };
  /* After earlier_match, for each of the study's jobs: whether a part has a record of it that
     serves, and whether it has one at all. */
  bool *done, *held;
  char *additions; /* what the user has added to the file, from results_additions */
  char *replaces;  /* the checksum of a result file that is being replaced, or NULL */
} Earlier;

/* With `overwrite` there is no earlier work, only a file to replace. */
Status earlier_find(const char *output, const char *journal_path, bool overwrite,
                    const Study *study, Earlier *earlier);
/* Refuses work on another study or other inputs. Runs that are outdated, or that lack the details
   which the study now asks for, become unfinished. Without the study's `assets`, every run of an
   earlier revision is outdated. */
Status earlier_match(Earlier *earlier, const Study *study, const Bundle *manifest, Assets *assets);
/* The journal if there is one, or else the file, or NULL. */
const EarlierPart *earlier_latest(const Earlier *earlier);
/* Whether `revision` would have given other weights or results than today's for one of the study's
   jobs, which the earlier work has finished. */
Status earlier_is_outdated(const Earlier *earlier, const Study *study, Assets *assets, int job,
                           int revision, bool *outdated);
void earlier_clear(Earlier *earlier);
