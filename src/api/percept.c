/* The public interface. */
#include "percept/percept.h"

#include "api/registry.h"
#include "base/text.h"
#include "farm/farm.h"
#include "farm/worker.h"
#include "kernels/dispatch.h"
#include "linalg/blas.h"
#include "linalg/petsc.h"
#include "version.h"

const char *percept_version(void) { return PERCEPT_VERSION; }
const char *percept_error_message(void) { return error_message(); }

PerceptStatus percept_start(void) {
  comm_start();
  blas_start();
  return comm_agree(MPI_COMM_WORLD, kernels_select(NULL));
}

void percept_finish(void) {
  petsc_finish();
  comm_finish();
}

PerceptStatus percept_study_open(const char *path, PerceptStudy **study) {
  *study = NULL;
  g_autofree char *yaml = NULL;
  const bool first = comm_rank(MPI_COMM_WORLD) == 0;
  TRY(comm_agree(MPI_COMM_WORLD, first ? text_read(path, &yaml) : PERCEPT_OK));
  g_autoptr(Bundle) shared = bundle_create();
  if (yaml) bundle_add_text(shared, "yaml", yaml);
  comm_broadcast(MPI_COMM_WORLD, 0, &shared);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(Study) parsed = NULL;
  TRY(study_parse(bundle_text(shared, "yaml"), path, g_str_equal(folder, ".") ? NULL : folder,
                  MODELS, &parsed));
  g_ptr_array_add(parsed->paths, g_strdup(path));
  *study = g_steal_pointer(&parsed);
  return PERCEPT_OK;
}

PerceptStatus percept_study_set(PerceptStudy *study, const char *key, const char *value) {
  return study_set(study, key, value, (Source){0});
}

PerceptStatus percept_study_vary(PerceptStudy *study, const char *key, const char *const *levels) {
  return study_vary(study, key, levels, (Source){0});
}

void percept_study_destroy(PerceptStudy **study) { g_clear_pointer(study, study_destroy); }

PerceptRunOptions percept_run_options(const char *output) {
  return (PerceptRunOptions){.output = output, .checkpoint_seconds = 10};
}

PerceptStatus percept_run(const PerceptStudy *study, const PerceptRunOptions *options) {
  return farm_run(study, options, MPI_COMM_WORLD);
}

void percept_request_stop(void) { worker_request_stop(); }

PerceptStatus percept_results_open(const char *path, PerceptResults **results) {
  const Status status = results_open(path, MODELS, results);
  if (status != PERCEPT_OK) percept_results_destroy(results);
  return status;
}

PerceptStatus percept_results_read(PerceptResults *results, const char *variable, double **values,
                                   size_t *count) {
  g_autofree double *numbers = NULL;
  TRY(results_numbers(results, variable, &numbers, count));
  *values = g_steal_pointer(&numbers);
  return PERCEPT_OK;
}

void percept_results_destroy(PerceptResults **results) {
  g_clear_pointer(results, results_destroy);
}
