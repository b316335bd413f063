#include "analysis/fits/gaze_runs.h"

#include "analysis/runs/trial_runs.h"
#include "base/text.h"

typedef struct {
  const Groups *groups;
  GazeRuns *runs;
  /* For each column of the groups, the trials' values there in the run in hand; empty if they have
     no such column. */
  GPtrArray *values;
  bool *ever_shared;
} Gatherer;

static void begin_file(const Results *results, GPtrArray *names, void *context G_GNUC_UNUSED) {
  const TrialOutputs *outputs = &results->study->model->items->trials;
  const char *const all[] = {outputs->step_trial, outputs->position,    outputs->role,
                             outputs->score,      outputs->probability, outputs->ideal_probability,
                             outputs->in_cohort,  outputs->step_ms};
  for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
    if (all[i]) g_ptr_array_add(names, (char *)all[i]);
}

static Status see_columns(const Carried *columns, void *context) {
  const Gatherer *self = context;
  g_ptr_array_set_size(self->values, 0);
  for (char **name = self->groups->columns; *name; name++) {
    GPtrArray *values = g_ptr_array_new();
    g_ptr_array_add(self->values, values);
    for (int c = 0; c < columns->columns && !values->len; c++) {
      if (!same_value(columns->header[c], *name)) continue;
      for (int trial = 1; trial <= columns->rows; trial++)
        g_ptr_array_add(values, (char *)carried_cell(columns, trial, c));
    }
  }
  return PERCEPT_OK;
}

/* The trials' items are among the model's outputs, and not among the user's columns. */
static void see_items(const Gatherer *self, const Model *model, const Bundle *record) {
  g_autofree const char **items = bundle_texts(record, model->items->trials.item, NULL);
  for (int c = 0; c < self->groups->column_count; c++) {
    GPtrArray *values = self->values->pdata[c];
    if (!values->len && same_value(self->groups->columns[c], "item"))
      for (const char **item = items; *item; item++) g_ptr_array_add(values, (char *)*item);
    self->ever_shared[c] |= values->len > 0;
  }
}

static bool is_in_group(const Gatherer *self, int group, guint trial) {
  char **levels = self->groups->levels->pdata[group];
  for (int c = 0; c < self->groups->column_count; c++) {
    const GPtrArray *values = self->values->pdata[c];
    if (values->len &&
        (trial - 1 >= values->len || !same_value(values->pdata[trial - 1], levels[c])))
      return false;
  }
  return true;
}

static int choose_rows(const Gatherer *self, int group, const StepRows *rows, int *chosen) {
  int count = 0;
  bool wanted = false;
  for (int i = 0; i < rows->count; i++) {
    if (!i || rows->trials[i] != rows->trials[i - 1])
      wanted = is_in_group(self, group, (guint)rows->trials[i]);
    if (wanted) chosen[count++] = i;
  }
  return count;
}

/* A cell keeps the choices by run, group and listener; those that a run lacks are empty. */
static Status add_run(Ensemble *ensemble G_GNUC_UNUSED, Cell *cell, const Model *model,
                      const Bundle *record, void *context) {
  const Gatherer *self = context;
  g_auto(StepRows) rows = {0};
  TRY(step_rows_read(model, record, self->runs->roles, &rows));
  see_items(self, model, record);
  g_autofree int *chosen = g_new(int, rows.count + 1);
  for (int group = 0, before = -1; group < self->runs->groups; group++) {
    const int count = choose_rows(self, group, &rows, chosen);
    const bool as_before = count == rows.count && count == before;
    g_autofree char *name = g_strjoinv(", ", self->groups->levels->pdata[group]);
    REQUIRE(count || !rows.count,
            "no trial of the model is in the group '%s', though the trials have its column; give "
            "both tables the same values there, or keep other groups with --where",
            name);
    for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++) {
      Choices *choices = as_before ? NULL : choices_of_rows(&rows, chosen, count, listener);
      const size_t bytes = choices ? choices_bytes(choices->positions, choices->roles) : 0;
      g_ptr_array_add(cell->kept,
                      as_before ? g_bytes_ref(cell->kept->pdata[cell->kept->len - LISTENER_KINDS])
                                : g_bytes_new_take(choices, bytes));
    }
    before = count;
  }
  return PERCEPT_OK;
}

Status gaze_runs_read(const Sources *sources, const Groups *groups, GazeRuns *runs) {
  *runs = (GazeRuns){.ensemble = ensemble_create(NULL, TRANSFORM_NONE),
                     .roles = g_ptr_array_new_with_free_func(g_free),
                     .groups = groups->rows.count};
  g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autofree bool *shared = g_new0(bool, groups->column_count + 1);
  const TrialReader reader = {.begin_file = begin_file,
                              .see_columns = see_columns,
                              .add_run = add_run,
                              .context = &(Gatherer){groups, runs, values, shared}};
  TRY(ensemble_read_trials(runs->ensemble, sources, &reader));
  REQUIRE(runs->roles->len > 1,
          "fixations need trials of words with competitors; name their columns in trial_roles");
  for (int c = 0; c < groups->column_count; c++)
    fprintf(sources->notes,
            shared[c] ? "Each '%s' is fitted with the model's trials that have the same value.\n"
                      : "The model's trials have no column '%s', so it does not divide them.\n",
            groups->columns[c]);
  return PERCEPT_OK;
}

void gaze_runs_clear(GazeRuns *self) {
  ensemble_destroy(self->ensemble);
  g_clear_pointer(&self->roles, g_ptr_array_unref);
}

GPtrArray *gaze_runs_choices(const GazeRuns *self, const Cell *cell, int group,
                             ListenerKind listener) {
  GPtrArray *runs = g_ptr_array_new();
  const guint stride = (guint)self->groups * LISTENER_KINDS;
  for (guint i = group * LISTENER_KINDS + listener; i < cell->kept->len; i += stride)
    if (g_bytes_get_size(cell->kept->pdata[i]))
      g_ptr_array_add(runs, (void *)g_bytes_get_data(cell->kept->pdata[i], NULL));
  return runs;
}

bool gaze_runs_same(const GazeRuns *self, const Cell *one, const Cell *other, int group,
                    ListenerKind listener) {
  const guint stride = (guint)self->groups * LISTENER_KINDS;
  if (one->kept->len != other->kept->len) return false;
  for (guint i = group * LISTENER_KINDS + listener; i < one->kept->len; i += stride)
    if (!g_bytes_equal(one->kept->pdata[i], other->kept->pdata[i])) return false;
  return true;
}
