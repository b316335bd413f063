#pragma once

#include <stdio.h>

#include "store/results.h"

/* One variable, or the table `trials`, `steps` or `scores`, as tidy CSV. */
Status export_print(Results *results, const char *name, FILE *out);
