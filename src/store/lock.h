/* Keeps a second job off an output. The system drops the lock when its holder dies. */
#pragma once

#include "base/error.h"

typedef struct Lock Lock;

Status lock_acquire(const char *output, Lock **lock);
void lock_destroy(Lock *lock);
