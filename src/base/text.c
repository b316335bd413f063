#include "base/text.h"

#include <math.h>

#include "base/files.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

int text_line_at(const char *start, const char *position) {
  int line = 1;
  for (; start < position; start++) line += *start == '\n';
  return line;
}

/* Composes the accents of each line; GLib's normalisation is slow and most lines need none. */
static void append_composed(GString *out, const char *line, size_t length) {
  size_t plain = 0;
  while (plain < length && (unsigned char)line[plain] < 0xcc) plain++;
  g_autofree char *composed =
      plain < length ? g_utf8_normalize(line, (gssize)length, G_NORMALIZE_NFC) : NULL;
  g_string_append_len(out, composed ? composed : line, composed ? -1 : (gssize)length);
}

/* Whether text has neither a carriage return nor anything that could compose. */
static bool is_plain(const char *text, size_t bytes) {
  unsigned char highest = 0;
  for (size_t i = 0; i < bytes; i++) highest = MAX(highest, (unsigned char)text[i]);
  return highest < 0xcc && !memchr(text, '\r', bytes);
}

static char *normalised(const char *at, size_t bytes) {
  const char *end = at + bytes;
  if (bytes >= 3 && memcmp(at, BYTE_ORDER_MARK, 3) == 0) at += 3;
  GString *out = g_string_sized_new(bytes + 1);
  if (is_plain(at, end - at)) return g_string_free(g_string_append_len(out, at, end - at), FALSE);
  while (at < end) {
    const char *stop = at;
    while (stop < end && *stop != '\n' && *stop != '\r') stop++;
    append_composed(out, at, stop - at);
    if (stop == end) break;
    g_string_append_c(out, '\n');
    at = stop + (stop + 1 < end && stop[0] == '\r' && stop[1] == '\n' ? 2 : 1);
  }
  return g_string_free(out, FALSE);
}

/* Called on bytes that are no text in the encoding given: fails if no other encoding would help. */
static Status refuse_binary(const char *path, const char *data, size_t bytes) {
  static const struct {
    const char *start, *inside, *cause;
  } KINDS[] = {
      {"\xd0\xcf\x11\xe0", "", "a spreadsheet (.xls) or other Office file; save it as CSV"},
      {"PK\3\4", "xl/", "a spreadsheet (.xlsx); save it as CSV"},
      {"PK\3\4", "opendocument.spreadsheet", "a spreadsheet (.ods); save it as CSV"},
      {"PK\3\4", "word/", "a Word document; save it as plain text"},
      {"PK\3\4", "", "a zip archive, or a spreadsheet; unpack it, or save it as CSV"},
      {"\x1f\x8b", "", "compressed with gzip, or R's own data; unpack it, or write CSV"},
      {"BZh", "1AY&SY", "compressed with bzip2; unpack it"},
      {"\xfd\x37zXZ", "", "compressed with xz; unpack it"},
      {"\x89HDF", "", "a NetCDF or HDF5 file, such as a result, and not text"},
      {"\x89PNG", "", "a PNG image, and not text"},
      {"\xff\xd8\xff", "", "a JPEG image, and not text"},
      {"RIFF", "WAVE", "a sound file, and not text"},
      {"%PDF", "", "a PDF document, and not text"},
      {"$FL2", "", "an SPSS file; save it as CSV"},
      {"MATLAB", "MAT-file", "a MATLAB file; save it as CSV"},
      {"PAR1", "", "a Parquet file; save it as CSV"}};
  for (size_t k = 0; k < G_N_ELEMENTS(KINDS); k++) {
    const size_t length = strlen(KINDS[k].start);
    if (bytes < length || memcmp(data, KINDS[k].start, length) != 0) continue;
    REQUIRE(!memmem(data, bytes, KINDS[k].inside, strlen(KINDS[k].inside)), "%s: this is %s", path,
            KINDS[k].cause);
  }
  /* Not even UTF-32 has so many zeros together. */
  static const char ZEROS[6] = {0};
  REQUIRE(!memmem(data, bytes, ZEROS, sizeof ZEROS), "%s: this is a binary file, and not text",
          path);
  return PERCEPT_OK;
}

