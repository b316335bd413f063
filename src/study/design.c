#include "study/design.h"

Status design_check(const Study *study) {
  double cells = 1;
  for (int f = 0; f < study->factor_count; f++) cells *= design_level_count(study, f);
  REQUIRE(cells <= MAX_CELLS, "the design has %.0f cells; the limit is %d", cells, MAX_CELLS);
  REQUIRE(cells * design_runs(study) <= MAX_RUNS, "the design has %.0f runs; the limit is %d",
          cells * design_runs(study), MAX_RUNS);
  return PERCEPT_OK;
}

int design_cells(const Study *study) {
  int cells = 1;
  for (int f = 0; f < study->factor_count; f++) cells *= design_level_count(study, f);
  return cells;
}

static const Value *level_of(const Study *study, int key, int level) {
  return study->levels[key]->pdata[level];
}

enum { RUNS_KEY = 0 };

int design_runs(const Study *study) { return (int)level_of(study, RUNS_KEY, 0)->number; }

int design_jobs(const Study *study) { return design_cells(study) * design_runs(study); }

const char *design_factor_name(const Study *study, int factor) {
  return study->keys[study->factors[factor]]->name;
}

int design_level_count(const Study *study, int factor) {
  return (int)study->levels[study->factors[factor]]->len;
}

int design_level(const Study *study, int cell, int factor) {
  for (int f = study->factor_count - 1; f > factor; f--)
    cell /= MAX(1, design_level_count(study, f));
  return cell % MAX(1, design_level_count(study, factor));
}

const Value *design_value(const Study *study, int factor, int level) {
  return level_of(study, study->factors[factor], level);
}

Parameters design_parameters(const Study *study, int cell) {
  Parameters parameters = {.count = study->key_count};
  for (int key = 0; key < study->key_count; key++) parameters.values[key] = level_of(study, key, 0);
  for (int f = 0; f < study->factor_count; f++)
    parameters.values[study->factors[f]] = design_value(study, f, design_level(study, cell, f));
  return parameters;
}

RunKey design_run_key(const Parameters *parameters, int run) {
  return (RunKey){(uint64_t)parameter_real(parameters, "seed"), run};
}

char *design_describe(const Study *study, int cell) {
  GString *text = g_string_new(NULL);
  for (int f = 0; f < study->factor_count; f++)
    g_string_append_printf(text, "%s%s=%s", f ? ", " : "", design_factor_name(study, f),
                           design_value(study, f, design_level(study, cell, f))->text);
  return g_string_free(text, FALSE);
}

const char **design_varied_keys(const Study *study) {
  const char **names = g_new0(const char *, study->factor_count + 1);
  for (int f = 0; f < study->factor_count; f++) names[f] = design_factor_name(study, f);
  return names;
}

GPtrArray *design_columns(const Study *study, int cell) {
  GPtrArray *columns = g_ptr_array_new_with_free_func(g_free);
  for (int f = 0; f < study->factor_count; f++) {
    g_ptr_array_add(columns, g_strdup(design_factor_name(study, f)));
    g_ptr_array_add(columns, g_strdup(design_value(study, f, design_level(study, cell, f))->text));
  }
  return columns;
}

void design_add_columns(const Study *study, int cell, Sheet *sheet) {
  for (int f = 0; f < study->factor_count; f++)
    sheet_text(sheet, design_factor_name(study, f),
               design_value(study, f, design_level(study, cell, f))->text);
}

/* The level of `study` that matches each level that `earlier` has for a key. */
static Status match_levels(const Study *earlier, const Study *study, int key, GArray *matches) {
  g_autoptr(GHashTable) now = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint level = 0; level < study->levels[key]->len; level++)
    g_hash_table_insert(now, level_of(study, key, (int)level)->text, GINT_TO_POINTER(level + 1));
  for (guint level = 0; level < earlier->levels[key]->len; level++) {
    const char *was = level_of(earlier, key, (int)level)->text;
    const int match = GPOINTER_TO_INT(g_hash_table_lookup(now, was)) - 1;
    REQUIRE(match >= 0 || study->levels[key]->len > 1 || earlier->levels[key]->len > 1,
            "%s was %s and is now %s", study->keys[key]->name, was, level_of(study, key, 0)->text);
    REQUIRE(match >= 0, "%s had the level %s, which is now missing", study->keys[key]->name, was);
    g_array_append_val(matches, match);
  }
  return PERCEPT_OK;
}

Status design_embed(const Study *earlier, const Study *study, int **cells) {
  REQUIRE(earlier->model == study->model, "model was %s and is now %s", earlier->model->name,
          study->model->name);
  REQUIRE(design_runs(earlier) <= design_runs(study), "runs was %d and is now %d",
          design_runs(earlier), design_runs(study));
  *cells = g_new0(int, design_cells(earlier));
  for (int key = RUNS_KEY + 1; key < study->key_count; key++) {
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(int));
    TRY(match_levels(earlier, study, key, matches));
    int stride = 1, f = study->factor_count - 1, was = earlier->factor_count - 1;
    for (; f >= 0 && study->factors[f] != key; f--) stride *= design_level_count(study, f);
    while (was >= 0 && earlier->factors[was] != key) was--;
    for (int cell = 0; f >= 0 && cell < design_cells(earlier); cell++)
      (*cells)[cell] +=
          stride * g_array_index(matches, int, was < 0 ? 0 : design_level(earlier, cell, was));
  }
  return PERCEPT_OK;
}
