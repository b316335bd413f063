/* Study files and their designs. */
#include "api/registry.h"
#include "check.h"
#include "study/design.h"

static Study *parsed(const char *yaml) {
  Study *study = NULL;
  assert_ok(study_parse(yaml, "s.yaml", NULL, MODELS, &study));
  return study;
}

TEST(a_resolved_study_reads_back) {
  g_autoptr(Study) study = parsed("Model: Letters\nalphabet: \"a'b#:\"\nbp_rate: 0,25\nvary:\n"
                                  "  fonts: [[A b, C], D]\n  presentations: [1e3, 20_000]\n");
  g_autofree char *yaml = study_format(study);
  g_autoptr(Study) again = parsed(yaml);
  const Parameters parameters = design_parameters(again, 1);
  assert_int_equal(design_cells(again), 4);
  assert_string_equal(parameter_text(&parameters, "alphabet"), "a'b#:");
  assert_string_equal(parameter_text(&parameters, "fonts"), "A b, C");
  assert_int_equal(parameter_int(&parameters, "presentations"), 20000);
  assert_near(parameter_real(&parameters, "bp_rate"), 0.25, 0);
}

TEST(a_mark_that_can_only_be_decimal_is_read) {
  g_autoptr(Study) study = parsed("model: letters\nbp_rate: 1.500\nhidden_units: 8,0\n"
                                  "presentations: 1.250e4\ntest_contrast: 0,125");
  const Parameters parameters = design_parameters(study, 0);
  assert_near(parameter_real(&parameters, "bp_rate"), 1.5, 0);
  assert_int_equal(parameter_int(&parameters, "hidden_units"), 8);
  assert_int_equal(parameter_int(&parameters, "presentations"), 12500);
  assert_near(parameter_real(&parameters, "test_contrast"), 0.125, 0);
}

TEST(faults_name_their_line) {
  const char *faults[][2] = {
      {"model: letters\n\nhiden_units: 3",
       "s.yaml:3: unknown key 'hiden_units'; did you mean 'hidden_units'?"},
      {"model: letters\nsede: 3", "did you mean 'seed'?"},
      {"model: letters\nHidden-Units: 3", "did you mean 'hidden_units'?"},
      {"model: letters\nlexicon: a", "unknown key 'lexicon'; `percept help"},
      {"model: letters\ntest_noise: 1", "unknown key 'test_noise'; `percept help"},
      {"model: cohort\nlearning_rate: 1", "unknown key 'learning_rate'; `percept help"},
      {"model: letters\nhidden_layers: 4",
       "s.yaml:2: hidden_layers must be a whole number from 1 to 3"},
      {"model: letters\nseed: 1\nseed: 2", "s.yaml:3: seed is given twice"},
      {"model: letters\nvary:\n  runs: [1, 2]", "runs cannot be varied"},
      {"model: letters\nvary:\n  seed: [1, 1.0]", "twice"},
      {"model: letters\nseed: [1, 2]", "under 'vary'"},
      {"model: letters\nvary:\n\tseed: [1]", "s.yaml:3: YAML is indented with spaces"},
      {"model: letters\npresentations: 20.000", "s.yaml:2: presentations is '20.000', which could"},
      {"model: letters\nbp_rate: 1,500", "s.yaml:2: bp_rate is '1,500', which could"},
      {"model: letters\nruns:\u00a02\nseed: 1", "line 2 has a no-break space"},
      {"runs: 2", "'model' is missing"}};
  for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
    g_autoptr(Study) study = NULL;
    assert_refused(study_parse(faults[f][0], "s.yaml", NULL, MODELS, &study), faults[f][1]);
  }
}

TEST(a_grown_design_holds_every_earlier_cell) {
  g_autoptr(Study) earlier =
      parsed("model: letters\nshift: 2\nvary: {seed: [5, 9], case: [upper, lower]}");
  g_autoptr(Study) grown = parsed("model: letters\nruns: 4\nvary: {case: [lower, both, upper], "
                                  "shift: [1, 2], seed: [9, 7, 5]}");
  g_autofree int *cells = NULL;
  g_autofree int *none = NULL;
  assert_ok(design_embed(earlier, grown, &cells));
  for (int cell = 0; cell < design_cells(earlier); cell++) {
    const Parameters was = design_parameters(earlier, cell),
                     now = design_parameters(grown, cells[cell]);
    for (int key = 1; key < was.count; key++)
      assert_string_equal(parameter_at(&was, key)->text, parameter_at(&now, key)->text);
  }
  assert_refused(design_embed(grown, earlier, &none), "runs was 4 and is now 1");
}

TEST(an_item_of_a_list_keeps_its_comma) {
  g_autoptr(Study) study = parsed("model: letters\nfonts: ['F[a,b].ttf', '\"q\"', 'x\",y']\n");
  g_autofree char *yaml = study_format(study);
  g_autoptr(Study) again = parsed(yaml);
  const Parameters parameters = design_parameters(again, 0);
  g_auto(GStrv) items = value_items(parameter(&parameters, "fonts"));
  assert_true(g_strv_equal((const char *const *)items,
                           (const char *[]){"F[a,b].ttf", "\"q\"", "x\",y", NULL}));
}

TEST(a_model_may_have_many_keys_in_many_tables) {
  enum { TABLES = 200 };
  Key keys[TABLES][2] = {0};
  const Key *tables[TABLES + 1] = {0};
  char names[TABLES][16];
  for (int t = 0; t < TABLES; t++) {
    g_snprintf(names[t], sizeof names[t], "k%d", t);
    keys[t][0] = (Key){names[t], KEY_INTEGER, "0", 0, 9, .help = ""};
    tables[t] = keys[t];
  }
  const Model model = {.name = "wide", .keys = tables};
  g_autoptr(Study) study = NULL;
  assert_ok(study_restore("model: wide\nsettings: {k150: [4, 5]}\nvary: {k199: [1, 2, 3]}\n",
                          "s.yaml", (const Model *[]){&model, NULL}, &study));
  for (int cell = 0; cell < 6; cell++) {
    const Parameters parameters = design_parameters(study, cell);
    assert_int_equal(parameter_int(&parameters, "k150"), 4 + cell / 3);
    assert_int_equal(parameter_int(&parameters, "k199"), 1 + cell % 3);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_resolved_study_reads_back),
                                     cmocka_unit_test(a_mark_that_can_only_be_decimal_is_read),
                                     cmocka_unit_test(faults_name_their_line),
                                     cmocka_unit_test(an_item_of_a_list_keeps_its_comma),
                                     cmocka_unit_test(a_model_may_have_many_keys_in_many_tables),
                                     cmocka_unit_test(a_grown_design_holds_every_earlier_cell)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
