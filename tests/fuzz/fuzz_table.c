/* Tables, and what is read from them: numbers, counts, human times, matrices and phone maps. */
#include "analysis/people/human_matrix.h"
#include "analysis/people/times.h"
#include "base/text.h"
#include "lexicon/counts.h"
#include "lexicon/phones.h"

static void read_as_human_data(const char *text) {
  char *filters[] = {"2=1", NULL};
  const HumanOptions options[] = {
      {.path = "input"},
      {.path = "input", .item = "1", .time = "rt", .accuracy = "3", .nonpositive = "drop"},
      {.path = "input", .time = "3", .delayed = "4", .filters = filters}};
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
    g_autoptr(PeopleTimes) human = NULL;
    if (people_times_parse(&options[i], text, (TimesWanted){0}, &human) == PERCEPT_OK)
      g_free(table_reading(human->table));
  }
  const char *const letters[] = {"A", "B", "C", "1", NULL};
  for (int common_only = 0; common_only < 2; common_only++) {
    g_autoptr(HumanMatrix) matrix = NULL;
    human_matrix_parse("input", text, letters, (MatrixOptions){.common_only = common_only},
                       &matrix);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const encodings[] = {NULL, NULL, NULL, NULL, NULL, NULL, "latin1", "utf-16"};
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  g_autofree char *text = NULL;
  const Encoding encoding = {encodings[size % G_N_ELEMENTS(encodings)], "--encoding"};
  if (text_convert("input", bytes, encoding, &text) != PERCEPT_OK) return 0;
  for (HeaderRule rule = HEADER_ALWAYS; rule <= HEADER_NEVER; rule++) {
    g_autoptr(Table) table = NULL;
    if (table_parse("input", text, rule, &table) != PERCEPT_OK) continue;
    for (int column = 0; column < MIN(table->columns, 4); column++) {
      g_autofree double *values = NULL;
      table_numbers(table, column, &values);
    }
  }
  g_autoptr(Counts) counts = NULL;
  PhoneRules rules = {0};
  counts_parse("input", text, (CountColumns){0}, &counts);
  g_autoptr(Table) map = NULL;
  if (table_parse("input", text, HEADER_NEVER, &map) == PERCEPT_OK)
    phone_rules_from_table(&rules, map, 2);
  phone_rules_clear(&rules);
  read_as_human_data(text);
  return 0;
}
