/* Phonetic features: ARPAbet's, or a user's table such as PanPhon's. */
#pragma once

#include "model/assets.h"
#include "tables/table.h"

typedef struct {
  int phones, count;    /* the count is 0 if the study has no features */
  const double *values; /* phones x count. Two phones differ by at most 1 in any feature. */
  const uint64_t *keys; /* for each feature, a hash of its name */
} Features;

/* The ranked lexicon is prepared. Fails, naming them, if any of its phones have no features. */
Status features_prepare(const Parameters *parameters, Assets *assets);
Features features_get(const Parameters *parameters, const Assets *assets);
/* In how many features two phones differ. Without features, any two differ in 1. */
double features_distance(const Features *features, int one, int other);

/* The table that `phone_features: arpabet` stands for. */
Table *arpabet_features(void);
