#include "analysis/runs/item_outputs.h"

#include "analysis/runs/columns.h"
#include "model/record.h"

static const Derived *find_derived(const Model *model, const char *name) {
  for (const Derived *derived = model->items->derived; derived && derived->name; derived++)
    if (g_str_equal(derived->name, name)) return derived;
  return NULL;
}

static bool is_by_item(const Model *model, const Output *output) {
  return !g_strcmp0(output->axes[0], model->items->axis) && !output->axes[1] &&
         output->type != VALUE_TEXT && output->layout != PER_CELL;
}

/* The output with that name, or whose column among the items has it; or else the name itself. */
static const char *stored_name(const Model *model, const char *name) {
  for (const Output *output = model->outputs; output->name; output++)
    if (is_by_item(model, output) && !g_strcmp0(output->column, name)) return output->name;
  return name;
}

Model model_of_trials(const Model *model) {
  Model view = *model;
  view.items = model->items->of_trials;
  return view;
}

bool is_measure_of_trials(const Model *model, const char *name) {
  if (!name || !model->items->of_trials) return false;
  const Model view = model_of_trials(model);
  const Output *output = model_output(model, stored_name(&view, name));
  return find_derived(&view, name) || (output && is_by_item(&view, output));
}

static GPtrArray *available(const Model *model, const Results *results) {
  GPtrArray *names = g_ptr_array_new();
  for (const Output *output = model->outputs; output->name; output++) {
    const char *name = output->column ? output->column : output->name;
    if (is_by_item(model, output) && dataset_has(results->dataset, output->name) &&
        !find_derived(model, name))
      g_ptr_array_add(names, (char *)name);
  }
  for (const Derived *derived = model->items->derived; derived && derived->name; derived++)
    if (dataset_has(results->dataset, derived->needs[0]))
      g_ptr_array_add(names, (char *)derived->name);
  g_ptr_array_add(names, NULL);
  return names;
}

Status item_output_check(const Model *model, const Results *results, const char *name) {
  const char *noun = items_noun(model->items);
  g_autoptr(GPtrArray) names = available(model, results);
  REQUIRE(names->pdata[0], "%s has no results for each %s; the study must store them",
          results->path, noun);
  g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
  const Output *output = model_output(model, name);
  if (output && output->column && is_by_item(model, output)) name = output->column;
  REQUIRE(g_strv_contains((const char *const *)names->pdata, name),
          "%s has no '%s' for each run and %s; --measure takes %s", results->path, name, noun,
          list);
  return PERCEPT_OK;
}

void item_output_need(const Model *model, const char *name, GPtrArray *needed) {
  if (!name) return;
  if (model->items->trained_on) g_ptr_array_add(needed, (char *)model->items->trained_on);
  const Derived *derived = find_derived(model, name);
  if (!derived) g_ptr_array_add(needed, (char *)stored_name(model, name));
  for (int i = 0; derived && derived->needs[i]; i++)
    g_ptr_array_add(needed, (char *)derived->needs[i]);
}

static int stored_count(const Model *model, const Bundle *record, const char *name) {
  const Output *output = model_output(model, name);
  return output ? (int)record_count(record, output) : 0;
}

bool *items_trained_on(const Model *model, const Bundle *record, int *marked) {
  const char *name = model->items->trained_on;
  const int count = name ? stored_count(model, record, name) : 0;
  *marked = 0;
  if (!count) return NULL;
  const Column column = column_of_record(record, model_output(model, name));
  bool *marks = g_new(bool, count);
  for (int i = 0; i < count; i++) {
    marks[i] = column_number(&column, i) == 1;
    *marked += marks[i];
  }
  return marks;
}

void note_trained_on(int marked, FILE *notes) {
  if (marked)
    fprintf(notes, "Trials left out because the ear learnt from their recordings: %d.\n", marked);
}

double *item_output_values(const Model *model, const Bundle *record, const char *name, int *count) {
  const Derived *derived = name ? find_derived(model, name) : NULL;
  if (name) name = stored_name(model, name);
  *count = name ? stored_count(model, record, derived ? derived->needs[0] : name) : 0;
  if (!*count) return NULL;
  double *values = g_new(double, *count);
  if (derived) {
    derived->compute(record, *count, values);
    return values;
  }
  const Column column = column_of_record(record, model_output(model, name));
  for (int i = 0; i < *count; i++) values[i] = column_number(&column, i);
  return values;
}
