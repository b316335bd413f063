/* Transcriptions as files have them: between slashes or brackets, with variants, and with spaces,
   dots or nothing between the phones. */
#include "lexicon/readers.h"
#include "tables/table.h"

#define VOWELS "aeiouAEIOU@{&Vɑɐɒæɔəɘɚɛɜɝɞɤɨɪɯɵøœɶʉʊʌʏ"
#define GLIDES "jwyɥɰYW"

static bool is_among(const char *characters, gunichar character) {
  return g_utf8_strchr(characters, -1, character);
}

static gunichar without_accents(gunichar character) {
  gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
  g_unichar_fully_decompose(character, FALSE, parts, G_N_ELEMENTS(parts));
  return parts[0];
}

bool is_syllable(const char *piece) {
  bool after_consonant = false;
  for (const char *at = piece; *at && *at != '_'; at = g_utf8_next_char(at)) {
    const gunichar base = without_accents(g_utf8_get_char(at));
    const bool vowel = is_among(VOWELS, base);
    if (vowel && after_consonant) return true;
    if (g_unichar_isalpha(base) && g_unichar_type(base) != G_UNICODE_MODIFIER_LETTER)
      after_consonant = !vowel && !is_among(GLIDES, base);
  }
  return false;
}

/* How a file writes its transcriptions. */
typedef struct {
  char separator;    /* between phones; 0 if each character is one */
  bool ascii_stress; /* ' and , mark stress */
  bool enclosed;     /* most stand between slashes or brackets */
  bool disc;         /* no character encloses, parts variants or modifies */
  bool ipa;          /* half or more are not ASCII, so an underscore only parts words */
} Notation;

/* What a separator makes of a sample of the transcriptions. */
typedef struct {
  int rows, divided, pieces, syllables;
  bool ascii;
} SeparatorTrial;

static SeparatorTrial try_separator(const GArray *rows, char separator) {
  enum { SAMPLE = 2000 };
  SeparatorTrial trial = {.ascii = true};
  for (guint r = 0; r < rows->len; r += 1 + rows->len / SAMPLE) {
    const char *written = g_array_index(rows, Row, r).phones;
    /* A comma ends the first variant. */
    const size_t length =
        separator == ',' ? strlen(written) : strcspn(written + !!*written, ",") + 1;
    g_autofree char *first = g_strndup(written, length);
    g_auto(GStrv) pieces = g_strsplit(first, (char[]){separator, '\0'}, -1);
    int count = 0, syllables = 0;
    for (char **piece = pieces; *piece; piece++) {
      const char *label = text_trim(*piece);
      count += label[0] != '\0';
      syllables += is_syllable(label) || strchr(label, ' ');
    }
    trial.rows++;
    if (count < 2) continue;
    trial.divided++;
    trial.pieces += count;
    trial.syllables += syllables;
    trial.ascii &= g_str_is_ascii(first);
  }
  return trial;
}

static bool gives_phones(SeparatorTrial trial) { return 4 * trial.syllables < trial.pieces; }

/* A separator parts phones if it divides enough rows, and not into syllables. */
static Status find_separator(const char *path, const GArray *rows, Notation *notation) {
  for (const char *separator = ", ._-|"; *separator; separator++) {
    const SeparatorTrial trial = try_separator(rows, *separator);
    const bool common = (*separator == ' ' ? 10 : 2) * trial.divided > trial.rows;
    if (!common || (*separator == ',' && notation->ascii_stress)) continue;
    REQUIRE(gives_phones(trial) || *separator != ' ' || notation->enclosed || !trial.ascii,
            "%s:%d: the spaces in transcriptions such as '%s' could part phones or syllables; set "
            "phone_separator to space or none, or name another column with phones_column",
            path, g_array_index(rows, Row, rows->len / 2).line,
            g_array_index(rows, Row, rows->len / 2).phones);
    if (!gives_phones(trial)) continue;
    notation->separator = *separator;
    break;
  }
  return PERCEPT_OK;
}

/* DISC and SAMPA both write 'ka-t@, but differ on these characters. Only SAMPA has colons. */
static Status rule_out_disc(const char *path, const GArray *rows) {
  const Row *doubtful = NULL;
  bool hyphens = false;
  for (guint r = 0; r < rows->len; r++) {
    const Row *row = &g_array_index(rows, Row, r);
    if (strchr(row->phones, ':') || !g_str_is_ascii(row->phones)) return PERCEPT_OK;
    hyphens |= strchr(row->phones, '-') != NULL;
    if (!doubtful && strpbrk(row->phones, "=~()|/")) doubtful = row;
  }
  REQUIRE(!hyphens || !doubtful,
          "%s:%d: the punctuation of '%s' could be phones, as in CELEX's DISC, or marks, as in "
          "SAMPA; set phone_separator to disc or none",
          path, doubtful->line, doubtful->phones);
  return PERCEPT_OK;
}

