/* Draws letters from the user's PNG files, which lie in a folder for each letter. */
#pragma once

#include "letters/stimuli/drawings.h"

/* `value` names the folder. If that has train/ and test/, `division` is the one to read. */
Status draw_from_folder(DrawingSet *set, const Value *value, const char *division,
                        PictureRules rules);

/* The names of the folders of `images`, as an alphabet; NULL if there are not two. */
char *alphabet_of_folders(const Parameters *parameters);
