#include "model/experiment.h"

#include "base/files.h"
#include "base/text.h"
#include "model/carried.h"
#include "tables/frame_files.h"

enum { MOST_TRIALS = 1000000, IMAGE_COLUMNS = 2 };

const Value *experiment_trials(const Parameters *parameters) {
  const Value *value = parameter_if_any(parameters, "trials");
  return value && !g_str_equal(value->text, "none") ? value : NULL;
}

static Recipe stimuli_recipe(const Model *model) {
  g_autofree char *keys = g_strconcat("trials encoding ", model->trial_keys, NULL);
  return (Recipe){.name = "stimuli of trials", .keys = g_intern_string(keys)};
}

/* A folder's checksum is that of its listing as CSV, which stored studies hold. */
static void record_listing(Assets *assets, const char *label, const GPtrArray *cells) {
  g_autoptr(GString) csv = g_string_new("item,image\n");
  for (guint i = IMAGE_COLUMNS; i < cells->len; i++) {
    g_autoptr(GString) cell = g_string_new(cells->pdata[i]);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, "\"%s\"%c", cell->str, i % IMAGE_COLUMNS ? '\n' : ',');
  }
  assets_record(assets, label, csv->str, csv->len);
}

/* A row for each PNG image. Its item is the folder that holds it, or else its name. */
static Status list_images(Assets *assets, const char *folder, const char *label, Table **table) {
  g_autoptr(GPtrArray) paths = NULL;
  TRY(folder_list(folder, &paths));
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(cells, g_strdup("item"));
  g_ptr_array_add(cells, g_strdup("image"));
  for (guint i = 0; i < paths->len; i++) {
    const char *image = path_below(folder, paths->pdata[i]);
    if (!path_has_extension(image, "png")) continue;
    REQUIRE(g_utf8_validate(image, -1, NULL), "%s: the name is not UTF-8 text",
            (char *)paths->pdata[i]);
    const char *end = strchr(image, '/') ? strchr(image, '/') : strrchr(image, '.');
    g_ptr_array_add(cells, g_utf8_normalize(image, end - image, G_NORMALIZE_NFC));
    g_ptr_array_add(cells, g_strdup(image));
  }
  REQUIRE(cells->len > IMAGE_COLUMNS, "%s: the folder has no PNG image", folder);
  record_listing(assets, label, cells);
  for (guint i = 0; i < cells->len; i += IMAGE_COLUMNS) g_strstrip(cells->pdata[i]);
  *table = table_from_cells(folder, IMAGE_COLUMNS, cells);
  table_note_left_out(*table, (int)paths->len - (*table)->rows,
                      "for files that are not PNG images");
  return PERCEPT_OK;
}

Status experiment_read_trials_table(const Parameters *parameters, Assets *assets, Table **table) {
  const Value *value = experiment_trials(parameters);
  g_autofree char *path = value_path(value, value->text);
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
    TRY(list_images(assets, path, value->text, table));
  } else {
    g_autofree char *text = NULL;
    TRY(assets_read_encoded(assets, path, value->text, parameter_encoding(parameters), &text));
    TRY(table_parse(path, text, HEADER_ALWAYS, table));
  }
  REQUIRE((*table)->rows <= MOST_TRIALS, "%s: more than the limit of %d trials", path, MOST_TRIALS);
  return PERCEPT_OK;
}

static Status read_stimuli(const Model *model, const Parameters *parameters, Assets *assets,
                           void *loaded, Bundle *stimuli) {
  const Value *value = experiment_trials(parameters);
  g_autoptr(Table) table = NULL;
  TRY(experiment_read_trials_table(parameters, assets, &table));
  const bool is_folder = g_file_test(table->path, G_FILE_TEST_IS_DIR);
  g_autofree char *folder = is_folder ? g_strdup(table->path) : folder_of_paths_in(table->path);
  const Trials trials = {.table = table, .folder = folder, .label = value->text};
  if (table_left_out(table))
    assets_note(assets, "Trials %s: rows left out: %s.", value->text, table_left_out(table));
  TRY(model->read_trials(parameters, assets, loaded, &trials, stimuli));
  return carried_add(assets, value->text, table, bundle_get(stimuli, REPEATED_COLUMNS, NULL),
                     bundle_count(stimuli, REPEATED_COLUMNS, sizeof(int)));
}

Status experiment_prepare_trials(const Model *model, const Parameters *parameters, Assets *assets,
                                 void *loaded) {
  const Value *value = experiment_trials(parameters);
  if (!value) return PERCEPT_OK;
  const Recipe recipe = stimuli_recipe(model);
  if (assets_has(assets, &recipe, parameters)) return PERCEPT_OK;
  g_autoptr(Bundle) stimuli = bundle_create();
  TRY(value_blame(value, read_stimuli(model, parameters, assets, loaded, stimuli)));
  assets_put(assets, &recipe, parameters, g_steal_pointer(&stimuli));
  return PERCEPT_OK;
}

Status experiment_prepare(const Model *model, const Parameters *parameters, Assets *assets) {
  if (model->prepare) TRY(model->prepare(parameters, assets));
  return experiment_prepare_trials(model, parameters, assets, NULL);
}

Status experiment_present(const Model *model, const Run *run, void *network, Bundle *record) {
  if (!experiment_trials(run->parameters)) return PERCEPT_OK;
  const Recipe recipe = stimuli_recipe(model);
  return model->present(run, network, assets_get(run->assets, &recipe, run->parameters), record);
}

Status experiment_test(const Model *model, const Run *run, void *network, Bundle *record) {
  TRY(model->test(run, network, record));
  return experiment_present(model, run, network, record);
}

void trained_clear(Trained *trained) {
  if (trained->network) trained->model->destroy(trained->network);
  trained->network = NULL;
}
