/* Where a study's ear comes from. */
#pragma once

#include "cohort/ear/arrays.h"

/* The arrays of a prepared cell's ear, which are only some of them if it is still to be made. */
const Bundle *ear_prepared(const Parameters *parameters, const Assets *assets);
