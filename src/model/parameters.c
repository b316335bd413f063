#include "model/parameters.h"

#include <math.h>

#include "base/files.h"
#include "base/text.h"

#define DIGITS "0123456789"

enum { LONGEST_VALUE = 8192 };

char *key_values(const Key *key) {
  g_autoptr(GString) words = g_string_new(key->words);
  g_string_replace(words, " ", ", ", 0);
  const char *joint = key->words ? ", or " : "";
  switch (key->type) {
  case KEY_INTEGER:
  case KEY_REAL:
    return g_strdup_printf("%.15g to %.15g%s%s", key->least, key->most, joint, words->str);
  case KEY_CHOICE:
    return g_strdup(words->str);
  case KEY_PATH:
    return g_strconcat("a path", joint, words->str, NULL);
  default:
    return g_strdup(key->type == KEY_LIST ? "a list" : "text");
  }
}

char *key_describe(const Key *key) {
  const char *const leads[KEY_LIST + 1] = {[KEY_INTEGER] = "a whole number from ",
                                           [KEY_REAL] = "a number from ",
                                           [KEY_CHOICE] = "one of "};
  g_autofree char *values = key_values(key);
  return g_strconcat(leads[key->type] ? leads[key->type] : "", values, NULL);
}

/* As in 1,500; or as in 20.000 for a whole number, which needs no decimals. */
static bool has_doubtful_mark(const Key *key, const char *text) {
  if (key->type != KEY_INTEGER && key->type != KEY_REAL) return false;
  text += text[0] == '-' || text[0] == '+';
  const size_t leading = strspn(text, DIGITS);
  const char *mark = text + leading;
  return leading >= 1 && leading <= 3 && text[0] != '0' &&
         (*mark == ',' || (*mark == '.' && key->type == KEY_INTEGER)) &&
         strspn(mark + 1, DIGITS) == 3 && !strpbrk(mark, "eE");
}

static bool parse_number(const Key *key, const char *text, double *number) {
  g_autoptr(GString) plain = g_string_new(text);
  g_string_replace(plain, "_", "", 0);
  g_string_replace(plain, ",", ".", 1);
  return text_to_number(plain->str, number) && *number >= key->least && *number <= key->most &&
         (key->type == KEY_REAL || *number == floor(*number));
}

static const char *canonical_word(const Key *key, const char *folded) {
  if (!key->words) return NULL;
  if (text_listed(key->words, "yes") && text_listed("true on", folded)) return "yes";
  if (text_listed(key->words, "no") && text_listed("false off", folded)) return "no";
  return text_listed(key->words, folded) ? folded : NULL;
}

/* The length of an item in double quotes that starts at `text`, or 0. Quotes are taken as such only
   around a comma, so that other items may have them as characters. */
static size_t quoted_length(const char *text) {
  if (text[0] != '"') return 0;
  size_t end = 1;
  while (text[end] && (text[end] != '"' || text[end + 1] == '"')) end += text[end] == '"' ? 2 : 1;
  if (!text[end] || !memchr(text, ',', end)) return 0;
  const char next = text[end + 1 + strspn(text + end + 1, " ")];
  return next == ',' || !next ? end + 1 : 0;
}

static GStrv split_list(const char *text) {
  g_autoptr(GStrvBuilder) items = g_strv_builder_new();
  for (text += strspn(text, " ,"); *text; text += strspn(text, " ,")) {
    const size_t quoted = quoted_length(text), length = quoted ? quoted : strcspn(text, ",");
    g_autoptr(GString) item = quoted ? g_string_new_len(text + 1, (gssize)length - 2)
                                     : g_string_new_len(text, (gssize)length);
    if (quoted) g_string_replace(item, "\"\"", "\"", 0);
    g_strv_builder_add(items, g_strstrip(item->str));
    text += length;
  }
  return g_strv_builder_end(items);
}

GStrv value_items(const Value *value) { return split_list(value->text); }

void list_append(GString *list, const char *item) {
  const bool needs_quotes = strchr(item, ',');
  g_autoptr(GString) written = g_string_new(item);
  if (needs_quotes) g_string_replace(written, "\"", "\"\"", 0);
  if (list->len) g_string_append(list, ", ");
  g_string_append_printf(list, needs_quotes ? "\"%s\"" : "%s", written->str);
}

static char *canonical_list(const char *text) {
  g_auto(GStrv) items = split_list(text);
  GString *list = g_string_new(NULL);
  for (char **item = items; *item; item++) list_append(list, *item);
  return g_string_free(list, FALSE);
}

