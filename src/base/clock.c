#include "base/clock.h"

#include <math.h>

char *clock_format(double seconds) {
  const long whole = lround(seconds);
  if (seconds < 10) return g_strdup_printf("%.1f s", seconds);
  if (whole < 120) return g_strdup_printf("%ld s", whole);
  if (whole < 3600) return g_strdup_printf("%ld min %02ld s", whole / 60, whole % 60);
  return g_strdup_printf("%ld h %02ld min", whole / 3600, whole / 60 % 60);
}
