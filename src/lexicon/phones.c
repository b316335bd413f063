#include "lexicon/phones.h"

#include "base/text.h"

static const char TIMIT_LABELS[] =
    "aa ae ah ao aw ax ax-h axr ay b bcl ch d dcl dh dx eh el em en eng epi er ey f g gcl h# hh hv "
    "ih ix iy jh k kcl l m n ng nx ow oy p pau pcl q r s sh t tcl th uh uw ux v w y z zh";
static const char ARPABET_VOWELS[] =
    "aa ae ah ao aw ax axr ay eh el em en er ey ih ix iy ow oy uh uw ux";

/* The labels that change, with what they become among 48 and among 39. */
static const char *const TIMIT_FOLDS[][3] = {
    {"ao", "ao", "aa"},    {"ax", "ax", "ah"},    {"ax-h", "ax", "ah"},  {"axr", "er", "er"},
    {"bcl", "vcl", "sil"}, {"dcl", "vcl", "sil"}, {"gcl", "vcl", "sil"}, {"pcl", "cl", "sil"},
    {"tcl", "cl", "sil"},  {"kcl", "cl", "sil"},  {"el", "el", "l"},     {"em", "m", "m"},
    {"en", "en", "n"},     {"eng", "ng", "ng"},   {"epi", "epi", "sil"}, {"h#", "sil", "sil"},
    {"pau", "sil", "sil"}, {"hv", "hh", "hh"},    {"ix", "ix", "ih"},    {"nx", "n", "n"},
    {"q", "", ""},         {"ux", "uw", "uw"},    {"zh", "zh", "sh"}};

