#include "analysis/saved_models.h"

#include "analysis/tidy.h"
#include "base/files.h"
#include "model/experiment.h"
#include "model/record.h"
#include "store/saved_model.h"
#include "store/section.h"

typedef struct {
  const DecodeRequest *request;
  const Model *const *models;
  MPI_Comm comm;
  FILE *out;
  bool differs[MAX_KEYS]; /* between the models; such keys get a column */
  /* Made for one model, and kept while the next have the same inputs. */
  char *checksums;
  Assets *assets;
  Sheet *sheet;
  size_t rows;
} Decoder;

static void decoder_clear(Decoder *self) {
  sheet_destroy(self->sheet);
  assets_destroy(self->assets);
  g_free(self->checksums);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decoder, decoder_clear)

static bool is_first(const Decoder *self) { return comm_rank(self->comm) == 0; }

static bool needs_own_test(const DecodeRequest *request) {
  return request->variable && !request->trials;
}

static Status check_options(const DecodeRequest *request, const char *path, const Model *model) {
  for (int i = 0; bundle_name(request->options, i); i++) {
    const char *name = bundle_name(request->options, i);
    const Option *option = model->options;
    while (option && option->name && !g_str_equal(option->name, name)) option++;
    REQUIRE(option && option->name, "--%s has no effect on %s, which is a %s model", name, path,
            model->name);
    REQUIRE(!request->variable,
            "--%s has no effect with --trials or --variable; test keys are changed with --set",
            name);
  }
  REQUIRE(request->variable || model->answer, "give %s something to do: --trials or --variable",
          path);
  REQUIRE(!request->trials || model->present, "the %s model takes no trials", model->name);
  if (!request->variable || tidy_table_axis(request->variable)) return PERCEPT_OK;
  const Output *output = model_output(model, request->variable);
  REQUIRE(output && output->layout != PER_CELL,
          "'%s' is no result of one network; `percept help %s` lists them", request->variable,
          model->name);
  return PERCEPT_OK;
}

static Status check_trace(const DecodeRequest *request) {
  if (!request->trace) return PERCEPT_OK;
  REQUIRE(!request->variable, "-o has no effect with --trials or --variable, which print a table");
  REQUIRE(!path_same(request->trace, request->paths[0]), "%s is the model itself", request->trace);
  for (int i = 0; bundle_name(request->options, i); i++) {
    const char *name = bundle_name(request->options, i);
    g_autofree const char **values = bundle_texts(request->options, name, NULL);
    for (const char **value = values; *value; value++)
      REQUIRE(!path_exists(*value) || !path_same(request->trace, *value), "%s is an input (--%s)",
              *value, name);
  }
  return file_check_output(request->trace, request->overwrite);
}

/* Opens every model once before any is tested, so that a bad one costs no work. */
static Status survey(Decoder *self) {
  const DecodeRequest *request = self->request;
  REQUIRE(request->variable || !request->paths[1],
          "several models are tested with --trials or --variable");
  g_autoptr(SavedModel) first = NULL;
  TRY(saved_model_open(request->paths[0], self->models, &first));
  TRY(check_options(request, request->paths[0], first->study->model));
  const Parameters reference = design_parameters(first->study, 0);
  for (const char *const *path = request->paths + 1; *path; path++) {
    g_autoptr(SavedModel) other = NULL;
    TRY(saved_model_open(*path, self->models, &other));
    REQUIRE(other->study->model == first->study->model, "%s and %s come from different models",
            request->paths[0], *path);
    const Parameters parameters = design_parameters(other->study, 0);
    for (int key = 0; key < parameters.count; key++)
      self->differs[key] |= !g_str_equal(parameters.values[key]->text, reference.values[key]->text);
  }
  return check_trace(request);
}

/* With `paths_only`, just the training keys that say where an input now is. */
static Status apply_setting(Study *study, const char *setting, bool paths_only) {
  g_autofree char *name = NULL;
  const char *value = NULL;
  int index = 0;
  TRY(study_split_setting(setting, &name, &value));
  TRY(study_find_key(study, name, &index));
  const Key *key = study->keys[index];
  const bool is_path = key->type == KEY_PATH && !key->test;
  REQUIRE(key->test || is_path || g_str_equal(key->name, "encoding"),
          "%s is not a test key: it was fixed when the model was trained", key->name);
  return is_path == paths_only ? study_set(study, name, value, (Source){0}) : PERCEPT_OK;
}

static Status apply_settings(const DecodeRequest *request, Study *study, bool paths_only) {
  for (const char *const *setting = request->settings; setting && *setting; setting++)
    TRY_AT(apply_setting(study, *setting, paths_only), "--set %s: ", *setting);
  return PERCEPT_OK;
}

/* The model's own test draws on its training inputs, which must be what they were. */
static Status check_training_inputs(const SavedModel *saved) {
  const Parameters parameters = design_parameters(saved->study, 0);
  g_autoptr(Assets) assets = assets_create();
  TRY_AT(
      experiment_prepare(saved->study->model, &parameters, assets),
      "--variable needs the inputs that %s was trained on (--set KEY=PATH says where they are): ",
      saved->path);
  g_autofree char *checksums = assets_checksums(assets);
  return saved_model_check_inputs(saved, checksums);
}

