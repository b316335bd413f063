/* What a user has added to a result file in another program, and a new file would not have. */
#pragma once

#include "store/results.h"

/* The names of those variables and global attributes, for a message; NULL if there are none. */
Status results_additions(const Results *file, char **names);
