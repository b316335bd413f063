/* Keeps a job from writing over any file that it read, under whatever name. */
#pragma once

#include "base/error.h"

typedef GHashTable InputGuard;

InputGuard *input_guard_create(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputGuard, g_hash_table_unref)
void input_guard_add(InputGuard *guard, const GPtrArray *paths);
/* Fails if `path`, or the partial file that it is written through, is one of them. */
Status input_guard_check(InputGuard *guard, const char *path);
