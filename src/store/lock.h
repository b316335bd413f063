/* Keeps a second job off an output, also where the file system has no locks, or has them only
   within each node. The lock file names its holder, who changes a count in it every second. */
#pragma once

#include "base/error.h"

typedef struct Lock Lock;

/* If the last holder died on another node, this takes ten seconds to make sure. */
Status lock_acquire(const char *output, Lock **lock);
/* Fails if another job took the lock while this one was suspended. It is cheap: call it before each
   write. */
Status lock_check(Lock *lock);
/* As far as is known. */
bool lock_is_held(const Lock *lock);
void lock_destroy(Lock *lock);
