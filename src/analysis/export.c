#include "analysis/export.h"

#include "analysis/tables/tidy.h"

typedef struct {
  const Study *study;
  Tidy *tidy;
} Exporter;

static Status export_record(int job, const Bundle *record, void *context) {
  const Exporter *self = context;
  const int runs = design_runs(self->study);
  const Parameters parameters = design_parameters(self->study, job / runs);
  g_autoptr(GPtrArray) leading = design_columns(self->study, job / runs);
  tidy_add(self->tidy, leading, job % runs, &parameters, record);
  return PERCEPT_OK;
}

static Status export_cells(Results *results, const Output *variable, Sheet *sheet) {
  g_autofree double *values = NULL;
  TRY(results_numbers(results, variable->name, &values, NULL));
  for (int cell = 0; cell < design_cells(results->study); cell++) {
    design_add_columns(results->study, cell, sheet);
    sheet_number(sheet, variable->name, values[cell], 0);
    sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}

Status export_print(Results *results, const char *name, FILE *out) {
  const char *axis = tidy_table_axis(name);
  const Output *variable = NULL;
  if (axis)
    TRY(tidy_check_table(results, name));
  else
    TRY(results_find(results, name, &variable));
  REQUIRE(axis || model_output(results->study->model, name),
          "%s says where results lie, and is no result itself", name);
  g_autoptr(Sheet) sheet = sheet_create(out, true);
  if (variable && variable->layout == PER_CELL) return export_cells(results, variable, sheet);
  g_autoptr(Tidy) tidy =
      tidy_create(results->study->model, name, results->labels, results->manifest, sheet);
  return results_each_record(results, tidy_outputs(tidy), export_record,
                             &(Exporter){results->study, tidy});
}
