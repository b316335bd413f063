#include "lexicon/phones.h"

#include "base/table.h"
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

Status phone_rules_parse(PhoneRules *rules, const char *path, const char *text, int column) {
  g_autoptr(Table) table = NULL;
  TRY(table_parse(path, text, HEADER_NEVER, &table));
  start_folds(rules);
  bool any = false;
  for (int row = 0; row < table->rows; row++) {
    const char *from = table_cell(table, row, 0), *to = table_cell(table, row, column - 1);
    const char *earlier = g_hash_table_lookup(rules->folds, from);
    REQUIRE(!earlier || g_str_equal(earlier, to), "%s:%d: '%s' is mapped twice", path,
            table_line(table, row), from);
    g_hash_table_insert(rules->folds, g_strdup(from), g_strdup(to));
    any |= to[0] != '\0';
  }
  REQUIRE(any, "%s has nothing in column %d", path, column);
  for (int row = 0; row < table->rows; row++)
    add_other_case(rules, table_cell(table, row, 0), table_cell(table, row, column - 1));
  return PERCEPT_OK;
}

static void drop_stress(GString *text, size_t start) {
  const size_t length = text->len - start;
  const char *label = text->str + start;
  if (length >= 3 && length <= 4 && strchr("012", label[length - 1])) {
    char vowel[4] = "";
    for (size_t i = 0; i + 1 < length; i++) vowel[i] = g_ascii_tolower(label[i]);
    if (text_listed(ARPABET_VOWELS, vowel)) g_string_truncate(text, text->len - 1);
  }
  if (!strchr(label, "ˈ"[0])) return;
  g_string_replace(text, "ˈ", "", 0);
  g_string_replace(text, "ˌ", "", 0);
}

static const char *find_fold(const PhoneRules *rules, const char *label) {
  g_autofree char *lower = rules->closed ? g_ascii_strdown(label, -1) : NULL;
  return g_hash_table_lookup(rules->folds, lower ? lower : label);
}

Status phone_append(const PhoneRules *rules, const char *label, GString *pronunciation) {
  if (g_str_equal(label, ".") || g_str_equal(label, "‿"))
    return PERCEPT_OK; /* syllables, liaison */
  const size_t before = pronunciation->len;
  if (before) g_string_append_c(pronunciation, ' ');
  const size_t start = pronunciation->len;
  g_string_append(pronunciation, label);
  if (!rules->keep_stress) drop_stress(pronunciation, start);
  const char *fold = rules->folds ? find_fold(rules, pronunciation->str + start) : NULL;
  REQUIRE(fold || !rules->closed, "unknown phone '%s': it is not one of TIMIT's 61", label);
  if (fold) g_string_append(g_string_truncate(pronunciation, start), fold);
  if (pronunciation->len == start) g_string_truncate(pronunciation, before);
  return PERCEPT_OK;
}

char *phones_separate(const char *transcription) {
  GString *spaced = g_string_new(NULL);
  bool tied = true;
  for (const char *at = transcription; *at; at = g_utf8_next_char(at)) {
    const gunichar c = g_utf8_get_char(at);
    const bool stress = c == 0x2c8 || c == 0x2cc;
    const bool attached = g_unichar_ismark(c) || (c >= 0x2b0 && c <= 0x2ff && !stress);
    if (!tied && !attached) g_string_append_c(spaced, ' ');
    g_string_append_unichar(spaced, c);
    tied = stress || c == 0x361 || c == 0x35c;
  }
  return g_string_free(spaced, FALSE);
}

bool phone_is_timit(const char *label) { return text_listed(TIMIT_LABELS, label); }
