/* What the analyses know of the letters model. */
#include "model/items.h"

#include <math.h>

#include "letters/letters.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/frequencies.h"

static char *drawn_form(const Parameters *parameters, const char *letter) {
  g_auto(GStrv) forms = alphabet_forms(parameters, letter);
  return g_strdup(forms[0]);
}

static void share_correct(const Bundle *record, int letters, double *shares) {
  const int *shown = bundle_get(record, "test_count", NULL);
  const int *wrong = bundle_get(record, "error_count", NULL);
  const int *silent = bundle_get(record, "silent_count", NULL);
  for (int i = 0; i < letters; i++)
    shares[i] = wrong && silent ? (double)(shown[i] - wrong[i] - silent[i]) / shown[i] : NAN;
}

static const Derived DERIVED[] = {
    {"accuracy", {"test_count", "error_count", "silent_count"}, share_correct}, {0}};

const Items LETTERS_ITEMS = {
    .axis = "letter",
    .measure = "rt",
    .derived = DERIVED,
    .table_columns = "letter | item",
    .frequency = "letter_frequency",
    .shown_as = drawn_form,
    .frequencies_from_table = frequencies_from_table,
    .trials = {.item = "trial_item"},
    .responses = {.scores = "output_drives", .scores_key = "store_activations"},
    .pairs = {.confusions = "forced_confusion",
              .template_confusions = "template_confusion",
              .naive_template_confusions = "naive_template_confusion",
              .untrained_confusions = "untrained_confusion",
              .hidden_distances = "hidden_distance",
              .input_distances = "pixel_distance"}};
