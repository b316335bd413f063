#include "lexicon/lexicon.h"

#include <math.h>

#include "lexicon/inventory.h"
#include "lexicon/repeats.h"

enum { LONGEST_SPELLING = 512, MOST_HOMOPHONES = 1000, MOST_REMARKS = 12 };

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

Lexicon *lexicon_create(void) {
  Lexicon *lexicon = g_new(Lexicon, 1);
  *lexicon = (Lexicon){.options.encoding.setting = "the key encoding",
                       .strings = g_string_chunk_new(1 << 16),
                       .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                       .pronunciations = g_ptr_array_new(),
                       .word_of = text_index_create(),
                       .latest_entry = g_array_new(FALSE, FALSE, sizeof(int)),
                       .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                       .counted = g_array_new(FALSE, FALSE, sizeof(CountedRow)),
                       .phone_numbers = text_index_create(),
                       .short_phones = g_new0(uint16_t, UINT16_MAX + 1),
                       .phones = g_array_new(FALSE, FALSE, sizeof(Phone)),
                       .tokens = g_array_new(FALSE, FALSE, sizeof(int)),
                       .left_out = g_tree_new(compare_texts),
                       .reading = g_ptr_array_new_with_free_func(g_free)};
  return lexicon;
}

void lexicon_destroy(Lexicon *lexicon) {
  if (!lexicon) return;
  phone_rules_clear(&lexicon->rules);
  g_string_chunk_free(lexicon->strings);
  g_array_unref(lexicon->rows);
  g_ptr_array_unref(lexicon->pronunciations);
  text_index_destroy(lexicon->word_of);
  g_array_unref(lexicon->latest_entry);
  g_array_unref(lexicon->entries);
  g_array_unref(lexicon->counted);
  text_index_destroy(lexicon->phone_numbers);
  g_free(lexicon->short_phones);
  g_array_unref(lexicon->phones);
  g_array_unref(lexicon->tokens);
  g_tree_unref(lexicon->left_out);
  g_ptr_array_unref(lexicon->reading);
  g_free(lexicon);
}

void lexicon_leave_out(Lexicon *lexicon, const char *reason) {
  const int count = GPOINTER_TO_INT(g_tree_lookup(lexicon->left_out, reason));
  g_tree_insert(lexicon->left_out, g_string_chunk_insert_const(lexicon->strings, reason),
                GINT_TO_POINTER(count + 1));
}

void lexicon_remark(Lexicon *lexicon, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *remark = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (lexicon->reading->len < MOST_REMARKS &&
      !g_ptr_array_find_with_equal_func(lexicon->reading, remark, g_str_equal, NULL))
    g_ptr_array_add(lexicon->reading, g_steal_pointer(&remark));
}

void lexicon_draft(Lexicon *lexicon, Row row) {
  if (row.spelling) {
    row.spelling = g_string_chunk_insert(lexicon->strings, row.spelling);
    if (g_strcmp0(row.path, lexicon->latest_path) != 0)
      lexicon->latest_path = g_string_chunk_insert(lexicon->strings, row.path);
    row.path = lexicon->latest_path;
    row.phones = g_string_chunk_insert(lexicon->strings, row.phones);
  }
  g_array_append_val(lexicon->rows, row);
}

/* Nearly all labels have one or two bytes, and hashing them would take a tenth of the reading. */
static guint phone_number(Lexicon *lexicon, const char *label) {
  if (label[1] && label[2]) return text_index_add(lexicon->phone_numbers, label);
  uint16_t *known = &lexicon->short_phones[(uint8_t)label[0] << 8 | (uint8_t)label[1]];
  if (!*known) *known = (uint16_t)(text_index_add(lexicon->phone_numbers, label) + 1);
  return *known - 1;
}

static void count_phone(Lexicon *lexicon, const char *label, const Row *row) {
  const guint number = phone_number(lexicon, label);
  if (number == lexicon->phones->len) {
    const Phone phone = {.label = g_string_chunk_insert(lexicon->strings, label), .first = *row};
    g_array_append_val(lexicon->phones, phone);
  }
  g_array_index(lexicon->phones, Phone, number).count++;
}

static Status add_word(Lexicon *lexicon, const Row *row, char *pronunciation) {
  g_ptr_array_add(lexicon->pronunciations, g_string_chunk_insert(lexicon->strings, pronunciation));
  g_array_append_vals(lexicon->latest_entry, &(int){-1}, 1);
  int length = 0;
  for (char *label = text_token(&pronunciation); label; label = text_token(&pronunciation)) {
    count_phone(lexicon, label, row);
    length++;
  }
  REQUIRE(length <= LONGEST_WORD, "a word of %d phones exceeds the limit of %d", length,
          LONGEST_WORD);
  REQUIRE(lexicon->phones->len <= MOST_PHONES,
          "more than the limit of %d distinct phones; see phones_column and phone_separator",
          MOST_PHONES);
  return PERCEPT_OK;
}

