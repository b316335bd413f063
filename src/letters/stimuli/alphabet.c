#include "letters/stimuli/alphabet.h"

#include "base/text.h"

GStrv alphabet_letters(const Parameters *parameters) {
  g_autofree char *text =
      g_utf8_normalize(parameter_text(parameters, "alphabet"), -1, G_NORMALIZE_NFC);
  g_autoptr(GStrvBuilder) letters = g_strv_builder_new();
  char *rest = text;
  if (strchr(text, ' '))
    for (const char *word = text_token(&rest); word; word = text_token(&rest))
      g_strv_builder_add(letters, word);
  while (*rest) {
    char *end = g_utf8_next_char(rest);
    while (g_unichar_ismark(g_utf8_get_char(end))) end = g_utf8_next_char(end);
    g_autofree char *letter = g_strndup(rest, end - rest);
    g_strv_builder_add(letters, letter);
    rest = end;
  }
  return g_strv_builder_end(letters);
}

int alphabet_size(const Parameters *parameters) {
  g_auto(GStrv) letters = alphabet_letters(parameters);
  return (int)g_strv_length(letters);
}

/* Character by character, so that ß stays one letter. */
static void add_in_case(GStrvBuilder *forms, const char *letter, gunichar (*convert)(gunichar)) {
  g_autoptr(GString) form = g_string_new(NULL);
  for (; *letter; letter = g_utf8_next_char(letter))
    g_string_append_unichar(form, convert(g_utf8_get_char(letter)));
  g_strv_builder_add(forms, form->str);
}

GStrv alphabet_forms(const Parameters *parameters, const char *letter) {
  const char *chosen = parameter_text(parameters, "case");
  g_autoptr(GStrvBuilder) forms = g_strv_builder_new();
  if (text_listed("upper both", chosen)) add_in_case(forms, letter, g_unichar_toupper);
  if (text_listed("lower both", chosen)) add_in_case(forms, letter, g_unichar_tolower);
  if (g_str_equal(chosen, "written")) g_strv_builder_add(forms, letter);
  return g_strv_builder_end(forms);
}

GStrv alphabet_labels(const Parameters *parameters) {
  GStrv labels = alphabet_letters(parameters);
  if (!parameter_is(parameters, "labels", "drawn") || !parameter_is(parameters, "images", "none"))
    return labels;
  for (char **label = labels; *label; label++) {
    g_auto(GStrv) forms = alphabet_forms(parameters, *label);
    if (forms[1]) continue;
    g_free(*label);
    *label = g_strdup(forms[0]);
  }
  return labels;
}

Status alphabet_check(const Parameters *parameters) {
  g_auto(GStrv) letters = alphabet_letters(parameters);
  const guint count = g_strv_length(letters);
  REQUIRE(count >= 2 && count <= MOST_LETTERS, "it must have from 2 to %d letters, not %u",
          MOST_LETTERS, count);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (char **letter = letters; *letter; letter++) {
    g_auto(GStrv) forms = alphabet_forms(parameters, *letter);
    REQUIRE(g_hash_table_add(seen, g_strdup(forms[0])), "'%s' is there twice, with case: %s",
            forms[0], parameter_text(parameters, "case"));
  }
  return PERCEPT_OK;
}
