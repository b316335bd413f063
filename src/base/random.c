#include "base/random.h"

#include <inttypes.h>
#include <xxhash.h>

Random random_stream(RunKey key, Purpose purpose, uint64_t index) {
  const uint64_t words[] = {key.seed, key.run, purpose, index};
  return (Random){hash_bytes(words, sizeof words)};
}

int random_choice(Random *random, const double *cumulative, int count) {
  const double point = random_uniform(random) * cumulative[count - 1];
  int first = 0;
  for (int span = count; span > 1; span -= span / 2)
    first += cumulative[first + span / 2 - 1] <= point ? span / 2 : 0;
  return first;
}

int *random_permutation(Random *random, int count) {
  int *order = g_new0(int, count);
  for (int i = 0; i < count; i++) {
    const int other = random_below(random, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}

uint64_t hash_bytes(const void *data, size_t bytes) { return XXH3_64bits(data, bytes); }

uint64_t hash_pair(uint64_t first, uint64_t second) {
  const uint64_t words[] = {first, second};
  return hash_bytes(words, sizeof words);
}

uint64_t hash_text(const char *text) { return hash_bytes(text, strlen(text)); }

char *hash_checksum(const void *data, size_t bytes) {
  const XXH128_hash_t hash = XXH3_128bits(data, bytes);
  return g_strdup_printf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}
