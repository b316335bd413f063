#include "store/merge.h"

#include "base/files.h"
#include "store/workspace.h"

static Status open_part(const char *path, const Model *const *models, Results **part) {
  TRY(results_open(path, models, part));
  REQUIRE(!(*part)->journal, "%s is unfinished; repeat its `percept run` command first", path);
  return PERCEPT_OK;
}

static Status shard_of(const Results *part, int *index, int *count) {
  char *slash = NULL;
  *index = (int)g_ascii_strtoll(bundle_text(part->manifest, "shard"), &slash, 10);
  *count = *slash == '/' ? (int)g_ascii_strtoll(slash + 1, NULL, 10) : 0;
  REQUIRE(*index >= 0 && *index < *count && *count <= MAX_RUNS,
          "%s is a whole study, not a part made with --shard", part->path);
  return PERCEPT_OK;
}

static Status check_same_study(const Results *first, const Results *part) {
  g_autofree int *forward = NULL;
  g_autofree int *backward = NULL;
  TRY(design_embed(first->study, part->study, &forward));
  TRY(design_embed(part->study, first->study, &backward));
  REQUIRE(study_equal(first->study, part->study), "its factors or levels are in another order");
  return manifest_check_inputs(first->manifest, part->manifest);
}

static Status check_parts(const char *const *paths, const Model *const *models,
                          const Results *first) {
  int index = 0, count = 0, its_count = 0;
  TRY(shard_of(first, &index, &count));
  g_autofree const char **holders = g_new0(const char *, count);
  for (const char *const *path = paths; *path; path++) {
    g_autoptr(Results) part = NULL;
    TRY(open_part(*path, models, &part));
    TRY(shard_of(part, &index, &its_count));
    TRY_AT(check_same_study(first, part), "%s belongs to another study than %s: ", *path,
           first->path);
    REQUIRE(
        part->revision == first->revision,
        "%s was made by an earlier revision of the model; repeat its `percept run` command first",
        part->revision < first->revision ? *path : first->path);
    REQUIRE(its_count == count, "%s is one of %d parts, but %s is one of %d", *path, its_count,
            first->path, count);
    REQUIRE(!holders[index], "part %d/%d is duplicated: %s and %s", index, count, holders[index],
            *path);
    holders[index] = *path;
  }
  g_autoptr(GString) missing = g_string_new(NULL);
  for (int i = 0; i < count; i++)
    if (!holders[i]) g_string_append_printf(missing, "%s%d/%d", missing->len ? ", " : "", i, count);
  REQUIRE(!missing->len, "missing parts: %s", missing->str);
  return PERCEPT_OK;
}

static int jobs_left(const Workspace *workspace) {
  int left = 0;
  for (int job = 0; job < design_jobs(workspace->study); job++) left += !workspace->done[job];
  return left;
}

static Status join(Workspace *workspace, const char *const *paths, const Model *const *models) {
  TRY(workspace_start(workspace));
  for (; *paths; paths++) {
    g_autoptr(Results) part = NULL;
    TRY(open_part(*paths, models, &part));
    TRY(workspace_import(workspace, part));
  }
  TRY(journal_sync(workspace->journal));
  REQUIRE(!jobs_left(workspace),
          "the parts lack %d of the study's runs; the others are saved. Repeat each part's command "
          "and merge again, or let `percept run STUDY -o %s` compute the rest",
          jobs_left(workspace), workspace->output);
  return workspace_finish(workspace, NULL);
}

Status merge_parts(const char *const *paths, const Model *const *models, const char *output,
                   bool overwrite) {
  for (const char *const *path = paths; *path; path++)
    REQUIRE(!path_same(*path, output), "%s is both a part and the output", output);
  g_autoptr(Results) first = NULL;
  TRY(open_part(paths[0], models, &first));
  TRY(check_parts(paths, models, first));
  g_autoptr(Workspace) workspace = NULL;
  TRY(workspace_open(output, first->study, overwrite, &workspace));
  Bundle *manifest = bundle_create();
  bundle_add_all(manifest, first->manifest);
  bundle_set_text(manifest, "shard", "");
  TRY(workspace_match(workspace, manifest, NULL));
  if (jobs_left(workspace) || !workspace_is_current(workspace))
    return join(workspace, paths, models);
  workspace_tidy(workspace);
  return PERCEPT_OK;
}
