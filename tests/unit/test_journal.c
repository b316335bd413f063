/* A journal keeps every intact entry, whatever happens to the others. */
#include <unistd.h>

#include "check.h"
#include "store/journal.h"

enum { ENTRIES = 6 };

static void append(Journal *journal, int number) {
  g_autoptr(Bundle) bundle = bundle_create();
  bundle_add_int(bundle, "square", number * number);
  assert_ok(journal_append_bundle(journal, number, bundle));
}

static int intact_entries(const char *path) {
  g_autoptr(Journal) journal = NULL;
  assert_ok(journal_open(path, JOURNAL_READ, &journal));
  int count = 0;
  for (int number = 0; number < journal_span(journal); number++) {
    g_autoptr(Bundle) bundle = NULL;
    if (!journal_has(journal, number)) continue;
    assert_ok(journal_load(journal, number, &bundle));
    assert_int_equal(bundle_int(bundle, "square"), number * number);
    count++;
  }
  return count;
}

static void rewrite(const char *path, const char *bytes, size_t size) {
  assert_true(
      g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

TEST(any_cut_or_flipped_byte_costs_only_its_own_entry) {
  g_autofree char *path = NULL;
  g_autofree char *bytes = NULL;
  gsize size = 0;
  close(g_file_open_tmp("journal-XXXXXX", &path, NULL));
  g_autoptr(Journal) journal = NULL;
  assert_ok(journal_open(path, JOURNAL_REPLACE, &journal));
  for (int number = 0; number < ENTRIES; number++) append(journal, number);
  assert_true(g_file_get_contents(path, &bytes, &size, NULL));
  for (size_t at = 0; at < size; at++) {
    bytes[at] ^= 0x10;
    rewrite(path, bytes, size);
    assert_int_equal(intact_entries(path), ENTRIES - 1);
    bytes[at] ^= 0x10;
    rewrite(path, bytes, size);
    assert_int_equal(truncate(path, (off_t)at), 0);
    g_autoptr(Journal) resumed = NULL;
    assert_ok(journal_open(path, JOURNAL_APPEND, &resumed));
    append(resumed, ENTRIES);
    assert_int_equal(intact_entries(path), at / (size / ENTRIES) + 1);
  }
  unlink(path);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_cut_or_flipped_byte_costs_only_its_own_entry)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
