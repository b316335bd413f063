#include "lexicon/inventory.h"

#include "lexicon/readers.h"
#include "tables/table.h"

#define ADVICE                                                                                     \
  "see lexicon_format, phones_column and phone_separator. phone_map can delete a label, and "      \
  "phone_check: no accepts any"

enum { MANY_PHONES = 100, TOO_MANY_PHONES = 250, SHORTEST_WORD = 4, RAREST_SHOWN = 5 };

static const Phone *phone_at(const Lexicon *lexicon, guint index) {
  return &g_array_index(lexicon->phones, Phone, index);
}

/* SAMPA and Lexique have digits as phones, but ARPAbet and the IPA have none. */
static bool may_have_digits(const Lexicon *lexicon) {
  for (guint p = 0; p < lexicon->phones->len; p++) {
    const char *label = phone_at(lexicon, p)->label;
    const gunichar first = g_utf8_get_char(label);
    g_autofree char *stem = g_ascii_strdown(label, MIN(2, (gssize)strlen(label)));
    if ((first >= 0x250 && first <= 0x2af) || text_listed("ae ah eh ih iy uh uw", stem))
      return false;
  }
  return true;
}

/* What a label is, if it is no phone. */
static const char *why_no_phone(const char *label, bool digits_are_phones) {
  if (table_is_number(label) && (label[1] || !digits_are_phones)) return "a number";
  if (strpbrk(label, "()[]") || (label[0] == '<' && label[1])) return "a bracket";
  if (strpbrk(label, "/,;") || g_str_has_suffix(label, "\"") || text_listed("\\ = : |", label))
    return "punctuation";
  if (text_listed("NNS NNP VB VBD VBN JJ NOUN VERB ADJ ADV NOM VER", label))
    return "a part of speech";
  size_t letters = 0;
  while (g_ascii_isalpha(label[letters])) letters++;
  return letters >= SHORTEST_WORD && is_syllable(label) ? "a word" : NULL;
}

/* A letter's name, such as B for B IY, has its spelling among its own phones. */
static bool is_spelt_as_a_phone(const Lexicon *lexicon, const Entry *entry) {
  const char *spelling = entry->spelling;
  return (phone_is_arpabet(spelling) || text_index_find(lexicon->phone_numbers, spelling) >= 0) &&
         !text_listed(lexicon->pronunciations->pdata[entry->word], spelling);
}

/* Without its column of words, a dictionary would give each word's first phone as its spelling. */
static Status check_spellings(const Lexicon *lexicon) {
  enum { SAMPLE = 1000, FEWEST = 3 };
  const GArray *entries = lexicon->entries;
  int sampled = 0, phones = 0;
  const Entry *example = NULL;
  for (guint e = 0; e < entries->len; e += 1 + entries->len / SAMPLE) {
    const Entry *entry = &g_array_index(entries, Entry, e);
    sampled++;
    if (!is_spelt_as_a_phone(lexicon, entry)) continue;
    phones++;
    example = entry;
  }
  if (lexicon->is_corpus || phones < FEWEST || 3 * phones <= 2 * sampled) return PERCEPT_OK;
  return BAD_INPUT(
      "%s: most words would be single phones, such as '%s' pronounced '%s'; start each "
      "line with its word. phone_check: no accepts it",
      lexicon->latest_path, example->spelling,
      (char *)lexicon->pronunciations->pdata[example->word]);
}

/* SAMPA has braces as vowels, but Unisyn and GlobalPhone put them around every transcription. */
static Status check_braces(const Lexicon *lexicon) {
  guint enclosed = 0;
  for (guint w = 0; w < lexicon->pronunciations->len; w++) {
    const char *pronunciation = lexicon->pronunciations->pdata[w];
    enclosed += pronunciation[0] == '{' && strchr(pronunciation, '}');
  }
  REQUIRE(2 * enclosed <= lexicon->pronunciations->len,
          "%s: braces and what they mark would be phones, as in '%s'; leave only the word and its "
          "phones on each line. phone_check: no accepts it",
          lexicon->latest_path, (char *)lexicon->pronunciations->pdata[0]);
  return PERCEPT_OK;
}

