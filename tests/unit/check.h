/* What the unit tests share. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "kernels/dispatch.h"

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

/* A failure that the static analyser can see does not return. */
#define EXPECT(condition, ...)                                                                     \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fail_msg(__VA_ARGS__);                                                                       \
      abort();                                                                                     \
    }                                                                                              \
  } while (0)

static inline void assert_near(double actual, double expected, double tolerance) {
  EXPECT(fabs(actual - expected) <= tolerance, "%.9g is not within %g of %.9g", actual, tolerance,
         expected);
}

static inline void assert_ok(Status status) { EXPECT(status == PERCEPT_OK, "%s", error_message()); }

static inline void assert_refused(Status status, const char *cause) {
  assert_int_equal(status, PERCEPT_BAD_INPUT);
  EXPECT(strstr(error_message(), cause), "'%s' does not say '%s'", error_message(), cause);
}

static inline Random seeded(uint64_t index) { return random_stream((RunKey){7, 0}, 0, index); }

/* Uniform between -scale and scale. */
static inline float *random_floats(Random *random, size_t count, double scale) {
  float *values = aligned_new(float, count + LANES);
  for (size_t i = 0; i < count; i++) values[i] = (float)(scale * (2 * random_uniform(random) - 1));
  return values;
}

/* Selects the next kernel set that the processor has: `for (int set = 0; next_kernels(&set);)` */
static inline bool next_kernels(int *set) {
  static const char *const names[] = {"portable", "avx2", "avx512"};
  return *set < 3 && kernels_select(names[(*set)++]) == PERCEPT_OK;
}
