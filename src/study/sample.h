/* A space-filling sample of settings: the points of a Sobol sequence, in order. */
#pragma once

#include "study/study.h"

/* What one key is drawn from: a list of choices or, without any, a range of numbers. */
typedef struct {
  const Key *key;
  GPtrArray *choices; /* of Value */
  double from, to;
  bool logarithmic;
  char *origin, *folder; /* as in a Value */
} SampleAxis;

SampleAxis *sample_axis_create(const Key *key, const char *origin, const char *folder);
/* `scale` is linear, log or NULL. */
Status sample_axis_set_range(SampleAxis *axis, const char *from, const char *to, const char *scale);
void sample_axis_destroy(SampleAxis *axis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SampleAxis, sample_axis_destroy)

/* Gives a column of Value for each axis that is not NULL. The settings are distinct, so there are
   fewer than `samples` if the axes allow no more. */
Status sample_draw(const SampleAxis *const *axes, int axis_count, int samples, GPtrArray **columns);
