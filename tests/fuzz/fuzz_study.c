/* Study files, with their samples and tables of settings: whatever resolves must come back the same
   from its stored form. */
#include "api/registry.h"
#include "base/text.h"
#include "input_file.h"
#include "study/design.h"
#include "study/settings.h"

enum { MOST_CELLS_COMPARED = 1000 };

static void check_stored_form(const Study *study) {
  g_autoptr(Study) resolved = NULL;
  g_autoptr(Study) restored = NULL;
  if (study_resolve(study, &resolved) != PERCEPT_OK) return;
  g_autofree char *stored = study_format(resolved);
  if (study_restore(stored, "stored", MODELS, &restored) != PERCEPT_OK)
    g_error("%s", error_message());
  g_autofree char *again = study_format(restored);
  g_assert_cmpstr(stored, ==, again);
  if (design_cells(resolved) > MOST_CELLS_COMPARED) return;
  g_autofree int *cells = NULL;
  if (design_embed(restored, resolved, &cells) != PERCEPT_OK) g_error("%s", error_message());
  for (int cell = 0; cell < design_cells(resolved); cell++) g_assert_cmpint(cells[cell], ==, cell);
}

/* Any table that the study names is the input too, and any sample is small. */
static void read_study(const char *yaml, const char *table, const char *samples) {
  g_autoptr(Study) study = NULL;
  if (study_parse(yaml, "input", NULL, MODELS, &study) != PERCEPT_OK) return;
  if (settings_name_a_table(study)) study_set(study, "settings", table, (Source){0});
  if (strcasestr(yaml, "samples")) study_set(study, "samples", samples, (Source){0});
  check_stored_form(study);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *path = input_file(data, size);
  g_autofree char *samples = g_strdup_printf("%zu", 1 + size % 50);
  g_autofree char *text = NULL;
  if (text_decode("input", data, size, &text) == PERCEPT_OK) read_study(text, path, samples);
  g_autofree char *tabled = g_strdup_printf("model: %s\nsettings: input\n", MODELS[size % 2]->name);
  read_study(tabled, path, samples);
  return 0;
}
