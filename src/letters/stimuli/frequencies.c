#include "letters/stimuli/frequencies.h"

#include <math.h>

#include "base/text.h"
#include "letter_tables.h"
#include "letters/stimuli/alphabet.h"
#include "lexicon/counts.h"
#include "lexicon/input.h"

typedef struct {
  const char *const *letters;
  int count;
  bool of_words; /* most labels are words, which are counted whole */
  TextIndex *exact, *caseless;
  double *totals;
} Tally;

static void tally_clear(Tally *tally) {
  text_index_destroy(tally->exact);
  text_index_destroy(tally->caseless);
  g_free(tally->totals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static Tally tally_create(const char *const *letters) {
  const int count = (int)g_strv_length((char **)letters);
  Tally tally = {.letters = letters,
                 .count = count,
                 .exact = text_index_of(letters),
                 .caseless = text_index_create(),
                 .totals = g_new0(double, count + 1)};
  int words = 0;
  for (int i = 0; i < count; i++) {
    g_autofree char *folded = text_fold(letters[i]);
    text_index_set(tally.caseless, folded, i);
    words += g_utf8_strlen(letters[i], -1) > 1;
  }
  tally.of_words = 2 * words > count;
  return tally;
}

static int find_letter(const Tally *tally, const char *text) {
  const int exact = text_index_find(tally->exact, text);
  if (exact >= 0) return exact;
  g_autofree char *folded = text_fold(text);
  return text_index_find(tally->caseless, folded);
}

/* An accented letter that the alphabet lacks counts as its base letter. */
static void count_character(Tally *tally, gunichar character, double weight) {
  gunichar base[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
  g_unichar_fully_decompose(character, FALSE, base, G_N_ELEMENTS(base));
  for (int attempt = 0; attempt < 2; attempt++) {
    char text[8] = "";
    g_unichar_to_utf8(attempt ? base[0] : character, text);
    const int letter = find_letter(tally, text);
    if (letter < 0) continue;
    tally->totals[letter] += weight;
    return;
  }
}

static void count_label(Tally *tally, const char *text, double weight) {
  const int label = find_letter(tally, text);
  if (label >= 0) tally->totals[label] += weight;
}

static void count_text(Tally *tally, const char *text, double weight) {
  if (tally->of_words) {
    g_autoptr(GPtrArray) words = text_words(text);
    for (guint w = 0; w < words->len; w++) count_label(tally, words->pdata[w], weight);
    return;
  }
  for (; *text; text = g_utf8_next_char(text))
    count_character(tally, g_utf8_get_char(text), weight);
}

/* A table of the labels, or of words whose letters are counted. */
static Status count_table(Tally *tally, const char *path, const char *text, CountColumns columns,
                          char **reading) {
  g_autoptr(Counts) counts = NULL;
  TRY(counts_parse(path, text, columns, &counts));
  const Table *table = counts->table;
  int column = 0, words = 0;
  if (columns.word) TRY(table_column(table, columns.word, "word_column", &column));
  *reading = table_reading(table);
  REQUIRE(!counts->only_order,
          "%s: an order or a logarithm gives no counts (%s); see frequency_column", path, *reading);
  for (int row = 0; row < table->rows; row++) {
    const char *item = table_text(table, row, COUNTS_ITEM);
    words += g_utf8_strlen(item, -1) > 1 && find_letter(tally, item) < 0;
  }
  const bool of_letters = !tally->of_words && 2 * words < table->rows;
  g_autoptr(TextIndex) seen = text_index_create();
  for (int row = 0; row < table->rows; row++) {
    const char *item = table_text(table, row, COUNTS_ITEM);
    REQUIRE(!of_letters || text_index_add(seen, item) == row, "%s:%d: '%s' is listed twice", path,
            table_line(table, row), item);
    if (tally->of_words || (of_letters && find_letter(tally, item) >= 0))
      count_label(tally, item, counts->values[row]);
    else if (!of_letters || g_utf8_strlen(item, -1) == 1) /* not a row such as "Total" */
      count_text(tally, item, counts->values[row]);
  }
  return PERCEPT_OK;
}

/* Turns totals into shares, or fails naming the letters without any. */
static Status normalise(Tally *tally, const char *source) {
  g_autoptr(GString) absent = g_string_new(NULL);
  double sum = 0;
  for (int i = 0; i < tally->count; i++) {
    /* In an alphabet with both cases, a case that the source lacks takes the other's count. */
    for (int other = 0; other < tally->count && tally->totals[i] == 0; other++) {
      g_autofree char *a = text_fold(tally->letters[i]);
      g_autofree char *b = text_fold(tally->letters[other]);
      if (g_str_equal(a, b)) tally->totals[i] = tally->totals[other];
    }
    if (tally->totals[i] == 0) g_string_append_printf(absent, " %s", tally->letters[i]);
    sum += tally->totals[i];
  }
  for (int i = 0; i < tally->count; i++)
    tally->totals[i] = absent->len ? NAN : tally->totals[i] / sum;
  REQUIRE(!absent->len, "%s has no count for:%s", source, absent->str);
  return PERCEPT_OK;
}

static const char *shipped_table(const char *name) {
  if (g_str_equal(name, "french")) return FRENCH_LETTERS;
  return g_str_equal(name, "english") ? ENGLISH_LETTERS : NULL;
}

static Status build(const Parameters *parameters, Assets *assets, Bundle *product) {
  const bool from_text = !parameter_is(parameters, "frequency_text", "none");
  const Value *source = parameter(parameters, from_text ? "frequency_text" : "frequency_table");
  const char *shipped = from_text ? NULL : shipped_table(source->text);
  g_auto(GStrv) letters = alphabet_letters(parameters);
  g_auto(Tally) tally = tally_create((const char *const *)letters);
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  if (shipped)
    assets_record(assets, source->text, shipped, strlen(shipped));
  else
    TRY(input_read(parameters, assets, source->key->name, &path, &text));
  const CountColumns columns = {input_choice(parameters, "word_column"),
                                input_choice(parameters, "frequency_column"),
                                input_choice(parameters, "repeated_words")};
  g_autofree char *reading = NULL;
  if (from_text) {
    count_text(&tally, text, 1);
  } else if (shipped) {
    TRY(count_table(&tally, source->text, shipped, (CountColumns){0}, &reading));
  } else {
    TRY(count_table(&tally, path, text, columns, &reading));
    assets_note(assets, "Frequencies %s: %s.", source->text, reading);
  }
  /* Equal frequencies need no counts, so another alphabet need not bring a table. */
  const bool needed = !shipped || !parameter_is(parameters, "frequency", "none");
  const Status status = normalise(&tally, source->text);
  if (needed) TRY(value_blame(source, status));
  bundle_add(product, "shares", tally.totals, tally.count * sizeof(double));
  return PERCEPT_OK;
}

static const Recipe RECIPE = {
    "frequencies",
    "alphabet frequency frequency_table frequency_text encoding word_column frequency_column "
    "repeated_words",
    build};

Status frequencies_prepare(const Parameters *parameters, Assets *assets) {
  return assets_prepare(assets, &RECIPE, parameters);
}

const double *frequencies_counted(const Parameters *parameters, const Assets *assets) {
  return bundle_get(assets_get(assets, &RECIPE, parameters), "shares", NULL);
}

double *frequencies_training_shares(const Parameters *parameters, const Assets *assets,
                                    int letters) {
  const double *counted = frequencies_counted(parameters, assets);
  const bool equal = parameter_is(parameters, "frequency", "none");
  const bool raw = parameter_is(parameters, "frequency", "raw");
  const double unit = parameter_real(parameters, "log_unit");
  double *shares = g_new(double, letters), sum = 0;
  /* Rounding the logarithm hides the last bit, in which C libraries differ. */
  for (int i = 0; i < letters; i++) {
    shares[i] = equal ? 1 : raw ? counted[i] : (float)log1p(unit * counted[i]);
    sum += shares[i];
  }
  for (int i = 0; i < letters; i++) shares[i] /= sum;
  return shares;
}

Status frequencies_from_table(const char *name, const char *const *letters, double **shares) {
  g_auto(Tally) tally = tally_create(letters);
  g_autofree char *text = g_strdup(shipped_table(name));
  if (!text) TRY(text_read(name, &text));
  g_autofree char *reading = NULL;
  TRY(count_table(&tally, name, text, (CountColumns){0}, &reading));
  TRY(normalise(&tally, name));
  *shares = g_steal_pointer(&tally.totals);
  return PERCEPT_OK;
}