Status value_parse(const Key *key, const char *text, const char *folder, const char *origin,
                   Value **parsed) {
  REQUIRE(strlen(text) <= LONGEST_VALUE, "the value of %s is longer than the limit of %d bytes",
          key->name, LONGEST_VALUE);
  REQUIRE(g_utf8_validate(text, -1, NULL), "the value of %s is not UTF-8 text", key->name);
  for (const char *at = text; *at; at = g_utf8_next_char(at))
    REQUIRE(!g_unichar_iscntrl(g_utf8_get_char(at)), "the value of %s has a control character",
            key->name);
  Value *value = g_rc_box_new(Value);
  *value =
      (Value){.key = key, .number = NAN, .folder = g_strdup(folder), .origin = g_strdup(origin)};
  *parsed = value;
  g_autofree char *copy = g_strdup(text);
  const char *trimmed = text_trim(copy);
  REQUIRE(!has_doubtful_mark(key, trimmed),
          "%s is '%s', which could have a decimal mark or a mark between thousands; write %s",
          key->name, trimmed,
          key->type == KEY_INTEGER ? "only its digits" : "a decimal point, or only its digits");
  g_autofree char *folded = text_fold(trimmed);
  const char *word = canonical_word(key, folded);
  if (word)
    value->text = g_strdup(word);
  else if (key->type == KEY_LIST)
    value->text = canonical_list(trimmed);
  else if (key->type == KEY_TEXT || key->type == KEY_PATH)
    value->text = g_strdup(trimmed);
  else if (key->type != KEY_CHOICE && parse_number(key, trimmed, &value->number))
    value->text = text_from_number(value->number + 0.0);
  if (value->text && value->text[0]) return PERCEPT_OK;
  g_autofree char *accepted = key_describe(key);
  return BAD_INPUT("%s must be %s, not '%s'", key->name, accepted, trimmed);
}

static void value_clear(void *boxed) {
  Value *value = boxed;
  g_free(value->text);
  g_free(value->folder);
  g_free(value->origin);
  g_free(value->moved_to);
}

void value_destroy(Value *value) {
  if (value) g_rc_box_release_full(value, value_clear);
}

const Value *parameter_at(const Parameters *parameters, int index) {
  const StudyKey *key = &parameters->keys[index];
  if (parameters->replacement && parameters->replacement->key == key->key)
    return parameters->replacement;
  return key->levels->pdata[parameters->cell / key->stride % key->levels->len];
}

const Value *parameter_if_any(const Parameters *parameters, const char *name) {
  for (int i = 0; i < parameters->count; i++)
    if (g_str_equal(parameters->keys[i].key->name, name)) return parameter_at(parameters, i);
  return NULL;
}

Encoding parameter_encoding(const Parameters *parameters) {
  const Value *named = parameter_if_any(parameters, "encoding");
  return (Encoding){named ? named->text : NULL, "the key encoding"};
}

const Value *parameter(const Parameters *parameters, const char *name) {
  const Value *value = parameter_if_any(parameters, name);
  if (!value) g_error("the model has no key '%s'", name);
  return value;
}

const char *parameter_text(const Parameters *parameters, const char *name) {
  return parameter(parameters, name)->text;
}

bool parameter_is_stated(const Parameters *parameters, const char *name) {
  const Key *key = parameter(parameters, name)->key;
  int index = 0;
  while (parameters->keys[index].key != key) index++;
  return parameters->keys[index].stated;
}

bool parameter_is(const Parameters *parameters, const char *name, const char *text) {
  return g_str_equal(parameter_text(parameters, name), text);
}

double parameter_real(const Parameters *parameters, const char *name) {
  return parameter(parameters, name)->number;
}

int parameter_int(const Parameters *parameters, const char *name) {
  return (int)parameter_real(parameters, name);
}

int parameter_choice(const Parameters *parameters, const char *name) {
  const Value *value = parameter(parameters, name);
  g_auto(GStrv) words = g_strsplit(value->key->words, " ", -1);
  int choice = 0;
  while (!g_str_equal(words[choice], value->text)) choice++;
  return choice;
}

bool value_is_file(const Value *value) { return !text_listed(value->key->words, value->text); }

char *value_path(const Value *value, const char *written) {
  if (value->moved_to && g_str_equal(written, value->text)) return g_strdup(value->moved_to);
  return path_from(value->folder, written);
}

Status value_blame(const Value *value, Status status) {
  if (status != PERCEPT_OK)
    error_prefix("%s%s%s: ", value->origin ? value->origin : "", value->origin ? ": " : "",
                 value->key->name);
  return status;
}
