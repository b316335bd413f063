/* The paths of saved models: a pattern with {cell}, {run}, {setting} or the name of any key. */
#pragma once

#include "study/design.h"

/* Fails if the pattern names something else in braces. */
Status model_pattern_check(const char *pattern, const Study *study);
char *model_path(const char *pattern, const Study *study, const int *cell_numbers, int job);
