/* Every format of lexicon that is one file, and sentences. */
#include "base/text.h"
#include "lexicon/readers.h"
#include "lexicon/sentences.h"
#include "lexicon/source.h"

static int find(const char *spelling, const void *context G_GNUC_UNUSED) {
  return strchr(spelling, '-') ? -1 : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(Lexicon) corpus = lexicon_create();
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  read_textgrid(corpus, "input", bytes);
  g_autofree char *text = NULL;
  if (text_decode("input", data, size, &text) != PERCEPT_OK) return 0;
  const char *formats[] = {"auto", "dictionary", "csv", "tisk", "jtrace"};
  for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
    g_autoptr(Lexicon) lexicon = lexicon_create();
    g_autofree char *copy = g_strdup(text);
    lexicon_parse(lexicon, "input", copy, &formats[f]);
  }
  g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(int));
  g_free(sentence_look_up(text, find, NULL, words));
  return 0;
}