/* On the first rank. Leaves the study as it is to be tested. */
static Status prepare(Decoder *self, SavedModel *saved) {
  const DecodeRequest *request = self->request;
  Study *study = saved->study;
  const Model *model = study->model;
  if (model->present) TRY(study_set(study, "trials", "none", (Source){0}));
  TRY(apply_settings(request, study, true));
  if (needs_own_test(request)) TRY(check_training_inputs(saved));
  TRY(apply_settings(request, study, false));
  if (request->trials) TRY(study_set(study, "trials", request->trials, (Source){0}));
  const Parameters parameters = design_parameters(study, 0);
  const size_t noted = strlen(assets_notes(self->assets));
  if (needs_own_test(request))
    TRY(experiment_prepare(model, &parameters, self->assets));
  else
    TRY(experiment_prepare_trials(model, &parameters, self->assets, saved->file));
  fputs(assets_notes(self->assets) + noted, stderr);
  return PERCEPT_OK;
}

static void renew_assets(Decoder *self, const char *checksums) {
  if (!g_strcmp0(self->checksums, checksums)) return;
  assets_destroy(self->assets);
  g_free(self->checksums);
  self->assets = assets_create();
  self->checksums = g_strdup(checksums);
}

static Status open_and_prepare(Decoder *self, const char *path, SavedModel **saved) {
  TRY(saved_model_open(path, self->models, saved));
  renew_assets(self, (*saved)->checksums);
  return prepare(self, *saved);
}

static GPtrArray *leading_columns(const Decoder *self, const char *path,
                                  const Parameters *parameters) {
  GPtrArray *columns = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(columns, g_strdup("model"));
  g_ptr_array_add(columns, g_utf8_make_valid(path, -1));
  for (int key = 0; key < parameters->count; key++) {
    if (!self->differs[key]) continue;
    g_ptr_array_add(columns, g_strdup(parameters->values[key]->key->name));
    g_ptr_array_add(columns, g_strdup(parameters->values[key]->text));
  }
  return columns;
}

static Status print_record(Decoder *self, const SavedModel *saved, const Parameters *parameters,
                           const Bundle *record) {
  const Model *model = saved->study->model;
  g_autoptr(Bundle) labels = study_axis_labels(saved->study);
  TRY(record_check(model, labels, record));
  g_autoptr(Tidy) tidy =
      tidy_create(model, self->request->variable, labels, assets_tables(self->assets), self->sheet);
  g_autoptr(GPtrArray) leading = leading_columns(self, saved->path, parameters);
  self->rows += tidy_add(tidy, leading, saved->run, parameters, record);
  return PERCEPT_OK;
}

static Status choose_test_key(const DecodeRequest *request, const Parameters *parameters,
                              Run *run) {
  run->test_key = run->key;
  if (!request->seed) return PERCEPT_OK;
  g_autoptr(Value) seed = NULL;
  TRY_AT(value_parse(parameter(parameters, "seed")->key, request->seed, NULL, NULL, &seed), "--");
  run->test_key.seed = (uint64_t)seed->number;
  return PERCEPT_OK;
}

static Status decode_model(Decoder *self, const char *path) {
  const DecodeRequest *request = self->request;
  g_autoptr(SavedModel) saved = NULL;
  TRY(comm_agree(self->comm, is_first(self) ? open_and_prepare(self, path, &saved) : PERCEPT_OK));
  TRY(saved_model_share(self->models, self->comm, &saved));
  renew_assets(self, saved->checksums);
  assets_share(self->assets, self->comm);
  const Model *model = saved->study->model;
  const Parameters parameters = design_parameters(saved->study, 0);
  Run run = {.parameters = &parameters,
             .assets = self->assets,
             .key = design_run_key(&parameters, saved->run),
             .comm = self->comm,
             .host = host_alone()};
  TRY(choose_test_key(request, &parameters, &run));
  if (model->start && request->variable) TRY(comm_agree(self->comm, model->start(self->comm)));
  g_auto(Trained) trained = {.model = model};
  TRY(model->load(&run, saved->file, &trained.network));
  if (!request->variable) {
    const Request own = {.options = request->options,
                         .file = saved->file,
                         .path = path,
                         .trace = request->trace,
                         .seed_given = request->seed != NULL,
                         .csv = request->csv,
                         .out = self->out};
    return model->answer(&run, trained.network, &own);
  }
  g_autoptr(Bundle) record = bundle_create();
  TRY((needs_own_test(request) ? experiment_test : experiment_present)(model, &run, trained.network,
                                                                       record));
  return comm_agree(self->comm,
                    is_first(self) ? print_record(self, saved, &parameters, record) : PERCEPT_OK);
}

Status saved_models_decode(const DecodeRequest *request, const Model *const *models, MPI_Comm comm,
                           FILE *out) {
  g_auto(Decoder) self = {.request = request,
                          .models = models,
                          .comm = comm,
                          .out = out,
                          .sheet = sheet_create(out, request->csv)};
  TRY(comm_agree(comm, is_first(&self) ? survey(&self) : PERCEPT_OK));
  for (const char *const *path = request->paths; *path; path++) TRY(decode_model(&self, *path));
  const bool nothing = is_first(&self) && request->variable && !self.rows;
  return comm_agree(
      comm, nothing ? BAD_INPUT("this test of %s gives no %s", request->paths[0], request->variable)
                    : PERCEPT_OK);
}
