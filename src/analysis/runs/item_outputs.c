#include "analysis/runs/item_outputs.h"

static const Derived *find_derived(const Model *model, const char *name) {
  for (const Derived *derived = model->items->derived; derived && derived->name; derived++)
    if (g_str_equal(derived->name, name)) return derived;
  return NULL;
}

static GPtrArray *available(const Results *results) {
  const Model *model = results->study->model;
  GPtrArray *names = g_ptr_array_new();
  for (const Output *output = model->outputs; output->name; output++)
    if (!g_strcmp0(output->axes[0], model->items->axis) && !output->axes[1] &&
        output->type != VALUE_TEXT && output->layout != PER_CELL &&
        dataset_has(results->dataset, output->name))
      g_ptr_array_add(names, (char *)output->name);
  for (const Derived *derived = model->items->derived; derived && derived->name; derived++)
    if (dataset_has(results->dataset, derived->needs[0]))
      g_ptr_array_add(names, (char *)derived->name);
  g_ptr_array_add(names, NULL);
  return names;
}

Status item_output_check(const Results *results, const char *name) {
  const char *noun = items_noun(results->study->model->items);
  g_autoptr(GPtrArray) names = available(results);
  REQUIRE(names->pdata[0], "%s has no results for each %s; the study must store them",
          results->path, noun);
  g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
  REQUIRE(g_strv_contains((const char *const *)names->pdata, name),
          "%s has no '%s' for each run and %s; --measure takes %s", results->path, name, noun,
          list);
  return PERCEPT_OK;
}

void item_output_need(const Model *model, const char *name, GPtrArray *needed) {
  if (!name) return;
  const Derived *derived = find_derived(model, name);
  if (!derived) g_ptr_array_add(needed, (char *)name);
  for (int i = 0; derived && derived->needs[i]; i++)
    g_ptr_array_add(needed, (char *)derived->needs[i]);
}

static int stored_count(const Model *model, const Bundle *record, const char *name) {
  const Output *output = model_output(model, name);
  return output ? (int)bundle_count(record, name, value_bytes(output->type)) : 0;
}

double *item_output_values(const Model *model, const Bundle *record, const char *name, int *count) {
  const Derived *derived = name ? find_derived(model, name) : NULL;
  *count = name ? stored_count(model, record, derived ? derived->needs[0] : name) : 0;
  if (!*count) return NULL;
  double *values = g_new(double, *count);
  if (derived) {
    derived->compute(record, *count, values);
    return values;
  }
  const void *data = bundle_get(record, name, NULL);
  const ValueType type = model_output(model, name)->type;
  for (int i = 0; i < *count; i++)
    values[i] = type == VALUE_DOUBLE  ? ((const double *)data)[i]
                : type == VALUE_FLOAT ? (double)((const float *)data)[i]
                : type == VALUE_INT   ? (double)((const int *)data)[i]
                                      : (double)((const uint8_t *)data)[i];
  return values;
}