Status text_decode(const char *path, const void *data, size_t bytes, char **text) {
  const char *end = NULL;
  if (!g_utf8_validate_len(data, bytes, &end)) {
    TRY(refuse_binary(path, data, bytes));
    return BAD_INPUT("%s:%d: this is not UTF-8 text; save the file as UTF-8", path,
                     text_line_at(data, end));
  }
  *text = normalised(bytes ? data : "", bytes);
  return PERCEPT_OK;
}

Status text_read(const char *path, char **text) {
  g_autoptr(GBytes) contents = NULL;
  TRY(file_read(path, &contents));
  return text_decode(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), text);
}

/* As UTF-16 has, at least in each separator and line end. */
static bool has_many_zeros(const char *data, size_t bytes) {
  size_t zeros = 0, lines = 0;
  for (size_t i = 0; i < bytes; i++) {
    zeros += data[i] == '\0';
    lines += data[i] == '\n';
  }
  return zeros >= lines;
}

Status text_convert(const char *path, GBytes *contents, Encoding encoding, char **text) {
  gsize bytes = 0, valid = 0;
  const char *data = g_bytes_get_size(contents) ? g_bytes_get_data(contents, &bytes) : "";
  const char *name = encoding.name ? encoding.name : "utf-8";
  if (g_ascii_strcasecmp(name, "utf-8") == 0 && g_utf8_validate_len(data, bytes, NULL)) {
    *text = normalised(data, bytes);
    return PERCEPT_OK;
  }
  g_autoptr(GError) error = NULL;
  gsize length = 0;
  g_autofree char *converted =
      g_convert(data, (gssize)bytes, "UTF-8", name, &valid, &length, &error);
  REQUIRE(!error || error->code == G_CONVERT_ERROR_ILLEGAL_SEQUENCE,
          "%s: '%s' is not a known encoding; `iconv -l` lists them, such as latin1",
          encoding.setting, name);
  const bool whole = converted && valid == bytes;
  if (whole && strlen(converted) == length) return text_decode(path, converted, length, text);
  TRY(refuse_binary(path, data, bytes));
  const int line = whole ? text_line_at(converted, converted + strlen(converted))
                         : text_line_at(data, data + valid);
  REQUIRE(!whole || has_many_zeros(data, bytes), "%s:%d: the text has a zero byte; remove it", path,
          line);
  g_autofree char *shown = g_ascii_strup(name, -1);
  return BAD_INPUT("%s:%d: this is not %s text; name its encoding with %s, such as %s", path, line,
                   shown, encoding.setting,
                   g_str_equal(shown, "LATIN1")   ? "utf-16"
                   : g_str_equal(shown, "UTF-16") ? "latin1"
                                                  : "latin1 or utf-16");
}

Status text_read_as(const char *path, Encoding encoding, char **text) {
  g_autoptr(GBytes) contents = NULL;
  TRY(file_read(path, &contents));
  return text_convert(path, contents, encoding, text);
}

bool lines_next(Lines *lines) {
  while (lines->rest) {
    lines->number++;
    lines->line = text_trim(strsep(&lines->rest, "\n"));
    if (lines->line[0]) return true;
  }
  return false;
}

static int space_length(const char *at) {
  if (g_ascii_isspace(at[0])) return 1;
  return at[0] == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1] ? 2 : 0;
}

char *text_trim(char *text) {
  while (space_length(text)) text += space_length(text);
  char *end = text + strlen(text);
  while (end > text && (space_length(end - 1) || (end - text > 1 && space_length(end - 2) == 2)))
    end -= space_length(end - 1) ? 1 : 2;
  *end = '\0';
  return text;
}

char *text_token(char **rest) {
  char *at = *rest;
  while (space_length(at)) at += space_length(at);
  char *token = at;
  while (g_ascii_isgraph(*at) || (*at && !space_length(at))) at++;
  *rest = at + space_length(at);
  *at = '\0';
  return token[0] ? token : NULL;
}

char *text_fold(const char *text) {
  if (g_str_is_ascii(text)) return g_ascii_strdown(text, -1);
  g_autofree char *lower = g_utf8_strdown(text, -1);
  GString *folded = g_string_new(lower);
  g_string_replace(folded, "’", "'", 0);
  return g_string_free(folded, FALSE);
}

