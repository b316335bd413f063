#pragma once

/* Of a vector that is kept as step x codes. */
typedef struct {
  float step;
  int code_sum;
  float square; /* of its length */
} Scale;
