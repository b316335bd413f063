#include "kernels/dispatch.h"

Kernels kernels;
KernelSet kernel_set;
BitPositions bit_positions[256];

void kernels_fill_portable(Kernels *table);
void kernels_fill_avx2(Kernels *table);
void kernels_fill_avx512(Kernels *table);

__attribute__((constructor)) static void start_portable(void) { kernels_fill_portable(&kernels); }

__attribute__((constructor)) static void list_bit_positions(void) {
  for (int byte = 0; byte < 256; byte++)
    for (int bit = 0, found = 0; bit < 8; bit++)
      if (byte >> bit & 1) bit_positions[byte][found++] = (uint16_t)bit;
}

static bool is_supported(KernelSet set) {
#ifdef __x86_64__
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (set == KERNELS_AVX2) return avx2;
  if (set == KERNELS_AVX512)
    return avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
#endif
  return set == KERNELS_PORTABLE;
}

static Status choose_set(const char *name, KernelSet *set) {
  static const char *const names[] = {"portable", "avx2", "avx512"};
  const bool named = name && name[0];
  *set = KERNELS_AVX512;
  while (*set > KERNELS_PORTABLE && !(named ? g_str_equal(name, names[*set]) : is_supported(*set)))
    --*set;
  REQUIRE(!named || g_str_equal(name, names[*set]),
          "PERCEPT_KERNELS is '%s'; it must be portable, avx2 or avx512", name);
  REQUIRE(is_supported(*set), "PERCEPT_KERNELS is '%s', which this processor lacks", name);
  return PERCEPT_OK;
}

Status kernels_select(const char *name) {
  static void (*const fill[])(Kernels *) = IN_EACH_SET(kernels_fill);
  KernelSet set = KERNELS_PORTABLE;
  TRY(choose_set(name ? name : g_getenv("PERCEPT_KERNELS"), &set));
  fill[set](&kernels);
  kernel_set = set;
  return PERCEPT_OK;
}

Noise noise_from(Random random) {
  Noise noise;
  for (int word = 0; word < 4; word++)
    for (int lane = 0; lane < LANES; lane++)
      noise.words[word][lane] = (uint32_t)random_bits(&random);
  return noise;
}
