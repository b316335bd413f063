/* The items on which a model is tested, as the analyses see them. */
#pragma once

#include "model/model.h"

struct Items {
  const char *axis; /* of the outputs that have a value for each item */
};
