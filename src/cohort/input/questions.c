#include "cohort/input/questions.h"

#include <math.h>

#include "base/text.h"
#include "tables/table.h"

static Status read_position(const char *text, int length, int *position) {
  double number = 0;
  REQUIRE(text[0], "ask_phones needs an ask_position beside it");
  REQUIRE(table_to_number(text, &number) && number == floor(number),
          "ask_position must be a whole number, not '%s'", text);
  REQUIRE(number >= 1 && number <= length,
          "ask_position is %s, but the stimulus has only the positions 1 to %d", text, length);
  *position = (int)number - 1;
  return PERCEPT_OK;
}

static Status add_phone(Question *self, const Sequences *alphabet, const char *label) {
  int phone = 0;
  TRY_AT(sequences_find_phone(alphabet, label, &phone), "%s: ", "ask_phones");
  for (guint i = 0; i < self->phones->len; i++)
    REQUIRE(question_phone(self, i) != phone, "ask_phones has %s twice", alphabet->phones[phone]);
  g_array_append_val(self->phones, phone);
  return PERCEPT_OK;
}

Status question_read(const char *position, const char *phones, const Sequences *alphabet,
                     int length, Question *self) {
  self->phones = g_array_new(FALSE, FALSE, sizeof(int));
  TRY(read_position(position, length, &self->position));
  g_autofree char *copy = g_strdup(phones);
  char *rest = copy;
  for (const char *label = text_token(&rest); label; label = text_token(&rest))
    TRY(add_phone(self, alphabet, label));
  REQUIRE(self->phones->len >= 2,
          "ask_phones must have two or more phones to choose from, with spaces between, not '%s'",
          phones);
  return PERCEPT_OK;
}

void question_clear(Question *self) { g_clear_pointer(&self->phones, g_array_unref); }
