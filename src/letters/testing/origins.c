#include "letters/testing/origins.h"

#include "letters/stimuli/alphabet.h"

/* Empty for a picture file, and for a script without cases. */
static const char *case_drawn(const Parameters *parameters, const char *letter, int form) {
  g_auto(GStrv) forms = alphabet_forms(parameters, letter);
  const gunichar first = g_utf8_get_char(forms[form]);
  return g_unichar_isupper(first) ? "upper" : g_unichar_islower(first) ? "lower" : "";
}

void record_origins(Bundle *record, const Parameters *parameters, const Display *display) {
  const Drawings *drawings = &display->drawings;
  g_auto(GStrv) letters = alphabet_letters(parameters);
  const int across = 2 * display->shift + 1, positions = across * across;
  for (int trial = 0; trial < display->count; trial++) {
    const int drawing = display->origins[trial] / positions;
    const int position = display->origins[trial] % positions;
    const Source *source = drawing_source(drawings, drawing);
    const int form = (drawing - source->first_drawing) / drawings->pose_count;
    const Pose pose = drawings->poses[drawing % drawings->pose_count];
    bundle_add_text(record, "trial_case",
                    drawings->of_fonts ? case_drawn(parameters, letters[source->letter], form)
                                       : "");
    bundle_add_text(record, "trial_face", drawings->names + source->name);
    bundle_add_float(record, "trial_size", (float)pose.scale);
    bundle_add_float(record, "trial_angle", (float)(pose.radians * 180 / G_PI));
    bundle_add_int(record, "trial_shift", position % across - display->shift);
    bundle_add_int(record, "trial_shift_down", position / across - display->shift);
  }
}
