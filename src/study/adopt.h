/* What a study takes over from the stored study that it carries on. */
#pragma once

#include "study/study.h"

/* A key that neither study states takes its stored value, so a new default strands no work. A path
   whose file name the stored study has in another folder takes the stored spelling, though the file
   is read where it is now; the checksums then decide whether it is the same input. Adds a phrase
   for each such key to `remarks`, which may be NULL. */
void study_adopt(Study *study, const Study *stored, GPtrArray *remarks);
/* Whether `study`, once it has adopted those values, is `stored` or has grown from it. */
bool study_carries_on(const Study *study, const Study *stored);

/* The names of the keys that the study states, after "model" and between spaces. */
char *study_stated_keys(const Study *study);
/* The same for a study of release 1.1.0, or one begun under 1.0.0, which did not record them: the
   keys that did not have that release's default. */
char *study_infer_stated_keys(const Study *study, bool begun_in_1_0);
void study_mark_stated_keys(Study *study, const char *names);
