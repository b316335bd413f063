#pragma once

#include "base/error.h"

/* Called by every rank between the steps of long work; a failure, which all must share, ends it. */
typedef struct {
  Status (*call)(void *context);
  void *context;
} Interlude;
