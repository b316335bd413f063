/* What making a run's ear costs. */
#pragma once

#include "model/model.h"

/* For a prepared cell; all 0 without an ear. `product_seconds` is the time of one multiplication.
 */
Estimate ear_estimate(const Parameters *parameters, const Assets *assets, double product_seconds);
