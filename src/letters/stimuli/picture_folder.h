/* Draws letters from the user's PNG files, which lie in a folder for each letter. */
#pragma once

#include "letters/stimuli/drawings.h"

typedef struct {
  const Value *value;   /* names the folder */
  const char *division; /* "train" or "test": the part to read, if the folder is divided so */
  GreyRule rule;
} PictureFolder;

Status draw_from_folder(Drawer *drawer, const PictureFolder *folder);