static Status rule_out_underscores(const char *path, const GArray *rows) {
  for (guint r = 0; r < rows->len; r++) {
    const Row *row = &g_array_index(rows, Row, r);
    REQUIRE(!strchr(row->phones, '_'),
            "%s:%d: the underscore in '%s' could be a phone, as in CELEX's DISC, or bind the next "
            "character, as in X-SAMPA; set phone_separator to disc or none",
            path, row->line, row->phones);
  }
  return PERCEPT_OK;
}

static Status find_notation(Lexicon *lexicon, const char *path, const GArray *rows,
                            Notation *notation) {
  guint enclosed = 0, apostrophes = 0, stress_marks = 0, single_labels = 0, beyond_ascii = 0;
  for (guint r = 0; r < rows->len; r++) {
    const char *written = g_array_index(rows, Row, r).phones;
    enclosed += written[0] == '/' || written[0] == '[';
    apostrophes += strchr(written, '\'') && !g_str_has_prefix(written, "['");
    stress_marks += strstr(written, "ˈ") != NULL;
    single_labels += phone_is_arpabet(written);
    beyond_ascii += !g_str_is_ascii(written);
  }
  *notation = (Notation){.ascii_stress = apostrophes > stress_marks,
                         .enclosed = 2 * enclosed > rows->len,
                         .ipa = 2 * beyond_ascii >= rows->len};
  if (lexicon_is_disc(lexicon)) *notation = (Notation){.ascii_stress = true, .disc = true};
  const char *chosen = lexicon->options.phone_separator;
  if (chosen)
    notation->separator = g_str_equal(chosen, "space") ? ' ' : g_str_equal(chosen, "dot") ? '.' : 0;
  else if (2 * single_labels > rows->len)
    notation->separator = ' ';
  else
    TRY(find_separator(path, rows, notation));
  if (!chosen && !notation->separator && notation->ascii_stress && !notation->enclosed)
    TRY(rule_out_disc(path, rows));
  if (!chosen && !notation->separator && !notation->ipa) TRY(rule_out_underscores(path, rows));
  if (notation->disc)
    lexicon_remark(lexicon, "each character of DISC is a phone");
  else if (notation->separator && notation->separator != ' ')
    lexicon_remark(lexicon, "'%c' parts the phones", notation->separator);
  else
    lexicon_remark(lexicon, notation->separator ? "spaces part the phones"
                                                : "each character is a phone, with its modifiers");
  if (notation->ascii_stress) lexicon_remark(lexicon, "' marks stress");
  lexicon->rules.ascii_stress = notation->ascii_stress;
  return PERCEPT_OK;
}

/* Where a variant without slashes or brackets ends: at a semicolon, at a comma that is neither a
   separator nor a stress mark, or at a slash or tilde between spaces. */
static char *end_of_bare_variant(char *start, Notation notation) {
  for (char *at = strpbrk(start, ",;/~"); at && !notation.disc; at = strpbrk(at + 1, ",;/~")) {
    const bool after_space = at > start && at[-1] == ' ';
    const bool stress = notation.ascii_stress && (at[1] != ' ' || at == start || after_space);
    if (*at == ';' || (*at == ',' && notation.separator != ',' && !stress)) return at;
    if (*at != ',' && after_space && at[1] == ' ') return at - 1;
  }
  return start + strlen(start);
}

/* Cuts the next variant from `*rest` in place, without its slashes or brackets. */
static Status next_variant(char **rest, Notation notation, char **variant) {
  char *start = *rest;
  const bool enclosed = !notation.disc && (start[0] == '/' || start[0] == '[') && start[1];
  const char closing = start[0] == '/' ? '/' : ']';
  char *end = enclosed ? strchr(start + 1, closing) : end_of_bare_variant(start, notation);
  REQUIRE(end, "has no closing %c", closing);
  *rest = *end ? end + 1 + strspn(end + 1, enclosed ? " ,;~|" : " ,;~/") : end;
  *end = '\0';
  *variant = text_trim(start + enclosed);
  REQUIRE(!enclosed || !**rest || **rest == start[0] || **rest == '[' || **rest == '/',
          "is followed by '%s'", *rest);
  return PERCEPT_OK;
}

static char *with_spaces(const char *variant, Notation notation) {
  if (notation.disc) return phones_separate(variant, DISC_MARKS);
  if (!notation.separator) {
    g_autofree char *words = g_strdelimit(g_strdup(variant), notation.ipa ? "_" : "", ' ');
    return phones_separate(words, notation.ascii_stress ? ASCII_MARKS : IPA_MARKS);
  }
  char *spaced = g_strdup(variant);
  if (notation.separator == ' ' && !strpbrk(spaced, ".-")) return spaced;
  for (char *at = spaced; *at; at++) {
    /* A decimal number stays whole, to be found in the inventory. */
    const bool decimal = notation.separator == ' ' && g_ascii_isdigit(at[1]);
    const bool quote = notation.separator == ',' && strchr("'\"", *at);
    const bool hyphen = *at == '-' && at > spaced && at[-1] == ' ' && at[1] == ' ';
    if (*at == notation.separator || quote || hyphen || (*at == '.' && !decimal)) *at = ' ';
  }
  return spaced;
}

