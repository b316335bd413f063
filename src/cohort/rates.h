/* The speed of the loops in which a cohort run spends its time. */
#pragma once

#include "cohort/field/field.h"

/* Seconds for each unit of a state that settles, and for each multiplication of a product. */
typedef struct {
  double settle, float_product, byte_product, rough_product;
} Rates;

/* With the default settled field, on a Zen 5 core. */
static const Rates USUAL_RATES = {.settle = 1.15e-8,
                                  .float_product = 1.1e-11,
                                  .byte_product = 1.55e-12,
                                  .rough_product = 1.55e-12};

/* Those rates, but for a continuous field's few steps. */
Rates rates_usual(FieldOptions options);
/* For this field on this core, in a fraction of a second. It counts processor time, so a busy login
   node does not spoil it. */
Status rates_measure(FieldOptions options, Rates *rates);
/* The share of units that are active in this field's states. */
double field_active_share(FieldOptions options);
