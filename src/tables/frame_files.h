/* The files in which the Python package hands over DataFrames. Their names are made from their
   contents, and those of a study lie in a folder `percept-inputs` beside its output. */
#pragma once

/* The file's name, if `path` is that of such a table of a study; otherwise NULL. */
const char *frame_name(const char *path);
/* Where the paths in the table at `path` start from: its folder or, since a DataFrame has none,
   NULL for the working directory. */
char *folder_of_paths_in(const char *path);
