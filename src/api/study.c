#include "percept/study.h"

#include "api/library.h"
#include "api/registry.h"
#include "base/text.h"
#include "farm/farm.h"
#include "farm/plan_report.h"
#include "farm/worker.h"
#include "kernels/dispatch.h"
#include "store/merge.h"

static Status parse(const char *yaml, const char *name, const char *folder, Study **study) {
  g_autoptr(Study) parsed = NULL;
  TRY(study_parse(yaml, name, folder, MODELS, &parsed));
  *study = g_steal_pointer(&parsed);
  return PERCEPT_OK;
}

PerceptStatus percept_study_open(const char *path, PerceptStudy **study) {
  *study = NULL;
  TRY(library_check_started());
  MPI_Comm comm = library_comm();
  g_autofree char *yaml = NULL;
  TRY(comm_agree(comm, comm_rank(comm) == 0 ? text_read(path, &yaml) : PERCEPT_OK));
  g_autoptr(Bundle) shared = bundle_create();
  if (yaml) bundle_add_text(shared, "yaml", yaml);
  comm_broadcast(comm, 0, &shared);
  g_autofree char *folder = g_path_get_dirname(path);
  const char *name = g_str_equal(path, "-") ? "study" : path;
  TRY(parse(bundle_text(shared, "yaml"), name, g_str_equal(folder, ".") ? NULL : folder, study));
  g_ptr_array_add((*study)->paths, g_strdup(path));
  return PERCEPT_OK;
}

PerceptStatus percept_study_parse(const char *yaml, const char *folder, PerceptStudy **study) {
  *study = NULL;
  g_autofree char *text = NULL;
  TRY(text_decode("study", yaml, strlen(yaml), &text));
  return parse(text, "study", folder, study);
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
  TRY(library_check_started());
  COMPUTE_IN_THIS_SCOPE;
  return farm_run(study, options, library_comm());
}

void percept_request_stop(void) { worker_request_stop(); }

PerceptStatus percept_merge(const char *const *parts, const char *output, bool overwrite) {
  REQUIRE(parts[0], "there are no parts to merge");
  COMPUTE_IN_THIS_SCOPE;
  TRY(kernels_select(NULL));
  return merge_parts(parts, MODELS, output, overwrite);
}

PerceptStatus percept_plan(const PerceptStudy *study, const PerceptPlanOptions *options,
                           FILE *out) {
  TRY(library_check_started());
  COMPUTE_IN_THIS_SCOPE;
  MPI_Comm comm = library_comm();
  PerceptPlanOptions wanted = *options;
  if (!wanted.ranks) wanted.ranks = comm_size(comm);
  if (!wanted.shards) wanted.shards = 1;
  if (study->model->start) TRY(comm_agree(comm, study->model->start(comm)));
  const Status status = comm_rank(comm) == 0 ? plan_report(study, &wanted, out) : PERCEPT_OK;
  comm_rest(comm);
  return comm_agree(comm, status);
}
