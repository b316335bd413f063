/* Every format of lexicon that is one file, and sentences. */
#include "lexicon/inventory.h"
#include "lexicon/readers.h"
#include "lexicon/sentences.h"
#include "lexicon/source.h"

static int find(const char *spelling, const void *context G_GNUC_UNUSED) {
  return strchr(spelling, '-') ? -1 : 0;
}

/* What is read goes into result files, which hold only valid text. */
static void finish(Lexicon *lexicon) {
  if (lexicon_finish(lexicon) != PERCEPT_OK) return;
  g_autofree char *description = lexicon_describe(lexicon);
  g_autofree char *inventory = inventory_describe(lexicon);
  if (!g_utf8_validate(description, -1, NULL) || !g_utf8_validate(inventory, -1, NULL)) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(Lexicon) corpus = lexicon_create();
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  corpus->options.word_tier = size % 4 ? NULL : "a";
  if (read_textgrid(corpus, "input", bytes) == PERCEPT_OK) finish(corpus);
  g_autofree char *text = NULL;
  if (text_decode("input", data, size, &text) != PERCEPT_OK) return 0;
  const char *formats[] = {"auto", "dictionary", "csv", "tisk", "jtrace"};
  for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
    g_autoptr(Lexicon) lexicon = lexicon_create();
    g_autofree char *copy = g_strdup(text);
    lexicon->options.phones_column = size % 5 ? NULL : "2";
    lexicon->options.phone_separator = size % 7 ? NULL : "dot";
    lexicon->options.any_phones = size % 2;
    lexicon->rules.keep_stress = size % 3 == 0;
    if (lexicon_parse(lexicon, "input", copy, &formats[f]) == PERCEPT_OK) finish(lexicon);
  }
  g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(int));
  g_free(sentence_look_up(text, find, NULL, words));
  return 0;
}
