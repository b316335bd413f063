#include "kernels/dispatch.h"

Kernels kernels;

void kernels_fill_portable(Kernels *table);
void kernels_fill_avx2(Kernels *table);
void kernels_fill_avx512(Kernels *table);

__attribute__((constructor)) static void start_portable(void) { kernels_fill_portable(&kernels); }

static bool fill(const char *name, Kernels *table) {
  if (g_str_equal(name, "portable")) return kernels_fill_portable(table), true;
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return false;
  kernels_fill_avx2(table);
  if (g_str_equal(name, "avx2")) return true;
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512vl"))
    return false;
  const Kernels narrower = *table;
  kernels_fill_avx512(table);
  if (!__builtin_cpu_supports("avx512vnni")) table->screen = narrower.screen;
  return true;
#else
  return false;
#endif
}

Status kernels_select(const char *name) {
  static const char *const best_first[] = {"avx512", "avx2", "portable", NULL};
  Kernels table;
  if (!name) name = g_getenv("PERCEPT_KERNELS");
  if (name && name[0]) {
    REQUIRE(g_strv_contains(best_first, name),
            "PERCEPT_KERNELS is '%s'; it must be portable, avx2 or avx512", name);
    REQUIRE(fill(name, &table), "PERCEPT_KERNELS is '%s', which this processor lacks", name);
  } else {
    for (const char *const *set = best_first; !fill(*set, &table);) set++;
  }
  kernels = table;
  return PERCEPT_OK;
}

Noise noise_from(Random random) {
  Noise noise;
  for (int word = 0; word < 4; word++)
    for (int lane = 0; lane < LANES; lane++)
      noise.words[word][lane] = (uint32_t)random_bits(&random);
  return noise;
}
