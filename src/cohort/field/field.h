/* The neural field (Valenti, Oosterveld & Scheutz):

       F_t = sigma(settle(W_mh, I . W_i + F_t-1)),     sigma(x) = max(x, 0) / (1 + max(x, 0))

   I has a share for each phone, W_i is the input weights and F the state. The paper leaves `settle`
   open; here it repeats, on a torus, until the largest bracket is under the tolerance:

       u += rate * (-u + excitation G(w_e) * a - inhibition G(w_i) * a + bias),   a = clip(u, 0, 1)

   G(w) * is convolution with a Gaussian of width w that sums to 1; their difference is the Mexican
   hat W_mh. */
#pragma once

#include "cohort/input/sound.h"
#include "cohort/vector/settle.h"
#include "kernels/dispatch.h"

typedef struct {
  int side, step_limit;
  double excitation, excitation_width, inhibition, inhibition_width, bias, rate, tolerance;
  double pattern_deviation, feature_share; /* see patterns.h */
} FieldOptions;

typedef struct {
  Dynamics dynamics;
  int units, stride; /* a state is padded with zeros to `stride` floats */
  int phones;
  float *input_weights; /* phones x stride, then the resting state */
  float *resting;
  float *scratch;
} Field;

/* With input weights of zero. */
Field *field_create(const FieldOptions *options, int phones);
void field_destroy(Field *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Field, field_destroy)

/* W_mh from unit 0 to another. */
float field_lateral_weight(const Field *field, int unit);
/* u = I . W_i + previous, where NULL means the resting state. `previous` may be `u`. */
void field_present(const Field *field, Sound sound, const float *previous, float *u);
/* Turns each row from u into F. Returns how many did not reach an equilibrium. */
int field_settle(const Field *field, float *states, int count);
