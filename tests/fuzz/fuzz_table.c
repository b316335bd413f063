/* Tables, and what is read from them: numbers, counts, matrices and phone maps. */
#include "base/matrix_table.h"
#include "base/text.h"
#include "lexicon/counts.h"
#include "lexicon/phones.h"

static Status find(const char *label, const void *context G_GNUC_UNUSED, int *index) {
  *index = (unsigned char)label[0] % 5 - 1;
  return PERCEPT_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = NULL;
  if (text_decode("input", data, size, &text) != PERCEPT_OK) return 0;
  for (HeaderRule rule = HEADER_ALWAYS; rule <= HEADER_NEVER; rule++) {
    g_autoptr(Table) table = NULL;
    if (table_parse("input", text, rule, &table) != PERCEPT_OK) continue;
    for (int column = 0; column < MIN(table->columns, 4); column++) {
      g_autofree double *values = NULL;
      table_numbers(table, column, &values);
    }
  }
  g_autoptr(Counts) counts = NULL;
  g_autofree double *matrix = NULL;
  PhoneRules rules = {0};
  counts_parse("input", text, (CountColumns){0}, &counts);
  matrix_table_parse("input", text, 4, find, NULL, &matrix);
  phone_rules_parse(&rules, "input", text, 2);
  phone_rules_clear(&rules);
  return 0;
}