static char *label_at_edge(const char *pronunciation, bool last) {
  const char *space = strrchr(pronunciation, ' ');
  const char *label = last && space ? space + 1 : pronunciation;
  return g_ascii_strdown(label, (gssize)strcspn(label, " "));
}

/* Tags such as n and v look like phones, but most words would begin or end with one. */
static Status check_tags(const Lexicon *lexicon, bool last) {
  enum { SAMPLE = 1000, FEWEST = 20 };
  const GPtrArray *pronunciations = lexicon->pronunciations;
  int sampled = 0, tagged = 0, nouns = 0, verbs = 0;
  const char *example = NULL;
  for (guint w = 0; w < pronunciations->len; w += 1 + pronunciations->len / SAMPLE) {
    g_autofree char *label = label_at_edge(pronunciations->pdata[w], last);
    sampled++;
    tagged += text_listed("n nn v vb a j jj adj r rb adv s", label);
    nouns += text_listed("n nn", label);
    if (!text_listed("v vb", label)) continue;
    verbs++;
    example = pronunciations->pdata[w];
  }
  REQUIRE(sampled < FEWEST || 4 * tagged < 3 * sampled || 20 * MIN(nouns, verbs) < sampled,
          "%s: most words would %s with what looks like a part of speech, as in '%s'; put "
          "a tab between the columns and name phones_column. phone_check: no accepts it",
          lexicon->latest_path, last ? "end" : "begin", example);
  return PERCEPT_OK;
}

Status inventory_check(const Lexicon *lexicon) {
  TRY(check_spellings(lexicon));
  TRY(check_braces(lexicon));
  TRY(check_tags(lexicon, false));
  TRY(check_tags(lexicon, true));
  const bool digits_are_phones = may_have_digits(lexicon);
  const guint count = lexicon->phones->len;
  for (guint p = 0; p < count && !lexicon_is_disc(lexicon); p++) {
    const Phone *phone = phone_at(lexicon, p);
    const char *fault = why_no_phone(phone->label, digits_are_phones);
    REQUIRE(!fault, "%s:%d: '%s' would have the phone '%s', which is %s; " ADVICE,
            phone->first.path, phone->first.line, phone->first.spelling, phone->label, fault);
  }
  if (count <= MANY_PHONES || (count <= TOO_MANY_PHONES && 2 * count < lexicon->entries->len))
    return PERCEPT_OK;
  const Phone *last = phone_at(lexicon, count - 1);
  return BAD_INPUT(
      "%s:%d: %u entries would have %u different phones, such as '%s' in '%s'; " ADVICE,
      last->first.path, last->first.line, lexicon->entries->len, count, last->label,
      last->first.spelling);
}

static int rarer_first(const void *one, const void *other) {
  const Phone *a = one, *b = other;
  return a->count != b->count ? a->count - b->count : strcmp(a->label, b->label);
}

char *inventory_describe(const Lexicon *lexicon) {
  g_autofree const char **labels = lexicon_phone_list(lexicon);
  GString *text = g_string_new("Phones:");
  for (int p = 0; labels[p] && p < TOO_MANY_PHONES; p++)
    g_string_append_printf(text, " %s", labels[p]);
  g_string_append(text, lexicon->phones->len > TOO_MANY_PHONES ? " ... Rarest:" : ". Rarest:");
  g_autoptr(GArray) sorted = g_array_copy(lexicon->phones);
  g_array_sort(sorted, rarer_first);
  for (guint p = 0; p < MIN(sorted->len, RAREST_SHOWN); p++) {
    const Phone *phone = &g_array_index(sorted, Phone, p);
    g_string_append_printf(text, "%s %s (%d, as in %s)", p ? "," : "", phone->label, phone->count,
                           phone->first.spelling);
  }
  return g_string_free(g_string_append_c(text, '.'), FALSE);
}
