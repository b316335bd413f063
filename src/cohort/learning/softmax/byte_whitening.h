/* Whitens states with products of bytes, several times faster than the BLAS does. Any linear map
   that comes near to whitening serves training, so long as the same is folded into the weights. */
#pragma once

#include "cohort/vector/softmax.h"
#include "linalg/whitening.h"

typedef struct ByteWhitening ByteWhitening;

/* Rounds the whitening's factor in place, to what it will use. No other rank may share that. */
ByteWhitening *byte_whitening_create(Whitening *whitening);
void byte_whitening_destroy(ByteWhitening *whitening);

/* Whitens up to GROUP_STATES states, which it overwrites, into zeroed rows. */
void byte_whitening_apply(ByteWhitening *whitening, float *states, int count, Coarse *rows);
