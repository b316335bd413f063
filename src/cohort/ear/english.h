#pragma once

#include "base/dataset.h"

/* Opens the program's copy of ears/english.nc. */
Status english_ear_open(Dataset **file);
