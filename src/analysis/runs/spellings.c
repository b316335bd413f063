#include "analysis/runs/spellings.h"

#include "base/text.h"

struct Spellings {
  GHashTable *as_written, *folded;
};

static GHashTable *lists_by_text(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
}

Spellings *spellings_create(void) {
  Spellings *self = g_new(Spellings, 1);
  *self = (Spellings){lists_by_text(), lists_by_text()};
  return self;
}

void spellings_destroy(Spellings *self) {
  if (!self) return;
  g_hash_table_unref(self->as_written);
  g_hash_table_unref(self->folded);
  g_free(self);
}

static void add_number(GHashTable *lists, const char *text, int number) {
  GArray *list = g_hash_table_lookup(lists, text);
  if (list && g_array_index(list, int, list->len - 1) == number) return;
  if (!list) g_hash_table_insert(lists, g_strdup(text), list = g_array_new(0, 0, sizeof(int)));
  g_array_append_val(list, number);
}

void spellings_add(Spellings *self, const char *spelling, int number) {
  g_autofree char *folded = text_fold(spelling);
  add_number(self->as_written, spelling, number);
  add_number(self->folded, folded, number);
}

const GArray *spellings_find(const Spellings *self, const char *typed) {
  const GArray *exact = g_hash_table_lookup(self->as_written, typed);
  g_autofree char *folded = exact ? NULL : text_fold(typed);
  return exact ? exact : g_hash_table_lookup(self->folded, folded);
}
