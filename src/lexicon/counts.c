#include "lexicon/counts.h"

#include <math.h>

#include "base/text.h"
#include "lexicon/repeats.h"

/* Whole numbers that are seldom tied, and either rise down the table or stay within its length. A
   few counts may rise by chance, so in a short table ranks must start at the top. */
static bool look_like_ranks(const double *values, int rows) {
  g_autofree bool *seen = g_new0(bool, rows + 1);
  int distinct = 0, rises = 0;
  enum { TOO_MANY_FOR_CHANCE = 6 };
  bool within = true, rising = rows >= TOO_MANY_FOR_CHANCE || (rows && values[0] <= 1);
  for (int row = 0; row < rows; row++) {
    if (!(values[row] >= 0) || values[row] != floor(values[row])) return false;
    rises += !row || values[row] > values[row - 1];
    rising &= !row || values[row] >= values[row - 1];
    within &= values[row] <= rows;
    if (!within) continue;
    distinct += !seen[(int)values[row]];
    seen[(int)values[row]] = true;
  }
  return rows > 2 && ((within && 4 * distinct > 3 * rows) || (rising && 4 * rises > 3 * rows));
}

/* Such as logfreq, Log_Freq_HAL, SUBTLEX.ln.freq, FreqLog or freqlog2, but not Phonology. */
static bool is_named_as_logarithm(const Table *table, int column) {
  return table->header &&
         g_regex_match_simple("(?<![A-Za-z])(?i:log|lg|ln)|(?<=[a-z])(Log|Lg|Ln)|(?i:log)\\d*$",
                              table->header[column], 0, 0);
}

/* Of many words a few are far commoner than most, which their logarithms hide. */
static bool look_like_logarithms(const double *values, int rows) {
  enum { MANY_WORDS = 100, LARGEST_OVER_MEAN = 5 };
  const double NEARLY_ALIKE = 1.1;
  double largest = 0, sum = 0;
  int known = 0;
  bool any_fraction = false;
  for (int row = 0; row < rows; row++) {
    if (isnan(values[row])) continue;
    largest = fmax(largest, values[row]);
    any_fraction |= values[row] != floor(values[row]);
    sum += values[row];
    known++;
  }
  return known >= MANY_WORDS && any_fraction && is_size_of_logarithm(largest) &&
         largest > NEARLY_ALIKE * sum / known && largest < LARGEST_OVER_MEAN * sum / known;
}

Status frequencies_of_role(const Table *table, int role, const char *repeats, double **read,
                           bool *only_order) {
  *only_order = false;
  TRY(table_values(table, role, read));
  double *values = *read;
  if (!values) return PERCEPT_OK;
  const int column = table->column_of[role];
  const bool ranks = table_is_named(table, column, RANK_NAMES);
  const bool decimal_logs = !ranks && table_is_named(table, column, LOG_COUNT_NAMES);
  *only_order = ranks || (!decimal_logs && is_named_as_logarithm(table, column));
  REQUIRE(
      table->header || table_took_choice(table, role) || !look_like_ranks(values, table->rows),
      "%s: the numbers could be ranks or counts; add a header that calls them rank or count, or "
      "give the position of the counts as frequency_column",
      table->path);
  const bool said_to_be_counts = table_took_choice(table, role) || g_strcmp0(repeats, "add") == 0;
  REQUIRE(*only_order || decimal_logs || said_to_be_counts ||
              !look_like_logarithms(values, table->rows),
          "%s: the frequencies in column %d could be logarithms; if they are, put 'log' in its "
          "name, or call it Zipf if they are decimal; if not, name it with frequency_column",
          table->path, column + 1);
  for (int row = 0; row < table->rows; row++) {
    if (ranks) values[row] = -values[row];
    if (decimal_logs) values[row] = pow(10, values[row]);
    REQUIRE(*only_order || (!(values[row] < 0) && !isinf(values[row])),
            "%s:%d: the count '%s' is %s", table->path, table_line(table, row),
            table_text(table, row, role), values[row] < 0 ? "negative" : "too large");
  }
  return PERCEPT_OK;
}