/* Removes the (2) of a variant, TIMIT's ~v of a homograph, and a colon before the phones. */
static char *plain_spelling(const char *written) {
  char *word = g_strdup(written);
  char *mark = strrchr(word, '(');
  if (mark && mark > word && g_ascii_isdigit(mark[1]) &&
      g_str_equal(mark + 1 + strspn(mark + 1, "0123456789"), ")"))
    *mark = '\0';
  mark = strchr(word, '~');
  if (mark && mark > word && g_ascii_islower(mark[1])) *mark = '\0';
  if (strlen(word) > 1 && g_str_has_suffix(word, ":")) word[strlen(word) - 1] = '\0';
  return g_strchomp(word);
}

static Status add_variants(Lexicon *lexicon, Row row, Notation notation) {
  g_autofree char *spelling = plain_spelling(row.spelling);
  g_autofree char *copy = g_strdup(row.phones);
  REQUIRE(notation.separator || !table_is_number(copy) || strlen(copy) < 3,
          "'%s' has a number where its phones should be", spelling);
  row.spelling = spelling;
  char *rest = copy;
  do {
    char *variant = NULL;
    TRY_AT(next_variant(&rest, notation, &variant), "the transcription of '%s' ", spelling);
    g_autofree char *phones = with_spaces(variant, notation);
    row.phones = phones;
    if (phones[0])
      lexicon_draft(lexicon, row);
    else
      lexicon_leave_out(lexicon, "empty transcriptions");
  } while (*rest);
  return PERCEPT_OK;
}

static bool occurs_below(const GArray *rows, const char *part) {
  for (guint r = 1; r < rows->len; r++)
    if (strstr(g_array_index(rows, Row, r).phones, part)) return true;
  return false;
}

static bool has_capitals_below(const GArray *rows) {
  for (guint r = 1; r < rows->len; r++)
    if (strpbrk(g_array_index(rows, Row, r).phones, G_CSET_A_2_Z)) return true;
  return false;
}

/* A first line is a title or a header if its "phones" are a word unlike anything below it. */
static bool starts_with_title(const GArray *rows, Notation notation) {
  enum { SHORTEST_WORD = 4, LONGEST_TITLE = 200, ENOUGH_ROWS = 20 };
  const char *written = g_array_index(rows, Row, 0).phones;
  if (rows->len < 3 || strchr("/[", written[0]) || strlen(written) > LONGEST_TITLE) return false;
  if (notation.enclosed) return true;
  g_auto(GStrv) words = g_strsplit(written, " ", -1);
  for (char **word = words; *word; word++) {
    size_t letters = 0;
    while (g_ascii_isalpha((*word)[letters])) letters++;
    if (letters < SHORTEST_WORD || !is_syllable(*word)) continue;
    if (notation.separator && !strchr(*word, notation.separator) && !occurs_below(rows, *word))
      return true;
    const char initial[] = {(*word)[0], '\0'};
    if (g_ascii_isupper(*initial) && !occurs_below(rows, initial) &&
        (rows->len > ENOUGH_ROWS || !has_capitals_below(rows)))
      return true;
  }
  return false;
}

static Status check_columns(const Lexicon *lexicon, const char *path, const GArray *rows,
                            Notation notation) {
  guint reversed = 0, numbers = 0, counts = 0;
  for (guint r = 0; r < rows->len; r++) {
    const Row *row = &g_array_index(rows, Row, r);
    reversed += strchr(row->spelling, ' ') || row->spelling[0] == '/';
    counts += table_is_number(row->phones);
    numbers += table_is_number(row->spelling);
  }
  REQUIRE(notation.separator || notation.enclosed || 2 * reversed <= rows->len ||
              lexicon->options.word_column,
          "%s:%d: the phones seem to come before the word; name the columns with word_column and "
          "phones_column",
          path, g_array_index(rows, Row, 0).line);
  REQUIRE(2 * counts <= rows->len, "%s:%d: '%s' has a number where its phones should be", path,
          g_array_index(rows, Row, rows->len / 2).line,
          g_array_index(rows, Row, rows->len / 2).spelling);
  REQUIRE(2 * numbers <= rows->len || lexicon->options.word_column,
          "%s:%d: the words would be numbers; name the columns with word_column and phones_column",
          path, g_array_index(rows, Row, 0).line);
  return PERCEPT_OK;
}

Status add_transcriptions(Lexicon *lexicon, const char *path, const GArray *rows) {
  if (!rows->len) return PERCEPT_OK;
  Notation notation;
  TRY(find_notation(lexicon, path, rows, &notation));
  TRY(check_columns(lexicon, path, rows, notation));
  const bool titled = starts_with_title(rows, notation);
  if (titled) lexicon_leave_out(lexicon, "title lines");
  for (guint r = titled; r < rows->len; r++) {
    Row row = g_array_index(rows, Row, r);
    row.path = path;
    TRY_AT(add_variants(lexicon, row, notation), "%s:%d: ", path, row.line);
  }
  return PERCEPT_OK;
}
