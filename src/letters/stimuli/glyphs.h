/* Draws letters with FreeType: unhinted, centred on their ink, and cut at half coverage. */
#pragma once

#include "letters/stimuli/drawings.h"

/* Fails if any ink would fall outside the image. */
Status draw_from_fonts(DrawingSet *set, const Value *fonts);
