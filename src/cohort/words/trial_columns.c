#include "cohort/words/trial_columns.h"

/* -1 if there is none. */
static Status find_column(const Table *table, const char *name, int *column) {
  *column = -1;
  for (int c = 0; c < table->columns; c++) {
    if (!table_is_named(table, c, name)) continue;
    REQUIRE(*column < 0, "%s: the columns '%s' and '%s' could both be '%s'; rename one",
            table->path, table->header[*column], table->header[c], name);
    *column = c;
  }
  return PERCEPT_OK;
}

static void add_role(TrialColumns *self, const char *role, int column) {
  g_array_append_val(self->words, column);
  g_ptr_array_add(self->roles, g_strdup(role));
}

static Status find_sound_columns(const Table *table, bool has_ear, TrialColumns *self) {
  const struct {
    const char *name;
    int *column;
  } wanted[] = {{"audio", &self->audio},
                {"posteriors", &self->posteriors},
                {"audiochannel", &self->audio_channel},
                {"talker", &self->talker},
                {"masker", &self->masker},
                {"maskeronset", &self->masker_onset},
                {"snr", &self->snr}};
  for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
    *wanted[i].column = -1;
    if (has_ear) TRY(find_column(table, wanted[i].name, wanted[i].column));
  }
  return PERCEPT_OK;
}

Status trial_columns_find(const Table *table, const Parameters *parameters, TrialColumns *self) {
  *self = (TrialColumns){.words = g_array_new(FALSE, FALSE, sizeof(int)),
                         .roles = g_ptr_array_new_with_free_func(g_free)};
  int column = -1;
  g_autofree char *outline = table_outline(table);
  TRY(find_column(table, "word", &column));
  TRY(find_column(table, "phones", &self->phones));
  const bool has_ear =
      !parameter_is(parameters, "ear", "none") || !parameter_is(parameters, "recordings", "none");
  TRY(find_sound_columns(table, has_ear, self));
  REQUIRE(column >= 0 || self->phones >= 0 || trials_are_recorded(self),
          "%s: trials need a column 'word' or 'phones' or, for a model with an ear, 'audio'; %s",
          table->path, outline);
  TRY(find_column(table, "item", &self->item));
  TRY(find_column(table, "askposition", &self->ask_position));
  TRY(find_column(table, "askphones", &self->ask_phones));
  add_role(self, "target", column);
  const Value *value = parameter(parameters, "trial_roles");
  if (g_str_equal(value->text, "none")) return PERCEPT_OK;
  g_auto(GStrv) roles = value_items(value);
  for (char **role = roles; *role; role++) {
    if (table_column(table, *role, "trial_roles", &column) != PERCEPT_OK)
      return value_blame(value,
                         BAD_INPUT("%s. For trials without competitors, set trial_roles to none",
                                   error_message()));
    bool taken = column == self->phones || g_str_equal(*role, "target");
    for (guint r = 0; r < self->words->len; r++)
      taken |= column == g_array_index(self->words, int, r);
    if (taken)
      return value_blame(value, BAD_INPUT("'%s' is the stimulus, or is listed twice", *role));
    add_role(self, *role, column);
  }
  return PERCEPT_OK;
}

void trial_columns_clear(TrialColumns *self) {
  g_clear_pointer(&self->words, g_array_unref);
  g_clear_pointer(&self->roles, g_ptr_array_unref);
}

const char *trial_word(const Table *table, const TrialColumns *self, int row, int role) {
  const int column = g_array_index(self->words, int, role);
  return column < 0 || table_cell_is_na(table, row, column) ? "" : table_cell(table, row, column);
}

const char **trial_words(const Table *table, const TrialColumns *self) {
  const char **words = g_new0(const char *, (size_t)table->rows * self->words->len + 1);
  const char **next = words;
  for (int row = 0; row < table->rows; row++)
    for (int role = 0; role < (int)self->words->len; role++)
      *next++ = trial_word(table, self, row, role);
  return words;
}
