/* What the analyses know of the letters model. */
#include "model/items.h"

#include "letters/letters.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/frequencies.h"

static char *drawn_form(const Parameters *parameters, const char *letter) {
  g_auto(GStrv) forms = alphabet_forms(parameters, letter);
  return g_strdup(forms[0]);
}

const Items LETTERS_ITEMS = {.axis = "letter",
                             .measure = "rt",
                             .table_columns = "letter | item",
                             .frequency = "letter_frequency",
                             .shown_as = drawn_form,
                             .frequencies_from_table = frequencies_from_table,
                             .pairs = {.confusions = "forced_confusion",
                                       .template_confusions = "template_confusion",
                                       .untrained_confusions = "untrained_confusion",
                                       .hidden_distances = "hidden_distance",
                                       .input_distances = "pixel_distance"}};
