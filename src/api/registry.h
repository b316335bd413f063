#pragma once

#include "model/model.h"

/* Ends with NULL. */
extern const Model *const MODELS[];
