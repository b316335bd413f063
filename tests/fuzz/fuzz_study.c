/* Study files: whatever parses must come back the same from its resolved form. */
#include "api/registry.h"
#include "base/text.h"
#include "study/study.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = NULL;
  g_autoptr(Study) study = NULL;
  g_autoptr(Study) again = NULL;
  if (text_decode("input", data, size, &text) != PERCEPT_OK ||
      study_parse(text, "input", NULL, MODELS, &study) != PERCEPT_OK)
    return 0;
  g_autofree char *resolved = study_format(study);
  if (study_parse(resolved, "resolved", NULL, MODELS, &again) != PERCEPT_OK)
    g_error("%s", error_message());
  g_autofree char *second = study_format(again);
  g_assert_cmpstr(resolved, ==, second);
  return 0;
}
