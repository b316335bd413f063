/* The files in which the Python package hands over DataFrames. */
#pragma once

/* Where the paths in the table at `path` start from: its folder or, since a DataFrame has none,
   NULL for the working directory. */
char *folder_of_paths_in(const char *path);