bool text_same_folded(const char *one, const char *other) {
  g_autofree char *folded = text_fold(one);
  g_autofree char *folded_other = text_fold(other);
  return g_str_equal(folded, folded_other);
}

char *text_fold_trimmed(const char *typed) {
  g_autofree char *folded = text_fold(typed);
  return g_strdup(text_trim(folded));
}

static bool in_word(const char *at) {
  const gunichar character = g_utf8_get_char(at);
  return g_unichar_isalnum(character) || g_unichar_ismark(character);
}

GPtrArray *text_words(const char *text) {
  g_autofree char *folded = text_fold(text);
  GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
  for (const char *at = folded; *at;) {
    const char *start = at;
    while (in_word(at) || (at > start && (*at == '\'' || *at == '-') && in_word(at + 1)))
      at = g_utf8_next_char(at);
    if (at > start)
      g_ptr_array_add(words, g_strndup(start, at - start));
    else
      at = g_utf8_next_char(at);
  }
  return words;
}

bool text_listed(const char *list, const char *word) {
  const size_t length = strlen(word);
  if (!length || strchr(word, ' ')) return false;
  for (const char *at = strstr(list, word); at; at = strstr(at + 1, word))
    if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
  return false;
}

/* Letters to add, drop, change or swap with a neighbour. */
static int edit_distance(const char *a, const char *b) {
  const size_t rows = strlen(a) + 1, columns = strlen(b) + 1;
  g_autofree int *cost = g_malloc0_n(rows * columns, sizeof *cost);
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < columns; j++) {
      int *here = &cost[i * columns + j];
      *here = (int)(i + j);
      if (!i || !j) continue;
      const int *above = here - columns;
      *here = MIN(above[-1] + (a[i - 1] != b[j - 1]), 1 + MIN(above[0], here[-1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        *here = MIN(*here, 1 + (above - columns)[-2]);
    }
  return cost[rows * columns - 1];
}

const char *text_nearest(const char *word, const char *const *candidates) {
  enum { LONGEST = 100, LENGTH_FOR_EACH_SLIP = 6 };
  g_autofree char *plain = g_strdelimit(g_ascii_strdown(word, -1), "- ", '_');
  const char *nearest = NULL;
  int least = MAX(1, (int)strlen(word) / LENGTH_FOR_EACH_SLIP) + 1;
  for (; *candidates && strlen(word) < LONGEST; candidates++) {
    g_autofree char *other = g_strdelimit(g_ascii_strdown(*candidates, -1), "- ", '_');
    const int distance = edit_distance(plain, other);
    if (distance <= least) nearest = distance < least ? *candidates : NULL;
    least = MIN(least, distance);
  }
  return nearest;
}

int text_find(const char *label, const char *const *list) {
  for (int i = 0; list[i]; i++)
    if (g_str_equal(list[i], label)) return i;
  g_autofree char *folded = text_fold(label);
  int found = -1, matches = 0;
  for (int i = 0; list[i]; i++) {
    g_autofree char *other = text_fold(list[i]);
    if (!g_str_equal(other, folded)) continue;
    found = i;
    matches++;
  }
  return matches == 1 ? found : -1;
}

const char *text_case_of(const char *const *labels) {
  bool upper = false, lower = false;
  for (; *labels; labels++)
    for (const char *at = *labels; *at; at = g_utf8_next_char(at)) {
      upper |= g_unichar_isupper(g_utf8_get_char(at));
      lower |= g_unichar_islower(g_utf8_get_char(at));
    }
  if (upper == lower) return NULL;
  return upper ? "upper" : "lower";
}

int text_compare(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

bool text_to_number(const char *text, double *value) {
  if (text[strspn(text, "+-.0123456789eE")]) return false;
  char *end = NULL;
  *value = g_ascii_strtod(text, &end);
  return end != text && !*end && isfinite(*value);
}

char *text_from_number(double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(text, sizeof text, "%.15g", value);
  if (g_ascii_strtod(text, NULL) != value) g_ascii_formatd(text, sizeof text, "%.17g", value);
  return g_strdup(text);
}