/* A corpus's rows are tokens, and are always added. Other counts are added once all are known. */
static void add_frequency(Lexicon *lexicon, int index, double frequency) {
  Entry *entry = &g_array_index(lexicon->entries, Entry, index);
  if (isnan(frequency)) return;
  if (lexicon->only_order) {
    entry->frequency = fmax(entry->frequency, frequency);
    return;
  }
  if (isnan(entry->frequency)) entry->frequency = 0;
  const CountedRow counted = {(int)lexicon->counted->len, index, frequency};
  if (lexicon->is_corpus || frequency <= 0)
    entry->frequency += frequency;
  else
    g_array_append_val(lexicon->counted, counted);
}

static Status add_counts(Lexicon *lexicon) {
  const GArray *counted = lexicon->counted;
  g_autoptr(GArray) sorted = g_array_copy(lexicon->counted);
  g_autofree bool *is_copy = g_new0(bool, counted->len + 1);
  Repeats repeats = {0};
  TRY(repeats_find(lexicon->latest_path, sorted, lexicon->options.repeats, is_copy, &repeats));
  for (guint r = 0; r < counted->len; r++) {
    const CountedRow *row = &g_array_index(counted, CountedRow, r);
    if (is_copy[r])
      lexicon_leave_out(lexicon, "repeats of an entry's frequency");
    else
      g_array_index(lexicon->entries, Entry, row->word).frequency += row->count;
  }
  if (repeats.added)
    lexicon_remark(lexicon, "%d rows that repeat an entry are added", repeats.added);
  return PERCEPT_OK;
}

static Status add_entry(Lexicon *lexicon, const Row *row, int word) {
  int *latest = &g_array_index(lexicon->latest_entry, int, word), homophones = 0;
  for (int e = *latest; e >= 0; homophones++) {
    const Entry *entry = &g_array_index(lexicon->entries, Entry, e);
    if (g_str_equal(entry->spelling, row->spelling)) {
      add_frequency(lexicon, e, row->frequency);
      return PERCEPT_OK;
    }
    e = entry->next_of_word;
  }
  REQUIRE(homophones < MOST_HOMOPHONES, "more than the limit of %d words are pronounced '%s'",
          MOST_HOMOPHONES, (char *)lexicon->pronunciations->pdata[word]);
  REQUIRE(lexicon->entries->len < MOST_ENTRIES, "more than the limit of %d entries", MOST_ENTRIES);
  const Entry entry = {row->spelling, word, *latest, NAN};
  *latest = (int)lexicon->entries->len;
  g_array_append_val(lexicon->entries, entry);
  add_frequency(lexicon, *latest, row->frequency);
  return PERCEPT_OK;
}

static bool is_enclosed(const char *label) {
  static const char *const MARKS[][2] = {
      {"<", ">"}, {"[", "]"}, {"{", "}"}, {"+", "+"}, {"((", "))"}};
  for (size_t m = 0; m < G_N_ELEMENTS(MARKS); m++)
    if (label[0] == MARKS[m][0][0] && strlen(label) > 2 && g_str_has_prefix(label, MARKS[m][0]) &&
        g_str_has_suffix(label, MARKS[m][1]))
      return true;
  return false;
}

/* Aligners write noise and unknown words as <unk>, [noise], {LG} or ++BREATH++, or give them a
   phone such as spn. Braces that the phones have too are SAMPA's vowels, or the file's syntax. */
static bool is_noise(const Row *row) {
  const bool both_in_braces = row->spelling[0] == '{' && row->phones[0] == '{';
  if (is_enclosed(row->spelling) && !both_in_braces) return true;
  if (strchr(row->phones, ' ')) return strstr(row->phones, "spn") || strstr(row->phones, "<usb>");
  return is_enclosed(row->phones) ||
         text_listed("sil sp spn nsn SIL SP SPN NSN noise NOISE", row->phones);
}

static void end_utterance(Lexicon *lexicon) {
  const GArray *tokens = lexicon->tokens;
  if (!tokens->len || g_array_index(tokens, int, tokens->len - 1) == UTTERANCE_END) return;
  g_array_append_vals(lexicon->tokens, &(int){UTTERANCE_END}, 1);
  lexicon->utterances++;
}

