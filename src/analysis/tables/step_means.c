#include "analysis/tables/step_means.h"

#include <math.h>

#include "base/text_index.h"
#include "model/carried.h"
#include "model/experiment.h"
#include "model/record.h"
#include "stats/interval.h"

typedef struct {
  double sum, count;
} Total;

/* The rows of a cell that share a value of `by`, a role and a position. */
typedef struct {
  char *condition, *role;
  int position;
  int rows, runs, last_run;
  Total *totals; /* by measure and run */
} Point;

static void point_clear(void *point) {
  g_free(((Point *)point)->condition);
  g_free(((Point *)point)->role);
  g_free(((Point *)point)->totals);
}

typedef struct {
  const Output *output;
  bool is_share; /* no value of the cell is outside 0 to 1 */
} Measure;

typedef struct {
  Results *results;
  const char *by;
  const Output *trial, *role, *position;
  GArray *measures;
  GPtrArray *names; /* of all these outputs */
  Sheet *sheet;
  /* Of the cell in hand. */
  int cell;
  GArray *points;
  TextIndex *index;
  Carried carried;
  int by_column;
} Course;

static void course_clear(Course *self) {
  g_array_unref(self->measures);
  g_ptr_array_unref(self->names);
  g_array_unref(self->points);
  text_index_destroy(self->index);
  carried_clear(&self->carried);
  sheet_destroy(self->sheet);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Course, course_clear)

static Status find_outputs(Course *self) {
  const Results *results = self->results;
  for (const Output *output = results->study->model->outputs; output->name; output++) {
    if (!output->column || g_strcmp0(output->axes[0], STEP_AXIS) != 0) continue;
    if (!dataset_has(results->dataset, output->name)) continue;
    if (g_str_equal(output->column, "trial")) self->trial = output;
    if (g_str_equal(output->column, "role")) self->role = output;
    if (g_str_equal(output->column, "position")) self->position = output;
    if (output->type == VALUE_FLOAT || output->type == VALUE_DOUBLE)
      g_array_append_vals(self->measures, &(Measure){.output = output}, 1);
    g_ptr_array_add(self->names, (char *)output->name);
  }
  g_ptr_array_add(self->names, NULL);
  REQUIRE(self->trial && self->role && self->position,
          "%s has no steps; they come from the keys trials and trial_roles of a model of words",
          results->path);
  return PERCEPT_OK;
}

static Interval mean_over_runs(const Total *totals, int runs, bool is_share) {
  g_autofree double *means = g_new(double, runs);
  for (int run = 0; run < runs; run++)
    means[run] = totals[run].count > 0 ? totals[run].sum / totals[run].count : NAN;
  const Interval mean = interval_of_mean(spread_of(means, runs, 1));
  return is_share ? (Interval){mean.value, CLAMP(mean.low, 0, 1), CLAMP(mean.high, 0, 1)} : mean;
}

static void print_cell(Course *self) {
  const size_t runs = design_runs(self->results->study);
  for (guint p = 0; p < self->points->len; p++) {
    const Point *point = &g_array_index(self->points, Point, p);
    design_add_columns(self->results->study, self->cell, self->sheet);
    if (self->by) sheet_text(self->sheet, self->by, point->condition);
    sheet_text(self->sheet, "role", point->role);
    sheet_number(self->sheet, "position", point->position, 0);
    sheet_end_labels(self->sheet);
    sheet_number(self->sheet, "runs", point->runs, 0);
    sheet_number(self->sheet, "trials", (double)point->rows / point->runs, 0);
    for (guint m = 0; m < self->measures->len; m++) {
      const Measure *measure = &g_array_index(self->measures, Measure, m);
      const Interval mean = mean_over_runs(point->totals + m * runs, (int)runs, measure->is_share);
      const char *name = measure->output->column;
      sheet_estimate(self->sheet, name, name, mean.value, mean.low, mean.high, 3);
    }
    sheet_end_row(self->sheet);
  }
}

