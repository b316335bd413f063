/* Tables of fixations. The input is read by itself, and as the rows under each form's header. */
#include "analysis/people/fixations.h"
#include "base/text.h"

static void read_table(const HumanOptions *options, const char *text) {
  static FILE *notes;
  if (!notes) notes = fopen("/dev/null", "w");
  g_autoptr(GPtrArray) roles = g_ptr_array_new();
  g_ptr_array_add(roles, "target");
  g_ptr_array_add(roles, "1");
  g_autoptr(Table) table = NULL;
  g_auto(Fixations) fixations = {0};
  if (people_table_parse(options, text, &table) != PERCEPT_OK) return;
  holds_fixations(table);
  if (fixations_find_groups(table, options, &fixations) == PERCEPT_OK)
    fixations_read_curves(table, options, roles, notes, &fixations);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const headers[] = {"", "time,target,IA_1_C,n,subject\n",
                                        "time,role,fixations,subject,trial\n",
                                        "time,aoi,trial,trackloss\n", "start,end,aoi,trial\n"};
  char *groups[] = {"4", NULL}, *roles[] = {"target=2", "target=3", NULL};
  const HumanOptions options[] = {
      {.path = "input", .roles = roles},
      {.path = "input", .groups = groups, .fixations = {.onset = "0", .window = "-5,500"}},
      {.path = "input", .fixations = {.onset = "start+2", .bin = "3", .unit = "percent"}}};
  g_autofree char *rows = NULL;
  if (text_decode("input", data, size, &rows) != PERCEPT_OK) return 0;
  for (size_t h = 0; h < G_N_ELEMENTS(headers); h++) {
    g_autofree char *text = g_strconcat(headers[h], rows, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) read_table(&options[i], text);
  }
  return 0;
}
