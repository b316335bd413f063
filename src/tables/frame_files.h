/* The files in which the Python package hands over DataFrames. */
#pragma once

/* Where the paths in the table at `path` start from: its folder or, since a DataFrame has none,
   NULL for the working directory. */
char *folder_of_paths_in(const char *path);
/* Where the path in one cell starts from, given that `usual` folder. An array that was in a
   DataFrame is kept beside its table. */
char *folder_of_cell(const char *table_path, const char *usual, const char *cell);
