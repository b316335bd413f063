/* The columns of the own test's trials that say how each image was drawn. */
#pragma once

#include "letters/stimuli/display.h"

void record_origins(Bundle *record, const Parameters *parameters, const Display *display);
