/* The labels along each dimension of a result file. */
#pragma once

#include "study/design.h"

/* The factors, with each key of the settings, and the run numbers. `detail_runs` may be 0. */
Status coordinates_write_design(const Study *study, int detail_runs, Dataset *dataset);
/* The labels of an output's own axes. */
Status coordinates_write_axes(const Bundle *labels, const Output *output, Dataset *dataset);
/* Numbers the rows of an extent, so that they can be found again after sorting. */
Status coordinates_write_numbers(const char *name, Extent extent, const char *help,
                                 Dataset *dataset);
/* Makes a variable name the keys of the settings as its coordinates, if there are any. */
Status coordinates_attach(const Study *study, const char *variable, Dataset *dataset);
