/* Chooses the kernel set for this processor. */
#pragma once

#include "base/random.h"
#include "kernels/kernels.h"

/* The set in use; portable until kernels_select is called. */
extern Kernels kernels;

/* Selects the named set, or with NULL the one in PERCEPT_KERNELS or else the best supported. */
Status kernels_select(const char *name);

Noise noise_from(Random random);
