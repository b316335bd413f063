#include "store/manifest.h"

const char *const MANIFEST_FIELDS[] = {"model", "study", "input_checksums", "notes", "kernel_set",
                                       "shard", NULL};

Bundle *manifest_create(const Study *study, const Assets *assets, const char *kernel_set,
                        const char *shard) {
  g_autofree char *yaml = study_format(study);
  g_autofree char *checksums = assets_checksums(assets);
  const char *values[] = {study->model->name,   yaml,       checksums,
                          assets_notes(assets), kernel_set, shard};
  Bundle *manifest = bundle_create();
  for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
    bundle_add_text(manifest, MANIFEST_FIELDS[i], values[i]);
  bundle_add_int(manifest, "format_version", FORMAT_VERSION);
  return manifest;
}

Status manifest_load(const Journal *journal, const char *path, Bundle **manifest) {
  REQUIRE(journal_has(journal, MANIFEST_ENTRY),
          "%s is damaged or is not a journal: it does not say which study it holds", path);
  TRY(journal_load(journal, MANIFEST_ENTRY, manifest));
  REQUIRE(bundle_int(*manifest, "format_version") <= FORMAT_VERSION,
          "%s was written in a newer format; it needs a newer percept", path);
  return PERCEPT_OK;
}

Status manifest_study(const Bundle *manifest, const char *path, const Model *const *models,
                      Study **study) {
  g_autofree char *name = g_strdup_printf("the study in %s", path);
  TRY(study_parse(bundle_text(manifest, "study"), name, NULL, models, study));
  return design_check(*study);
}

int manifest_revision(const Bundle *manifest) {
  return (int)CLAMP(g_ascii_strtoll(bundle_text(manifest, "revision"), NULL, 10), 1, INT_MAX);
}

Status manifest_check_inputs(const Bundle *earlier, const Bundle *now) {
  g_auto(GStrv) current = g_strsplit(bundle_text(now, "input_checksums"), "\n", -1);
  g_auto(GStrv) before = g_strsplit(bundle_text(earlier, "input_checksums"), "\n", -1);
  g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
  for (char **line = current; *line; line++) g_hash_table_add(present, *line);
  for (char **line = before; *line; line++) {
    const char *label = strstr(*line, "  ");
    REQUIRE(!label || g_hash_table_contains(present, *line), "the input %s has changed", label + 2);
  }
  return PERCEPT_OK;
}

char *journal_path_of(const char *output) { return g_strconcat(output, ".journal", NULL); }
