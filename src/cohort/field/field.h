/* The neural field (Valenti, Oosterveld & Scheutz):

       F_t = sigma(settle(W_mh, gain I . W_i + retention F_t-1))
       sigma(x) = max(x, 0) / (1 + max(x, 0))

   I has a share for each phone and one for silence, W_i is the input weights and F the state. The
   paper leaves `settle` open; here it repeats, on a torus:

       u += rate * (-u + excitation G(w_e) * a - inhibition G(w_i) * a + bias),   a = clip(u, 0, 1)

   G(w) * is convolution with a Gaussian of width w that sums to 1; their difference is the Mexican
   hat W_mh. The settled field is the paper's: gain and retention are 1, and it repeats until the
   largest bracket is under the tolerance. The continuous field takes a few steps at a rate of its
   own, and is still moving when the next input comes. In it, the share `drift` of F_t-1 may first
   move DRIFT_ROWS along the field, and a faint sound takes the potentials only part of the way from
   where they were to where it would put them. */
#pragma once

#include "cohort/input/sound.h"
#include "cohort/vector/settle.h"
#include "kernels/dispatch.h"

enum { DRIFT_ROWS = 5 };

/* How an input moves the continuous field. */
typedef struct {
  double retention, drift, gain, rate;
  int steps;
} Motion;

typedef struct {
  int side, step_limit;
  double excitation, excitation_width, inhibition, inhibition_width, bias, rate, tolerance;
  double pattern_deviation, feature_share; /* see patterns.h */
  bool continuous, hears_silence;
  Motion motion;
} FieldOptions;

typedef struct {
  Dynamics dynamics; /* of each input */
  bool continuous;
  float retention, drift, gain;
  int units, stride; /* a state is padded with zeros to `stride` floats */
  int phones;
  float *input_weights; /* phones x stride, then the next two */
  float *resting;
  float *silence; /* its input weights, or NULL if the field never hears it */
  int *dead_units, dead_count;
  float *scratch, *drifted, *unmoved;
} Field;

/* With input weights of zero. */
Field *field_create(const FieldOptions *options, int phones);
void field_destroy(Field *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Field, field_destroy)

/* W_mh from unit 0 to another. */
float field_lateral_weight(const Field *field, int unit);
static inline bool field_hears_silence(const Field *field) { return field->silence != NULL; }
/* Kills that share of the units, in place of any earlier lesion. With the same stream, a larger
   lesion includes a smaller one. */
void field_lesion(Field *field, double share, Random random);

/* u = gain I . W_i + retention previous, which is the resting state if NULL, and may be `u`. */
void field_present(const Field *field, Sound sound, const float *previous, float *u);
/* Adds Gaussian noise to the input, so that the gain multiplies it too. */
void field_add_noise(const Field *field, double deviation, Noise *noise, float *u);
/* Turns each row from u into F. Returns how many sought an equilibrium, and did not reach one. */
int field_settle(const Field *field, float *states, int count);