static Status start_cell(Course *self, int cell) {
  self->cell = cell;
  g_array_set_size(self->points, 0);
  text_index_destroy(self->index);
  self->index = text_index_create();
  for (guint m = 0; m < self->measures->len; m++)
    g_array_index(self->measures, Measure, m).is_share = true;
  if (!self->by) return PERCEPT_OK;
  const Parameters parameters = design_parameters(self->results->study, cell);
  const Value *trials = experiment_trials(&parameters);
  carried_clear(&self->carried);
  self->carried = carried_find(self->results->manifest, trials ? trials->text : "");
  for (self->by_column = 0; self->by_column < self->carried.columns; self->by_column++)
    if (g_str_equal(self->carried.header[self->by_column], self->by)) return PERCEPT_OK;
  return BAD_INPUT("--by: the trials of %s have no column '%s'", self->results->path, self->by);
}

static Point *find_point(Course *self, int trial, const char *role, int position) {
  const char *condition = self->by ? carried_cell(&self->carried, trial, self->by_column) : "";
  g_autofree char *name = g_strdup_printf("%d %zu %s%s", position, strlen(role), role, condition);
  const guint place = text_index_add(self->index, name);
  if (place == self->points->len) {
    const size_t totals = (size_t)self->measures->len * design_runs(self->results->study);
    const Point point = {.condition = g_strdup(condition),
                         .role = g_strdup(role),
                         .position = position,
                         .last_run = -1,
                         .totals = g_new0(Total, totals + 1)};
    g_array_append_val(self->points, point);
  }
  return &g_array_index(self->points, Point, place);
}

static double value_at(const Bundle *record, const Output *output, size_t row) {
  if (row >= record_count(record, output)) return NAN;
  const void *values = bundle_get(record, output->name, NULL);
  return output->type == VALUE_FLOAT ? ((const float *)values)[row] : ((const double *)values)[row];
}

static Status add_record(int job, const Bundle *record, void *context) {
  Course *self = context;
  const int runs = design_runs(self->results->study), run = job % runs;
  size_t rows = 0;
  g_autofree const char **roles = bundle_texts(record, self->role->name, &rows);
  rows = MIN(rows, MIN(record_count(record, self->trial), record_count(record, self->position)));
  if (rows && job / runs != self->cell) {
    print_cell(self);
    TRY(start_cell(self, job / runs));
  }
  const int *trials = bundle_get(record, self->trial->name, NULL);
  const int *positions = bundle_get(record, self->position->name, NULL);
  for (size_t row = 0; row < rows; row++) {
    Point *point = find_point(self, trials[row], roles[row], positions[row]);
    point->rows++;
    point->runs += point->last_run != run;
    point->last_run = run;
    for (guint m = 0; m < self->measures->len; m++) {
      Measure *measure = &g_array_index(self->measures, Measure, m);
      const double value = value_at(record, measure->output, row);
      if (isnan(value)) continue;
      Total *total = &point->totals[(size_t)m * runs + run];
      total->sum += value;
      total->count++;
      measure->is_share &= value >= 0 && value <= 1;
    }
  }
  return PERCEPT_OK;
}

Status step_means_print(Results *results, const char *by, bool csv, FILE *out) {
  g_auto(Course) course = {.results = results,
                           .by = by,
                           .measures = g_array_new(FALSE, FALSE, sizeof(Measure)),
                           .names = g_ptr_array_new(),
                           .sheet = sheet_create(out, csv),
                           .cell = -1,
                           .points = g_array_new(FALSE, FALSE, sizeof(Point)),
                           .index = text_index_create()};
  g_array_set_clear_func(course.points, point_clear);
  TRY(find_outputs(&course));
  TRY(results_each_record(results, (const char *const *)course.names->pdata, add_record, &course));
  print_cell(&course);
  return PERCEPT_OK;
}