static void start_folds(PhoneRules *rules) {
  rules->folds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void phone_rules_clear(PhoneRules *rules) { g_clear_pointer(&rules->folds, g_hash_table_unref); }

void phone_rules_timit(PhoneRules *rules, int size) {
  start_folds(rules);
  rules->closed = true;
  g_auto(GStrv) labels = g_strsplit(TIMIT_LABELS, " ", -1);
  for (char **label = labels; *label; label++)
    g_hash_table_insert(rules->folds, g_strdup(*label), g_strdup(*label));
  for (size_t i = 0; i < G_N_ELEMENTS(TIMIT_FOLDS); i++)
    g_hash_table_insert(rules->folds, g_strdup(TIMIT_FOLDS[i][0]),
                        g_strdup(TIMIT_FOLDS[i][size == 48 ? 1 : 2]));
}

/* Lets a map written in one case serve a lexicon in the other. Single letters and mixed labels are
   left alone, since their case tells phones apart in SAMPA. */
static void add_other_case(PhoneRules *rules, const char *from, const char *to) {
  g_autofree char *lower = g_ascii_strdown(from, -1);
  g_autofree char *upper = g_ascii_strup(from, -1);
  const bool is_lower = g_str_equal(from, lower);
  const char *other = is_lower ? upper : lower;
  if (strlen(from) < 2 || !g_str_is_ascii(from) || (!is_lower && !g_str_equal(from, upper)) ||
      g_hash_table_contains(rules->folds, other))
    return;
  g_hash_table_insert(rules->folds, g_strdup(other),
                      (is_lower ? g_ascii_strup : g_ascii_strdown)(to, -1));
}

/* A map needs no header, but one that it has says which column holds the old phones. */
static int column_of_old_phones(Table *table) {
  for (int c = 0; c < table->columns; c++) {
    g_autofree char *name = text_fold(table_cell(table, 0, c));
    if (!text_listed("phone phones phoneme label from old source original", name)) continue;
    g_autofree bool *header = g_new0(bool, table->rows);
    header[0] = true;
    table_drop(table, header, "header");
    return c;
  }
  return 0;
}

Status phone_rules_from_table(PhoneRules *rules, Table *table, int column) {
  const char *path = table->path;
  const int sources = column_of_old_phones(table);
  const int targets = sources == column - 1 && table->columns == 2 ? 0 : column - 1;
  REQUIRE(sources != targets, "%s: column %d holds the old phones; see phone_map_column", path,
          column);
  start_folds(rules);
  bool any = false;
  for (int row = 0; row < table->rows; row++) {
    const char *from = table_cell(table, row, sources), *to = table_cell(table, row, targets);
    const char *earlier = g_hash_table_lookup(rules->folds, from);
    REQUIRE(!earlier || g_str_equal(earlier, to), "%s:%d: '%s' is mapped twice", path,
            table_line(table, row), from);
    g_hash_table_insert(rules->folds, g_strdup(from), g_strdup(to));
    any |= to[0] != '\0';
  }
  REQUIRE(any, "%s has nothing in column %d", path, targets + 1);
  for (int row = 0; row < table->rows; row++)
    add_other_case(rules, table_cell(table, row, sources), table_cell(table, row, targets));
  return PERCEPT_OK;
}

static bool is_arpabet_vowel(const char *letters, size_t length) {
  char vowel[4] = "";
  for (size_t i = 0; i < length && length < sizeof vowel; i++)
    vowel[i] = g_ascii_tolower(letters[i]);
  return text_listed(ARPABET_VOWELS, vowel);
}

void digits_tally(DigitTally *tally, const char *phones) {
  const char *label = phones;
  for (const char *at = phones; *at; at++) {
    if (*at == ' ') label = at + 1;
    const bool ends_label = at[1] == ' ' || !at[1];
    if (!g_ascii_isdigit(*at) || !ends_label || !g_ascii_isalpha(label[0])) continue;
    const bool arpabet = is_arpabet_vowel(label, at - label);
    tally->beyond_stress += *at > '2';
    tally->arpabet += arpabet;
    tally->others += !arpabet;
  }
}

/* Pinyin shares ao and er with ARPAbet, but has other vowels and more tones. */
bool digits_are_stress(DigitTally tally) {
  return tally.others <= tally.arpabet / 2 && 50 * tally.beyond_stress <= tally.arpabet;
}

bool phones_have_positions(const char *phones) {
  bool first = true;
  for (const char *label = phones; *label; first = false) {
    const size_t length = strcspn(label, " ");
    const char *next = label + length + strspn(label + length, " ");
    const char *position = first ? (*next ? "_B" : "_S") : (*next ? "_I" : "_E");
    if (length < 3 || strncmp(label + length - 2, position, 2) != 0) return false;
    label = next;
  }
  return !first;
}

void phones_cut_positions(char *phones) {
  char *kept = phones;
  for (const char *at = phones; *at; at++) {
    if (at[0] == '_' && at[1] && (at[2] == ' ' || !at[2]))
      at++;
    else
      *kept++ = *at;
  }
  *kept = '\0';
}

static bool is_stress_mark(gunichar character) { return character == 0x2c8 || character == 0x2cc; }

/* Joiners, direction marks and the like, which do not show. */
static bool is_invisible(gunichar character) {
  return character > 0x7f && g_unichar_type(character) == G_UNICODE_FORMAT;
}

/* Diacritics, and marks of length, tone and secondary articulation. */
static bool is_modifier(gunichar character) {
  if (character < 0x80 || is_stress_mark(character)) return false;
  const GUnicodeType type = g_unichar_type(character);
  return g_unichar_ismark(character) || type == G_UNICODE_MODIFIER_LETTER ||
         type == G_UNICODE_MODIFIER_SYMBOL || type == G_UNICODE_OTHER_NUMBER;
}

/* A mark of length or the like that stands by itself. A tone that does is meant as a phone. */
static bool modifies_previous(const char *label) {
  if (g_ascii_isalpha(label[0])) return false;
  const gunichar character = g_utf8_get_char(label);
  if (*g_utf8_next_char(label) || is_stress_mark(character)) return false;
  return character == ':' || g_unichar_ismark(character) ||
         (character > 0x7f && g_unichar_type(character) == G_UNICODE_MODIFIER_LETTER);
}

static void append_label(const PhoneRules *rules, const char *label, GString *text) {
  const size_t start = text->len;
  const char *at = label;
  for (; g_ascii_isalnum(*at); at++) g_string_append_c(text, *at); /* most labels end here */
  for (; *at; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    /* Before a word, ¹ and ² are the accents of Swedish and Norwegian. */
    const bool leading = *at == '"' || *at == '%' || (rules->ascii_stress && strchr("',", *at)) ||
                         (start == 0 && (character == 0xb9 || character == 0xb2));
    const bool stress = is_stress_mark(character) || (leading && text->len == start);
    if (!is_invisible(character) && (rules->keep_stress || !stress))
      g_string_append_unichar(text, character);
  }
  const size_t length = text->len - start;
  if (!rules->keep_stress && !rules->keep_digits && length >= 3 && length <= 4 &&
      strchr("012", text->str[text->len - 1]) && strchr("aeiouAEIOU", text->str[start]))
    g_string_truncate(text, text->len - 1);
}

static const char *find_fold(const PhoneRules *rules, const char *label) {
  g_autofree char *lower = rules->closed ? g_ascii_strdown(label, -1) : NULL;
  return g_hash_table_lookup(rules->folds, lower ? lower : label);
}

static bool marks_syllable_or_liaison(const char *label) {
  return !g_ascii_isalpha(label[0]) && text_listed(". ‿", label);
}

Status phone_append(const PhoneRules *rules, const char *label, GString *pronunciation) {
  if (marks_syllable_or_liaison(label)) return PERCEPT_OK;
  const size_t before = pronunciation->len;
  if (before && modifies_previous(label) && !(rules->folds && find_fold(rules, label))) {
    g_string_append(pronunciation, label);
    return PERCEPT_OK;
  }
  if (before) g_string_append_c(pronunciation, ' ');
  const size_t start = pronunciation->len;
  append_label(rules, label, pronunciation);
  const char *fold = rules->folds ? find_fold(rules, pronunciation->str + start) : NULL;
  REQUIRE(fold || !rules->closed, "unknown phone '%s': it is not one of TIMIT's 61", label);
  if (fold) g_string_append(g_string_truncate(pronunciation, start), fold);
  if (pronunciation->len == start) g_string_truncate(pronunciation, before);
  return PERCEPT_OK;
}

char *phones_separate(const char *transcription, Marks marks) {
  enum { TIE_ABOVE = 0x361, TIE_BELOW = 0x35c, JOINER = 0x200d };
  static const char *const STRESSES[] = {
      [NO_ASCII_MARKS] = "", [IPA_MARKS] = "\"%", [ASCII_MARKS] = "\"%',", [DISC_MARKS] = "\"'"};
  const char *stresses = STRESSES[marks];
  const char *modifiers = marks == IPA_MARKS || marks == ASCII_MARKS ? ":~'`\\=_" : "";
  GString *spaced = g_string_new(NULL);
  bool has_base = false; /* the phone being written has more than its leading marks */
  bool tied = false;
  for (const char *at = transcription; *at; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    if (is_invisible(character)) {
      tied |= character == JOINER && marks != NO_ASCII_MARKS;
      continue;
    }
    const bool gap = g_unichar_isspace(character) || *at == '.' ||
                     (marks != NO_ASCII_MARKS && (*at == '-' || character == 0xb7));
    const bool stress = is_stress_mark(character) || strchr(stresses, *at);
    const bool modifier = !stress && (is_modifier(character) || strchr(modifiers, *at));
    if (gap) continue;
    if (has_base && !tied && !modifier) {
      g_string_append_c(spaced, ' ');
      has_base = false;
    }
    g_string_append_unichar(spaced, character);
    has_base |= !stress && !modifier;
    tied = character == TIE_ABOVE || character == TIE_BELOW || (modifier && *at == '_');
  }
  return g_string_free(spaced, FALSE);
}

char *phone_plain(const char *label) {
  static const char *const SAME[][2] = {
      {"\u0361", ""}, {"\u035c", ""}, {"ɡ", "g"}, {"ɚ", "ə˞"}, {"ɝ", "ɜ˞"}};
  GString *plain = g_string_new(label);
  for (size_t i = 0; i < G_N_ELEMENTS(SAME); i++)
    g_string_replace(plain, SAME[i][0], SAME[i][1], 0);
  return g_string_free(plain, FALSE);
}

bool phone_is_arpabet(const char *label) {
  const size_t letters = strspn(label, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (letters > 3 || label[letters + (label[letters] && strchr("012", label[letters]))])
    return false;
  g_autofree char *lower = g_ascii_strdown(label, (gssize)letters);
  return phone_is_timit(lower);
}

bool phone_is_timit(const char *label) { return text_listed(TIMIT_LABELS, label); }
