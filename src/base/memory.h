/* Aligned arrays, and what the process uses and may use. */
#pragma once

#include "base/error.h"

#define MEGABYTE 1e6

/* Zeroed and aligned to a cache line, on huge pages when large. Free it with g_free. */
void *memory_aligned(size_t bytes);
#define aligned_new(type, count) ((type *)memory_aligned(sizeof(type) * (size_t)(count)))

static inline int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }
static inline int round_up(int value, int multiple) {
  return divide_up(value, multiple) * multiple;
}

/* Copies between matrices whose rows are padded differently. */
void copy_rows(float *to, size_t to_stride, const float *from, size_t from_stride, size_t rows,
               size_t columns);

/* Hands freed memory back to the system, which SuperLU_DIST tells the allocator never to do. */
void memory_release(void);
/* Resident bytes that belong to this process alone. */
double memory_own(void);
/* Bytes that the job may use on this node: the least of RAM, cgroup limits and
   PERCEPT_NODE_MEMORY_MB. */
double memory_of_node(void);
/* Processes of a node can share segments only if they agree in this, as those of separate
   containers may not. It is never negative. */
int memory_namespace(void);
/* Bytes that `ulimit -v` still lets this process map; perhaps infinite. */
double memory_mappable(void);
