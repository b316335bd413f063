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

int design_runs(const Study *study) { return (int)study_level(study, RUNS_KEY, 0)->number; }

int design_jobs(const Study *study) { return design_cells(study) * design_runs(study); }

const char *design_factor_name(const Study *study, int factor) {
  const int key = study->factors[factor];
  return key == SETTING_FACTOR ? "setting" : study_key(study, key)->name;
}

int design_level_count(const Study *study, int factor) {
  const int key = study->factors[factor];
  return key == SETTING_FACTOR ? study->setting_count : study_level_count(study, key);
}

int design_level(const Study *study, int cell, int factor) {
  for (int f = study->factor_count - 1; f > factor; f--)
    cell /= MAX(1, design_level_count(study, f));
  return cell % MAX(1, design_level_count(study, factor));
}

char *design_level_text(const Study *study, int factor, int level) {
  const int key = study->factors[factor];
  return key == SETTING_FACTOR ? g_strdup_printf("%d", level)
                               : g_strdup(study_level(study, key, level)->text);
}

Parameters design_parameters(const Study *study, int cell) {
  return (Parameters){.count = study->key_count, .cell = cell, .keys = study->keys};
}

static bool affects_training(const Key *key) { return !key->test || key->shapes_training; }
static bool counts_details(const Key *key) { return g_str_equal(key->name, DETAIL_RUNS_KEY); }
static bool is_other_than_details(const Key *key) { return !counts_details(key); }

/* A hash of the values of the keys that count, or of all. */
static uint64_t identity(const Parameters *parameters, bool (*counts)(const Key *key)) {
  g_autofree uint64_t *hashes = g_new0(uint64_t, parameters->count);
  for (int index = RUNS_KEY + 1; index < parameters->count; index++) {
    const Value *value = parameter_at(parameters, index);
    if (!counts || counts(value->key)) hashes[index] = hash_text(value->text);
  }
  return hash_bytes(hashes, parameters->count * sizeof *hashes);
}

uint64_t design_training_identity(const Parameters *parameters) {
  return identity(parameters, affects_training);
}

Likeness design_compare_run(const Parameters *one, const Parameters *other, int run) {
  Likeness likeness = SAME_RUN;
  for (int index = RUNS_KEY + 1; index < one->count; index++) {
    const Value *a = parameter_at(one, index), *b = parameter_at(other, index);
    if (g_str_equal(a->text, b->text)) continue;
    if (counts_details(a->key) && (run < a->number) == (run < b->number)) continue;
    if (!counts_details(a->key) && affects_training(a->key)) return OTHER_NETWORK;
    likeness = SAME_NETWORK;
  }
  return likeness;
}

RunKey design_run_key(const Parameters *parameters, int run) {
  return (RunKey){(uint64_t)parameter_real(parameters, "seed"), run};
}

const char **design_varied_keys(const Study *study) {
  GPtrArray *names = g_ptr_array_new();
  for (int key = 0; key < study->key_count; key++)
    if (study->keys[key].in_settings) g_ptr_array_add(names, (char *)study_key(study, key)->name);
  for (int f = study->setting_count > 0; f < study->factor_count; f++)
    g_ptr_array_add(names, (char *)design_factor_name(study, f));
  g_ptr_array_add(names, NULL);
  return (const char **)g_ptr_array_free(names, FALSE);
}

GPtrArray *design_columns(const Study *study, int cell) {
  GPtrArray *columns = g_ptr_array_new_with_free_func(g_free);
  for (int f = 0; f < study->factor_count; f++) {
    const int level = design_level(study, cell, f);
    g_ptr_array_add(columns, g_strdup(design_factor_name(study, f)));
    g_ptr_array_add(columns, design_level_text(study, f, level));
    for (int key = 0; study->factors[f] == SETTING_FACTOR && key < study->key_count; key++) {
      if (!study->keys[key].in_settings) continue;
      g_ptr_array_add(columns, g_strdup(study_key(study, key)->name));
      g_ptr_array_add(columns, g_strdup(study_level(study, key, level)->text));
    }
  }
  return columns;
}

char *design_describe(const Study *study, int cell) {
  g_autoptr(GPtrArray) columns = design_columns(study, cell);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < columns->len; i += 2)
    g_string_append_printf(text, "%s%s=%s", i ? ", " : "", (char *)columns->pdata[i],
                           (char *)columns->pdata[i + 1]);
  return g_string_free(text, FALSE);
}

