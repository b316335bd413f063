/* The keys of the field's dynamics. */
#include "cohort/cohort.h"
#include "cohort/vector/settle.h"

static const char *without_excitation(const Parameters *parameters,
                                      const Assets *assets G_GNUC_UNUSED) {
  return parameter_real(parameters, "excitation") == 0 ? "excitation is 0" : NULL;
}

static const char *without_inhibition(const Parameters *parameters,
                                      const Assets *assets G_GNUC_UNUSED) {
  return parameter_real(parameters, "inhibition") == 0 ? "inhibition is 0" : NULL;
}

const Key FIELD_KEYS[] = {
    {"field_size", KEY_INTEGER, "32", 8, LARGEST_SIDE,
     .help = "Units along each side of the field."},
    {"excitation", KEY_REAL, "34", 0, 1000, .help = "Strength of the Mexican hat's centre."},
    {"excitation_width", KEY_REAL, "0.8", 0.1, 6, .help = "Its Gaussian width, in units.",
     .idle = without_excitation},
    {"inhibition", KEY_REAL, "38", 0, 1000, .help = "Strength of the Mexican hat's surround."},
    {"inhibition_width", KEY_REAL, "1.6", 0.1, 6, .help = "Its Gaussian width, in units.",
     .idle = without_inhibition},
    {"field_bias", KEY_REAL, "0", -100, 100, .help = "Constant input to every unit."},
    {"settle_rate", KEY_REAL, "0.3", 0.001, 1, .help = "Step size of settling."},
    {"settle_tolerance", KEY_REAL, "0.0001", 1e-6, 1,
     .help = "A state is settled when no unit's rate of change exceeds this."},
    {"settle_steps", KEY_INTEGER, "1000", 1, 100000,
     .help = "Steps after which a state is counted as unsettled."},
    {0}};