/* A bare list is in order of frequency, unless it is in that of the alphabet. */
static Status read_list(const char *path, const char *text, const Role *item, Counts *counts) {
  if (!table_is_named(counts->table, 0, item->names)) {
    g_clear_pointer(&counts->table, table_destroy);
    TRY(table_parse_with(path, text, HEADER_NEVER, CELEX_SEPARATOR, &counts->table));
  }
  const Table *table = counts->table;
  TRY(table_assign(counts->table, item, 1));
  counts->only_order = true;
  counts->values = g_new0(double, table->rows);
  int ascending = 0;
  for (int row = 1; row < table->rows; row++) {
    counts->values[row] = -row;
    ascending += g_ascii_strcasecmp(table_cell(table, row - 1, 0), table_cell(table, row, 0)) <= 0;
  }
  REQUIRE(ascending < 0.9 * (table->rows - 1),
          "%s: the list has no counts, and its order is alphabetical, so it ranks nothing", path);
  return PERCEPT_OK;
}

static void drop_incomplete_rows(Table *table) {
  g_autofree bool *marked = g_new(bool, table->rows);
  for (int row = 0; row < table->rows; row++) marked[row] = !table_text(table, row, COUNTS_ITEM)[0];
  table_drop(table, marked, "without a word or letter");
  for (int row = 0; row < table->rows; row++)
    marked[row] = table_is_missing(table_text(table, row, COUNTS_VALUE));
  table_drop(table, marked, "without a frequency");
}

/* The rows with a count, for repeats_find; NULL if no item is repeated. */
static GArray *counted_rows(const Counts *counts, bool in_any_case) {
  const Table *table = counts->table;
  g_autoptr(TextIndex) items = text_index_create();
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(CountedRow));
  for (int row = 0; row < table->rows; row++) {
    const char *item = table_text(table, row, COUNTS_ITEM);
    const bool is_word = g_utf8_strlen(item, -1) > 1; /* A and a may be two letters */
    g_autofree char *folded = in_any_case && is_word ? text_fold(item) : NULL;
    const CountedRow counted = {row, text_index_add(items, folded ? folded : item),
                                counts->values[row]};
    if (counted.count > 0) g_array_append_val(rows, counted);
  }
  return text_index_count(items) < table->rows ? g_steal_pointer(&rows) : NULL;
}

/* "Cat" copies "cat" only where every repeat is a copy. Elsewhere the two were counted apart, and
   rare forms are often equally rare. */
static Status clear_copies(Counts *counts, const char *rule) {
  Table *table = counts->table;
  g_autoptr(GArray) caseless = counted_rows(counts, true);
  if (!caseless) return PERCEPT_OK;
  g_autofree bool *is_copy = g_new0(bool, table->rows);
  Repeats repeats = {0};
  TRY(repeats_find(table->path, caseless, rule ? rule : "once", is_copy, &repeats));
  if (repeats.added) {
    g_autoptr(GArray) as_written = counted_rows(counts, false);
    if (!as_written) return PERCEPT_OK;
    memset(is_copy, 0, table->rows * sizeof *is_copy);
    TRY(repeats_find(table->path, as_written, rule, is_copy, &repeats));
  }
  for (int row = 0; row < table->rows; row++)
    if (is_copy[row]) counts->values[row] = 0;
  table_note_left_out(table, repeats.copies, "that repeat a word's frequency");
  counts->added = repeats.added;
  return PERCEPT_OK;
}

Status counts_parse(const char *path, const char *text, CountColumns columns, Counts **parsed) {
  const Role roles[] = {
      [COUNTS_ITEM] = {.meaning = "words or letters",
                       .names = WORD_NAMES "|" LETTER_NAMES "|" ENTRY_NAMES " label | -",
                       .required = true,
                       .setting = "word_column",
                       .chosen = columns.word,
                       .shared_setting = true},
      [COUNTS_VALUE] = {.meaning = "frequencies",
                        .names = FREQUENCY_NAMES,
                        .type = ROLE_NUMBER,
                        .required = true,
                        .setting = "frequency_column",
                        .chosen = columns.frequency}};
  Counts *counts = g_new0(Counts, 1);
  *parsed = counts;
  TRY(table_parse_with(path, text, HEADER_IF_TEXT, CELEX_SEPARATOR, &counts->table));
  if (counts->table->columns == 1) return read_list(path, text, &roles[COUNTS_ITEM], counts);
  TRY(table_assign(counts->table, roles, G_N_ELEMENTS(roles)));
  drop_incomplete_rows(counts->table);
  TRY(frequencies_of_role(counts->table, COUNTS_VALUE, columns.repeats, &counts->values,
                          &counts->only_order));
  return counts->only_order ? PERCEPT_OK : clear_copies(counts, columns.repeats);
}

void counts_destroy(Counts *counts) {
  if (!counts) return;
  table_destroy(counts->table);
  g_free(counts->values);
  g_free(counts);
}
