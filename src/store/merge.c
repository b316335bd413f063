#include "store/merge.h"

#include "base/files.h"
#include "store/workspace.h"

static Status open_part(const char *path, const Model *const *models, Results **part) {
  g_autofree char *journal = journal_path_of(path);
  REQUIRE(!path_exists(journal), "%s is unfinished; repeat its `percept run` command first", path);
  return results_open_file(path, models, part);
}

static Status shard_of(const Results *part, int *index, int *count) {
  char *slash = NULL;
  *index = (int)g_ascii_strtoll(bundle_text(part->manifest, "shard"), &slash, 10);
  *count = *slash == '/' ? (int)g_ascii_strtoll(slash + 1, NULL, 10) : 0;
  REQUIRE(*index >= 0 && *index < *count, "%s is a whole study, not a part made with --shard",
          part->path);
  return PERCEPT_OK;
}

static Status check_kinship(const Results *first, const Results *part) {
  g_autofree int *forward = NULL;
  g_autofree int *backward = NULL;
  TRY(design_embed(first->study, part->study, &forward));
  TRY(design_embed(part->study, first->study, &backward));
  REQUIRE(g_str_equal(bundle_text(first->manifest, "study"), bundle_text(part->manifest, "study")),
          "its factors or levels are in another order");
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
    TRY_AT(check_kinship(first, part), "%s belongs to another study than %s: ", *path, first->path);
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

static Status join(Workspace *workspace, const char *const *paths, const Model *const *models) {
  for (; *paths; paths++) {
    g_autoptr(Results) part = NULL;
    TRY(open_part(*paths, models, &part));
    TRY(workspace_import(workspace, part));
  }
  for (int job = 0; job < design_jobs(workspace->study); job++)
    REQUIRE(workspace->done[job], "no part has run %d of cell %d",
            job % design_runs(workspace->study), job / design_runs(workspace->study));
  return workspace_finish(workspace, NULL);
}

Status merge_parts(const char *const *paths, const Model *const *models, const char *output,
                   bool overwrite) {
  g_autofree char *journal = journal_path_of(output);
  TRY(file_check_output(output, overwrite));
  TRY(file_check_output(journal, overwrite));
  for (const char *const *path = paths; *path; path++)
    REQUIRE(!path_same(*path, output), "%s is both a part and the output", output);
  g_autoptr(Results) first = NULL;
  TRY(open_part(paths[0], models, &first));
  TRY(check_parts(paths, models, first));

  g_autoptr(Bundle) manifest = bundle_create();
  for (const char *const *field = MANIFEST_FIELDS; *field; field++)
    bundle_add_text(manifest, *field,
                    g_str_equal(*field, "shard") ? "" : bundle_text(first->manifest, *field));
  bundle_add_int(manifest, "format_version", FORMAT_VERSION);
  g_autoptr(Workspace) workspace = NULL;
  TRY(workspace_open(output, first->study, manifest, true, &workspace));
  TRY(workspace_start(workspace));
  const Status status = join(workspace, paths, models);
  if (status != PERCEPT_OK) workspace_discard_journal(workspace); /* the parts have it all */
  return status;
}
