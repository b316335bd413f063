/* Pictures in one of NumPy's .npy files: a single one, or a stack of them along its first axis. The
   values are ink: from 0 to 1 or, if they are whole numbers and any is over 1, from 0 to 255. */
#pragma once

#include "letters/stimuli/picture_file.h"

enum { WHOLE_ARRAY = -1 };
/* A picture of a stack is named as in "faces.npy[0]". Returns the name of the file, or NULL if it
   is no array's. `*index` may be WHOLE_ARRAY. */
char *picture_array_name(const char *name, int *index);

typedef struct PictureArray PictureArray;

/* It holds on to the contents. Destroy it even after a failure. */
Status picture_array_open(const char *path, GBytes *contents, PictureArray **array);
Status picture_array_get(const PictureArray *array, int index, PictureFile *file);
/* Whether its values are whole numbers that stop at 1, which is then full ink. */
bool picture_array_is_binary(const PictureArray *array);
void picture_array_destroy(PictureArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PictureArray, picture_array_destroy)
