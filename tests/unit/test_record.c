/* A record is stored only if it agrees with its model's table of outputs. */
#include "check.h"
#include "model/record.h"

static const Output OUTPUTS[] = {{"time", VALUE_DOUBLE, PER_RUN, {"item"}},
                                 {"word", VALUE_TEXT, RAGGED, {"row"}},
                                 {"length", VALUE_INT, RAGGED, {"row"}},
                                 {0}};

/* Adds zeros to a record that has two rows of `word`, for a model with three items. */
static const char *fault_with(const char *name, size_t bytes) {
  const Model model = {.name = "toy", .outputs = OUTPUTS};
  const char zeros[64] = {0};
  g_autoptr(Bundle) labels = bundle_create();
  g_autoptr(Bundle) record = bundle_create();
  bundle_add_values(labels, "item", VALUE_TEXT, (const char *[]){"a", "b", "c"}, 3);
  bundle_add_values(record, "word", VALUE_TEXT, (const char *[]){"cat", "dog"}, 2);
  bundle_add(record, name, zeros, bytes);
  return record_check(&model, labels, record) == PERCEPT_OK ? "" : error_message();
}

TEST(an_output_is_whole_or_absent) {
  assert_string_equal(fault_with("time", 3 * sizeof(double)), "");
  assert_string_equal(fault_with("length", 2 * sizeof(int)), "");
  assert_string_equal(fault_with("time", 2 * sizeof(double)),
                      "a run gave 2 values of time instead of 3");
  assert_string_equal(fault_with("length", sizeof(int)),
                      "a run gave 1 values of length instead of 2");
  assert_string_equal(fault_with("time", 3 * sizeof(float)), "a run gave time in the wrong type");
  assert_string_equal(fault_with("speed", sizeof(double)),
                      "a run gave 'speed', which is no output of the toy model");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(an_output_is_whole_or_absent)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
