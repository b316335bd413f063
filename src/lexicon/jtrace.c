/* jTRACE's XML: a <lexeme> has a <phonology> of one character a phone, and may have a <label> and
   a <frequency>. */
#include <math.h>

#include "base/text.h"
#include "lexicon/readers.h"

enum { PHONOLOGY, LABEL, FREQUENCY, FIELDS };
static const char *const FIELD_NAMES[] = {"phonology", "label", "frequency", NULL};

typedef struct {
  Lexicon *lexicon;
  const char *path;
  GString *fields[FIELDS];
} Reader;

static const char *local_name(const char *element) {
  const char *colon = strchr(element, ':');
  return colon ? colon + 1 : element;
}

static void start_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *element,
                          const char **names G_GNUC_UNUSED, const char **values G_GNUC_UNUSED,
                          void *data, GError **error G_GNUC_UNUSED) {
  const Reader *reader = data;
  for (int f = 0; f < FIELDS && !g_ascii_strcasecmp(local_name(element), "lexeme"); f++)
    g_string_truncate(reader->fields[f], 0);
}

static void add_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                     GError **error G_GNUC_UNUSED) {
  const Reader *reader = data;
  const char *element = g_markup_parse_context_get_element(context);
  const int field = element ? text_find(local_name(element), FIELD_NAMES) : -1;
  if (field >= 0) g_string_append_len(reader->fields[field], text, (gssize)length);
}

static Status add_lexeme(const Reader *reader, int line) {
  char *phonology = text_trim(reader->fields[PHONOLOGY]->str);
  const char *label = text_trim(reader->fields[LABEL]->str);
  const char *count = g_strdelimit(text_trim(reader->fields[FREQUENCY]->str), ",", '.');
  double frequency = NAN;
  REQUIRE(phonology[0], "a lexeme has no phonology");
  REQUIRE(!count[0] || text_to_number(count, &frequency), "the frequency '%s' is not a number",
          count);
  if (!phonology[strspn(phonology, "-")]) {
    lexicon_leave_out(reader->lexicon, "TRACE's silence word");
    return PERCEPT_OK;
  }
  g_autofree char *phones = phones_separate(phonology, NO_ASCII_MARKS);
  lexicon_draft(reader->lexicon, (Row){.spelling = label[0] ? label : phonology,
                                       .phones = phones,
                                       .frequency = frequency,
                                       .path = reader->path,
                                       .line = line});
  return PERCEPT_OK;
}

static void end_element(GMarkupParseContext *context, const char *element, void *data,
                        GError **error) {
  int line = 0;
  g_markup_parse_context_get_position(context, &line, NULL);
  if (!g_ascii_strcasecmp(local_name(element), "lexeme") && add_lexeme(data, line) != PERCEPT_OK)
    g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, error_message());
}

Status read_jtrace(Lexicon *lexicon, const char *path, char *text) {
  static const GMarkupParser parser = {start_element, end_element, add_text, NULL, NULL};
  Reader reader = {lexicon, path, {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)}};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &reader, NULL);
  g_autoptr(GError) error = NULL;
  if (g_markup_parse_context_parse(context, text, -1, &error))
    g_markup_parse_context_end_parse(context, &error);
  for (int f = 0; f < FIELDS; f++) g_string_free(reader.fields[f], TRUE);
  int line = 0;
  g_markup_parse_context_get_position(context, &line, NULL);
  REQUIRE(!error, "%s:%d: %s", path, line, error->message);
  return PERCEPT_OK;
}