void design_add_columns(const Study *study, int cell, Sheet *sheet) {
  g_autoptr(GPtrArray) columns = design_columns(study, cell);
  for (guint i = 0; i < columns->len; i += 2)
    sheet_text(sheet, columns->pdata[i], columns->pdata[i + 1]);
}

/* Fails unless `study` has every level that `earlier` has for a key. */
static Status check_levels(const Study *earlier, const Study *study, int key) {
  const int before = study_level_count(earlier, key), now = study_level_count(study, key);
  const char *name = study_key(study, key)->name;
  g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
  for (int level = 0; level < now; level++)
    g_hash_table_add(present, study_level(study, key, level)->text);
  for (int level = 0; level < before; level++) {
    const char *was = study_level(earlier, key, level)->text;
    if (g_hash_table_contains(present, was)) continue;
    REQUIRE(now > 1 || before > 1, "%s was %s and is now %s%s", name, was,
            study_level(study, key, 0)->text, study->keys[key].stated ? "" : ", its default");
    return BAD_INPUT("%s had the level %s, which is now missing", name, was);
  }
  return PERCEPT_OK;
}

static void *cell_identity(const Study *study, int cell, bool more_details) {
  const Parameters parameters = design_parameters(study, cell);
  return GSIZE_TO_POINTER(identity(&parameters, more_details ? is_other_than_details : NULL));
}

static bool raises_details(const Study *earlier, const Study *study, int key) {
  return counts_details(study_key(study, key)) && !study_varies(earlier, key) &&
         !study_varies(study, key) &&
         study_level(earlier, key, 0)->number < study_level(study, key, 0)->number;
}

Status design_embed(const Study *earlier, const Study *study, int **cells) {
  REQUIRE(earlier->model == study->model, "model was %s and is now %s", earlier->model->name,
          study->model->name);
  REQUIRE(design_runs(earlier) <= design_runs(study), "runs was %d and is now %d",
          design_runs(earlier), design_runs(study));
  bool more_details = false;
  for (int key = RUNS_KEY + 1; key < study->key_count; key++) {
    if (raises_details(earlier, study, key))
      more_details = true;
    else
      TRY(check_levels(earlier, study, key));
  }
  g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
  for (int cell = 0; cell < design_cells(study); cell++)
    g_hash_table_insert(present, cell_identity(study, cell, more_details), GINT_TO_POINTER(cell));
  *cells = g_new0(int, design_cells(earlier));
  for (int cell = 0; cell < design_cells(earlier); cell++) {
    void *found = NULL;
    if (!g_hash_table_lookup_extended(present, cell_identity(earlier, cell, more_details), NULL,
                                      &found)) {
      g_autofree char *name = design_describe(earlier, cell);
      return BAD_INPUT("the cell with %s is now missing", name[0] ? name : "its one setting");
    }
    (*cells)[cell] = GPOINTER_TO_INT(found);
  }
  return PERCEPT_OK;
}

int design_embedded_job(const Study *earlier, const Study *study, const int *cells, int job) {
  return cells[job / design_runs(earlier)] * design_runs(study) + job % design_runs(earlier);
}

/* NULL if the key has an effect in any cell; otherwise the reason that the last cell gives. */
static const char *always_idle(const Study *study, const Key *key, const Assets *assets) {
  const char *reason = "";
  for (int cell = 0; reason && cell < design_cells(study); cell++) {
    const Parameters parameters = design_parameters(study, cell);
    reason = key->idle(&parameters, assets);
  }
  return reason;
}

void design_warn_of_idle_keys(const Study *study, Assets *assets) {
  g_autoptr(Study) defaults = study_create(study->model);
  for (int index = 0; index < study->key_count; index++) {
    const Key *key = study_key(study, index);
    const bool changed =
        study_level_count(study, index) > 1 ||
        !g_str_equal(study_level(study, index, 0)->text, study_level(defaults, index, 0)->text);
    const char *reason =
        key->idle && study->keys[index].stated && changed ? always_idle(study, key, assets) : NULL;
    if (reason) assets_warn(assets, "%s has no effect: %s.", key->name, reason);
  }
}
