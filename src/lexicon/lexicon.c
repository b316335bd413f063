#include "lexicon/lexicon.h"

#include <math.h>

#include "base/text.h"

enum { LONGEST_SPELLING = 512, MOST_HOMOPHONES = 1000 };

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

Lexicon *lexicon_create(void) {
  Lexicon *lexicon = g_new(Lexicon, 1);
  *lexicon = (Lexicon){.strings = g_string_chunk_new(1 << 16),
                       .pronunciations = g_ptr_array_new(),
                       .word_of = g_hash_table_new(g_str_hash, g_str_equal),
                       .latest_entry = g_array_new(FALSE, FALSE, sizeof(int)),
                       .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                       .phones = g_hash_table_new(g_str_hash, g_str_equal),
                       .tokens = g_array_new(FALSE, FALSE, sizeof(int)),
                       .left_out = g_tree_new(compare_texts),
                       .scratch = g_string_new(NULL)};
  return lexicon;
}

void lexicon_destroy(Lexicon *lexicon) {
  if (!lexicon) return;
  phone_rules_clear(&lexicon->rules);
  g_string_chunk_free(lexicon->strings);
  g_ptr_array_unref(lexicon->pronunciations);
  g_hash_table_unref(lexicon->word_of);
  g_array_unref(lexicon->latest_entry);
  g_array_unref(lexicon->entries);
  g_hash_table_unref(lexicon->phones);
  g_array_unref(lexicon->tokens);
  g_tree_unref(lexicon->left_out);
  g_string_free(lexicon->scratch, TRUE);
  g_free(lexicon);
}

void lexicon_leave_out(Lexicon *lexicon, const char *reason) {
  const int count = GPOINTER_TO_INT(g_tree_lookup(lexicon->left_out, reason));
  g_tree_insert(lexicon->left_out, (char *)reason, GINT_TO_POINTER(count + 1));
}

static Status add_word(Lexicon *lexicon, char *pronunciation) {
  char *kept = g_string_chunk_insert(lexicon->strings, pronunciation);
  g_ptr_array_add(lexicon->pronunciations, kept);
  g_hash_table_insert(lexicon->word_of, kept, GINT_TO_POINTER(lexicon->pronunciations->len));
  g_array_append_vals(lexicon->latest_entry, &(int){-1}, 1);
  int length = 0;
  for (const char *phone = NULL; (phone = text_token(&pronunciation)); length++)
    if (!g_hash_table_contains(lexicon->phones, phone))
      g_hash_table_add(lexicon->phones, g_string_chunk_insert(lexicon->strings, phone));
  REQUIRE(length <= LONGEST_WORD, "a word of %d phones exceeds the limit of %d", length,
          LONGEST_WORD);
  REQUIRE(g_hash_table_size(lexicon->phones) <= MOST_PHONES,
          "more than the limit of %d distinct phones; are they separated by spaces?", MOST_PHONES);
  return PERCEPT_OK;
}

static Status add_entry(Lexicon *lexicon, const char *spelling, int word, double frequency) {
  int *latest = &g_array_index(lexicon->latest_entry, int, word), homophones = 0;
  for (int e = *latest; e >= 0; homophones++) {
    Entry *entry = &g_array_index(lexicon->entries, Entry, e);
    if (g_str_equal(entry->spelling, spelling)) return entry->frequency += frequency, PERCEPT_OK;
    e = entry->next_of_word;
  }
  REQUIRE(homophones < MOST_HOMOPHONES, "more than the limit of %d words are pronounced '%s'",
          MOST_HOMOPHONES, (char *)lexicon->pronunciations->pdata[word]);
  REQUIRE(lexicon->entries->len < MOST_ENTRIES, "more than the limit of %d entries", MOST_ENTRIES);
  const Entry entry = {g_string_chunk_insert(lexicon->strings, spelling), word, *latest, frequency};
  *latest = (int)lexicon->entries->len;
  g_array_append_val(lexicon->entries, entry);
  return PERCEPT_OK;
}

Status lexicon_add(Lexicon *lexicon, const char *spelling, char *phones, double frequency,
                   int *word) {
  REQUIRE(strlen(spelling) <= LONGEST_SPELLING, "a spelling exceeds the limit of %d bytes",
          LONGEST_SPELLING);
  GString *pronunciation = g_string_truncate(lexicon->scratch, 0);
  for (const char *phone = NULL; (phone = text_token(&phones));)
    TRY(phone_append(&lexicon->rules, phone, pronunciation));
  if (word) *word = -1;
  const bool marker =
      strchr("<[{", spelling[0]) && text_listed("sil sp SIL SPN NSN", pronunciation->str);
  if (marker || g_str_equal(pronunciation->str, "spn"))
    return lexicon_leave_out(lexicon, "marks of noise or unknown words"), PERCEPT_OK;
  if (!pronunciation->len) return lexicon_leave_out(lexicon, "words without phones"), PERCEPT_OK;
  int found = GPOINTER_TO_INT(g_hash_table_lookup(lexicon->word_of, pronunciation->str)) - 1;
  if (found < 0) {
    found = (int)lexicon->pronunciations->len;
    TRY(add_word(lexicon, pronunciation->str));
  }
  if (word) *word = found;
  return add_entry(lexicon, spelling, found, frequency);
}

const char **lexicon_phone_list(const Lexicon *lexicon) {
  guint count = 0;
  const char **phones = (const char **)g_hash_table_get_keys_as_array(lexicon->phones, &count);
  qsort(phones, count, sizeof *phones, text_compare);
  return phones;
}

static gboolean append_reason(void *reason, void *count, void *text) {
  g_string_append_printf(text, " %s: %d;", (char *)reason, GPOINTER_TO_INT(count));
  return FALSE;
}

char *lexicon_describe(const Lexicon *lexicon) {
  GString *text = g_string_new(NULL);
  if (lexicon->utterances)
    g_string_printf(text, "%d utterances, %u word tokens, %d phone tokens; ", lexicon->utterances,
                    lexicon->tokens->len - lexicon->utterances, lexicon->phone_tokens);
  g_string_append_printf(
      text, "%u entries, %u distinct pronunciations, %u phones. Left out:", lexicon->entries->len,
      lexicon->pronunciations->len, g_hash_table_size(lexicon->phones));
  g_tree_foreach(lexicon->left_out, append_reason, text);
  if (!g_tree_nnodes(lexicon->left_out)) g_string_append(text, " nothing;");
  text->str[text->len - 1] = '.';
  return g_string_free(text, FALSE);
}
