#pragma once

/* Of a vector that is kept as step x levels. */
typedef struct {
  float step;
  int level_sum;
  float square; /* of its length */
} Scale;
