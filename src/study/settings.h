/* Designs beyond the factorial: a table of settings, or a space-filling sample of them. Either
   becomes the slowest factor, `setting`, whose levels each give several keys a value. */
#pragma once

#include "study/sample.h"
#include "study/study.h"

/* `settings` and `samples`, which are no keys of a cell; ends with an empty entry. */
extern const Key DESIGN_KEYS[];
bool settings_take_key(const char *name);
Status settings_set(Study *study, const char *name, const char *text, Source source);

/* A key's value in each setting, written in the study itself. */
Status settings_add_column(Study *study, int key, const char *const *texts, Source source);
/* A key to sample; the study takes over the axis. */
Status settings_add_axis(Study *study, int key, SampleAxis *axis);
bool settings_name_a_table(const Study *study);
void settings_destroy(Settings *settings);

/* A copy with its table read or its sample drawn, and checked against the limits of a design. */
Status study_resolve(const Study *study, Study **resolved);
