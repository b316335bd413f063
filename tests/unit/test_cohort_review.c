/* Which stored cohort runs are kept, and which are named as dead. */
#include <glib/gstdio.h>

#include "check.h"
#include "cohort/cohort.h"
#include "study/design.h"

/* What revision 1 stored for the words of `is_outdated`. */
static Bundle *stored_record(double accuracy, int collisions, int prefixes) {
  Bundle *record = bundle_create();
  bundle_add_double(record, "word_accuracy", accuracy);
  bundle_add_int(record, "state_collisions", collisions);
  bundle_add_int(record, "word_count", 2);
  bundle_add_int(record, "prefix_count", prefixes);
  return record;
}

/* Takes over the record. `setting` is a key and its value, or NULL for a plain perceptron. */
static bool is_outdated(Bundle *stored, int revision, const char *const *setting) {
  g_autoptr(Bundle) record = stored;
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *path = g_build_filename(folder, "words.csv", NULL);
  assert_true(
      g_file_set_contents(path, "word,phones,frequency\ncat,K AE T,9\ncap,K AE P,4\n", -1, NULL));
  g_autoptr(Study) study = study_create(&COHORT_MODEL);
  assert_ok(study_set(study, "lexicon", path, (Source){0}));
  assert_ok(study_set(study, "word_ranking", "lexicon", (Source){0}));
  assert_ok(study_set(study, "decoder", "perceptron", (Source){0}));
  if (setting) assert_ok(study_set(study, setting[0], setting[1], (Source){0}));
  const Parameters parameters = design_parameters(study, 0);
  g_autoptr(Assets) assets = assets_create();
  assert_ok(COHORT_MODEL.prepare(&parameters, assets));
  assert_int_equal(g_remove(path), 0);
  assert_int_equal(g_rmdir(folder), 0);
  const Run run = {.parameters = &parameters, .assets = assets};
  return COHORT_MODEL.outdated(&run, revision, record) != NULL;
}

static const char *const MARGIN[] = {"decoder", "margin"}, *const NOISE[] = {"test_noise", "0.1"};

TEST(exact_runs_are_kept_unless_their_training_has_changed) {
  assert_false(is_outdated(stored_record(1, 0, 4), 1, NULL));
  assert_true(is_outdated(stored_record(1, 0, 4), 1, MARGIN));
  assert_true(is_outdated(stored_record(1, 0, 4), 1, NOISE));
  assert_true(is_outdated(stored_record(0.5, 0, 4), 1, NULL));
  assert_false(is_outdated(stored_record(0.5, 2, 4), 2, MARGIN));
  assert_false(is_outdated(stored_record(0.5, 2, 4), COHORT_MODEL.revision, NULL));
}

static Bundle *record_of_words(const char *first, const char *second) {
  Bundle *record = stored_record(1, 0, 4);
  bundle_add_text(record, "word", first);
  bundle_add_text(record, "word", second);
  return record;
}

TEST(a_run_on_other_words_is_outdated) {
  assert_true(is_outdated(stored_record(1, 0, 5), 1, NULL));
  assert_false(is_outdated(record_of_words("cat", "cap"), 1, NULL));
  assert_true(is_outdated(record_of_words("cap", "cat"), 1, NULL));
}

TEST(dead_runs_are_a_concern) {
  g_autoptr(Bundle) collided = stored_record(0, 4, 4);
  g_autoptr(Bundle) record = stored_record(0.5, 2, 40);
  assert_string_equal(COHORT_MODEL.concern(NULL, collided), "every state collides with another");
  assert_null(COHORT_MODEL.concern(NULL, record));
  bundle_add_double(record, "active_share", 0);
  assert_string_equal(COHORT_MODEL.concern(NULL, record), "no word is ever active");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(exact_runs_are_kept_unless_their_training_has_changed),
      cmocka_unit_test(a_run_on_other_words_is_outdated),
      cmocka_unit_test(dead_runs_are_a_concern)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