static Status add_row(Lexicon *lexicon, const Row *row, GString *pronunciation) {
  REQUIRE(strlen(row->spelling) <= LONGEST_SPELLING, "a spelling exceeds the limit of %d bytes",
          LONGEST_SPELLING);
  const bool noise = is_noise(row);
  char *rest = (char *)row->phones; /* the lexicon's own copy */
  int labels = 0;
  g_string_truncate(pronunciation, 0);
  for (const char *label = text_token(&rest); label; label = text_token(&rest)) {
    if (!noise) TRY(phone_append(&lexicon->rules, label, pronunciation));
    labels++;
  }
  if (!pronunciation->len) {
    lexicon_leave_out(lexicon, noise ? "marks of noise or unknown words" : "words without phones");
    if (labels) end_utterance(lexicon); /* its neighbours were not adjacent */
    return PERCEPT_OK;
  }
  const int word = text_index_add(lexicon->word_of, pronunciation->str);
  if (word == (int)lexicon->pronunciations->len) TRY(add_word(lexicon, row, pronunciation->str));
  if (lexicon->is_corpus) g_array_append_val(lexicon->tokens, word);
  lexicon->phone_tokens += labels;
  return add_entry(lexicon, row, word);
}

/* Drops Kaldi's _B, _I, _E and _S if every word but noise has them. They would keep "cat", which
   ends in T_E, from being the start of "cattle". */
static void cut_positions(Lexicon *lexicon) {
  const Row *rows = (const Row *)lexicon->rows->data;
  for (guint r = 0; r < lexicon->rows->len; r++)
    if (rows[r].spelling && !phones_have_positions(rows[r].phones) && !is_noise(&rows[r])) return;
  for (guint r = 0; r < lexicon->rows->len; r++) {
    if (!rows[r].spelling || !phones_have_positions(rows[r].phones)) continue;
    phones_cut_positions((char *)rows[r].phones); /* the lexicon's own copy */
    lexicon_remark(lexicon, "_B, _I, _E and _S mark places in a word, and are dropped");
  }
}

Status lexicon_finish(Lexicon *lexicon) {
  if (!lexicon->options.any_phones) cut_positions(lexicon);
  const Row *rows = (const Row *)lexicon->rows->data;
  DigitTally digits = {0};
  for (guint r = 0; r < lexicon->rows->len; r++)
    if (rows[r].spelling) digits_tally(&digits, rows[r].phones);
  lexicon->rules.keep_digits = !digits_are_stress(digits);
  if (lexicon->rules.keep_digits && !lexicon->rules.keep_stress)
    lexicon_remark(lexicon, "digits are kept, since these labels are not ARPAbet's");
  g_autoptr(GString) pronunciation = g_string_new(NULL);
  for (guint r = 0; r < lexicon->rows->len; r++) {
    if (rows[r].spelling)
      TRY_AT(add_row(lexicon, &rows[r], pronunciation), "%s:%d: ", rows[r].path, rows[r].line);
    else
      end_utterance(lexicon);
  }
  g_array_set_size(lexicon->rows, 0);
  TRY(add_counts(lexicon));
  return lexicon->options.any_phones ? PERCEPT_OK : inventory_check(lexicon);
}

const char **lexicon_phone_list(const Lexicon *lexicon) {
  const guint count = lexicon->phones->len;
  const char **labels = g_new0(const char *, count + 1);
  for (guint p = 0; p < count; p++) labels[p] = g_array_index(lexicon->phones, Phone, p).label;
  qsort(labels, count, sizeof *labels, text_compare);
  return labels;
}

static gboolean append_reason(void *reason, void *count, void *text) {
  g_string_append_printf(text, " %s: %d;", (char *)reason, GPOINTER_TO_INT(count));
  return FALSE;
}

void lexicon_append_remarks(const Lexicon *lexicon, GString *text) {
  g_string_append(text, " Left out:");
  g_tree_foreach(lexicon->left_out, append_reason, text);
  if (!g_tree_nnodes(lexicon->left_out)) g_string_append(text, " nothing;");
  text->str[text->len - 1] = '.';
  for (guint r = 0; r < lexicon->reading->len; r++)
    g_string_append_printf(text, "%s %s",
                           r ? ";" : " Reading:", (char *)lexicon->reading->pdata[r]);
  if (lexicon->reading->len) g_string_append_c(text, '.');
}

char *lexicon_describe(const Lexicon *lexicon) {
  GString *text = g_string_new(NULL);
  if (lexicon->utterances)
    g_string_printf(text, "%d utterances, %u word tokens, %d phone tokens; ", lexicon->utterances,
                    lexicon->tokens->len - lexicon->utterances, lexicon->phone_tokens);
  g_string_append_printf(text, "%u entries, %u distinct pronunciations, %u phones.",
                         lexicon->entries->len, lexicon->pronunciations->len, lexicon->phones->len);
  lexicon_append_remarks(lexicon, text);
  return g_string_free(text, FALSE);
}
