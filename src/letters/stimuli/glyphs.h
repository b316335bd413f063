/* Draws letters with FreeType: unhinted, centred on their ink, and cut at half coverage. */
#pragma once

#include "letters/stimuli/drawings.h"

/* Fails if any ink would fall outside the image. */
Status draw_from_fonts(DrawingSet *set, const Value *fonts);
/* One drawing in the middle of the image, as that would make it. `letter_size` may be NaN. */
Status draw_text(const Parameters *parameters, const PerceptDrawing *drawing, double letter_size,
                 uint8_t *pixels);
