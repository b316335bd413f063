#pragma once

#include <glib.h>

static inline double clock_seconds(void) { return 1e-6 * (double)g_get_monotonic_time(); }

/* "42 s", "3 min 05 s" or "2 h 10 min". */
char *clock_format(double seconds);
