/* Lays states out for products in eight bits. */
#pragma once

#include "cohort/vector/softmax.h"

/* g_free it. */
Batch *batch_create(int width);
/* Gives it its count, codes and scales. Rows must follow the states as far as a group's end. */
void batch_load(Batch *batch, const Coarse *states, int count);
