/* Draws letters from the user's pictures. */
#pragma once

#include "letters/stimuli/drawings.h"

/* `value` and `division` are as in picture_listing.h. */
Status draw_from_folder(DrawingSet *set, const Value *value, const char *division,
                        PictureRules rules);
