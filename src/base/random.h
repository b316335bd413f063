/* Keyed random streams. A stream depends on the seed, the run, its purpose and an index, never on
   the rank or the order of work. */
#pragma once

#include "base/error.h"

/* What a draw is for. The numbers are part of every result, and are unique only within a model,
   which is enough because a run has one model. Each lists its own as `enum ModelPurpose`, so a file
   that mixes two lists does not compile. Code that models share is handed a purpose or a stream. */
typedef int Purpose;

typedef struct {
  uint64_t seed, run;
} RunKey;

typedef struct {
  uint64_t state;
} Random;

Random random_stream(RunKey key, Purpose purpose, uint64_t index);

/* SplitMix64 (Steele, Lea & Flood 2014). */
static inline uint64_t random_bits(Random *random) {
  uint64_t z = random->state += 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

/* In [0, 1). */
static inline double random_uniform(Random *random) {
  return (double)(random_bits(random) >> 11) * 0x1p-53;
}

static inline int random_below(Random *random, int bound) {
  return (int)(((random_bits(random) >> 32) * (uint64_t)bound) >> 32);
}

/* An index drawn by the running totals of its weights. */
int random_choice(Random *random, const double *cumulative, int count);
/* 0 to count - 1 in random order; g_free it. */
int *random_permutation(Random *random, int count);

uint64_t hash_bytes(const void *data, size_t bytes);
uint64_t hash_pair(uint64_t first, uint64_t second);
uint64_t hash_text(const char *text);
/* XXH128 in hexadecimal, as `xxh128sum` prints it. */
char *hash_checksum(const void *data, size_t bytes);
