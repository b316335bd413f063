#include "decode/saved_models.h"

#include "analysis/tables/tidy.h"
#include "base/files.h"
#include "base/setting.h"
#include "model/record.h"
#include "store/section.h"

typedef struct {
  PerceptDecodeOptions asked; /* with a variable if it has trials */
  Bundle *own_options;        /* as in a Request */
  MPI_Comm comm;
  FILE *out;
  bool *differs; /* for each key, between several models; such keys get a column */
  /* Made for one model, and kept while the next have the same inputs. */
  char *checksums;
  Assets *assets;
  Sheet *sheet;
  size_t rows;
} Decoder;

static Decoder decoder_start(const PerceptDecodeOptions *options, MPI_Comm comm, FILE *out) {
  Decoder self = {.asked = *options,
                  .own_options = bundle_create(),
                  .comm = comm,
                  .out = out,
                  .sheet = sheet_create(out, options->csv)};
  if (options->trials && !options->variable) self.asked.variable = "trials";
  for (const char *const *option = options->options; option && *option; option++) {
    const size_t length = strcspn(*option, "=");
    g_autofree char *name = g_strndup(*option, length);
    bundle_add_text(self.own_options, name, *option + length + ((*option)[length] == '='));
  }
  return self;
}

static void decoder_clear(Decoder *self) {
  sheet_destroy(self->sheet);
  assets_destroy(self->assets);
  bundle_destroy(self->own_options);
  g_free(self->checksums);
  g_free(self->differs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decoder, decoder_clear)

static bool is_first(const Decoder *self) { return comm_rank(self->comm) == 0; }
static bool needs_own_test(const Decoder *self) {
  return self->asked.variable && !self->asked.trials;
}

static Status check_options(const Decoder *self, const char *path, const Model *model) {
  for (int i = 0; bundle_name(self->own_options, i); i++) {
    const char *name = bundle_name(self->own_options, i);
    const Option *option = model->options;
    while (option && option->name && !g_str_equal(option->name, name)) option++;
    REQUIRE(option && option->name, "--%s has no effect on %s, which is a %s model", name, path,
            model->name);
    REQUIRE(!self->asked.variable,
            "--%s has no effect with --trials or --variable; test keys are changed with --set",
            name);
  }
  REQUIRE(self->asked.variable || model->answer, "give %s something to do: --trials or --variable",
          path);
  REQUIRE(!self->asked.trials || model->present, "the %s model takes no trials", model->name);
  REQUIRE(!self->asked.activations || self->asked.trials, "activations need trials");
  REQUIRE(comm_size(self->comm) == 1 || !(self->asked.activations || self->asked.files),
          "activations and files in memory need a network on one rank");
  if (!self->asked.variable || tidy_table_axis(self->asked.variable)) return PERCEPT_OK;
  const Output *output = model_output(model, self->asked.variable);
  REQUIRE(output && output->layout != PER_CELL,
          "'%s' is no result of one network; `percept help %s` lists them", self->asked.variable,
          model->name);
  return PERCEPT_OK;
}

static Status check_trace(const Decoder *self, const char *model_path) {
  if (!self->asked.trace) return PERCEPT_OK;
  REQUIRE(!self->asked.variable,
          "-o has no effect with --trials or --variable, which print a table");
  REQUIRE(!path_same(self->asked.trace, model_path), "%s is the model itself", self->asked.trace);
  for (int i = 0; bundle_name(self->own_options, i); i++) {
    const char *name = bundle_name(self->own_options, i);
    g_autofree const char **values = bundle_texts(self->own_options, name, NULL);
    for (const char **value = values; *value; value++)
      REQUIRE(!path_exists(*value) || !path_same(self->asked.trace, *value),
              "%s is an input (--%s)", *value, name);
  }
  return file_check_output(self->asked.trace, self->asked.overwrite);
}

/* Opens each of several models before any is tested, so that a bad one costs no work. */
static Status survey(Decoder *self, const char *const *paths, const Model *const *models) {
  REQUIRE(self->asked.variable, "several models are tested with --trials or --variable");
  g_autoptr(SavedModel) first = NULL;
  TRY(saved_model_open(paths[0], models, &first));
  const Parameters reference = design_parameters(first->study, 0);
  self->differs = g_new0(bool, reference.count);
  bool warned = false;
  for (const char *const *path = paths + 1; *path; path++) {
    g_autoptr(SavedModel) other = NULL;
    TRY(saved_model_open(*path, models, &other));
    REQUIRE(other->study->model == first->study->model, "%s and %s come from different models",
            paths[0], *path);
    if (other->revision != first->revision && !warned) {
      fprintf(stderr,
              WARNING_PREFIX "%s and %s were trained by different revisions of the model; the "
                             "changelog says what that moves.\n",
              paths[0], *path);
      warned = true;
    }
    const Parameters parameters = design_parameters(other->study, 0);
    for (int key = 0; key < parameters.count; key++)
      self->differs[key] |=
          !g_str_equal(parameter_at(&parameters, key)->text, parameter_at(&reference, key)->text);
  }
  return PERCEPT_OK;
}

/* With `paths_only`, just the training keys that say where an input now is. */
static Status apply_setting(Study *study, const char *setting, bool paths_only) {
  g_autofree char *name = NULL;
  const char *value = NULL;
  int index = 0;
  TRY(setting_split(setting, &name, &value));
  TRY(study_find_key(study, name, &index));
  const Key *key = study_key(study, index);
  const bool is_path = key->type == KEY_PATH && !key->test;
  REQUIRE(key->test || is_path || g_str_equal(key->name, "encoding"),
          "%s is not a test key: it was fixed when the model was trained", key->name);
  return is_path == paths_only ? study_set(study, name, value, (Source){0}) : PERCEPT_OK;
}

static Status apply_settings(const Decoder *self, Study *study, bool paths_only) {
  for (const char *const *setting = self->asked.settings; setting && *setting; setting++)
    TRY_AT(apply_setting(study, *setting, paths_only), "--set %s: ", *setting);
  return PERCEPT_OK;
}

/* The model's own test draws on its training inputs, which must be what they were. */
static Status check_training_inputs(const SavedModel *saved, const Study *study) {
  const Parameters parameters = design_parameters(study, 0);
  g_autoptr(Assets) assets = assets_create();
  TRY_AT(
      experiment_prepare(saved->study->model, &parameters, assets),
      "--variable needs the inputs that %s was trained on (--set KEY=PATH says where they are): ",
      saved->path);
  g_autofree char *checksums = assets_checksums(assets);
  g_autofree char *other =
      manifest_find_other_input(checksums, bundle_text(saved->attributes, "input_checksums"), true);
  REQUIRE(!other, "the input %s is not the one that %s was trained on", other, saved->path);
  return PERCEPT_OK;
}

/* Turns a copy of the model's study into the one that is to be tested. */
static Status change_study(const Decoder *self, const SavedModel *saved, Study *study) {
  if (study->model->present) TRY(study_set(study, "trials", "none", (Source){0}));
  TRY(apply_settings(self, study, true));
  if (is_first(self) && needs_own_test(self)) TRY(check_training_inputs(saved, study));
  TRY(apply_settings(self, study, false));
  return self->asked.trials ? study_set(study, "trials", self->asked.trials, (Source){0})
                            : PERCEPT_OK;
}

static Status prepare(Decoder *self, const LoadedModel *loaded, Study *study) {
  const SavedModel *saved = loaded->saved;
  TRY(check_options(self, saved->path, study->model));
  TRY(change_study(self, saved, study));
  if (!is_first(self)) return PERCEPT_OK;
  TRY(check_trace(self, saved->path));
  const Parameters parameters = design_parameters(study, 0);
  const size_t noted = strlen(assets_notes(self->assets));
  if (needs_own_test(self)) {
    TRY(experiment_prepare(study->model, &parameters, self->assets));
    design_warn_of_idle_keys(study, self->assets);
  } else {
    TRY(experiment_prepare_trials(study->model, &parameters, self->assets,
                                  loaded->trained.network));
  }
  fputs(assets_notes(self->assets) + noted, stderr);
  return PERCEPT_OK;
}

static void renew_assets(Decoder *self, const char *checksums) {
  if (!g_strcmp0(self->checksums, checksums)) return;
  assets_destroy(self->assets);
  g_free(self->checksums);
  self->assets = assets_create();
  assets_lend(self->assets, self->asked.files);
  self->checksums = g_strdup(checksums);
}

static GPtrArray *leading_columns(const Decoder *self, const char *path,
                                  const Parameters *parameters) {
  GPtrArray *columns = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(columns, g_strdup("model"));
  g_ptr_array_add(columns, g_utf8_make_valid(path, -1));
  for (int key = 0; self->differs && key < parameters->count; key++) {
    if (!self->differs[key]) continue;
    g_ptr_array_add(columns, g_strdup(parameter_at(parameters, key)->key->name));
    g_ptr_array_add(columns, g_strdup(parameter_at(parameters, key)->text));
  }
  return columns;
}

static Status print_record(Decoder *self, const SavedModel *saved, const Parameters *parameters,
                           const Bundle *record) {
  const Model *model = saved->study->model;
  g_autoptr(Bundle) labels = study_axis_labels(saved->study);
  TRY(record_check(model, labels, record));
  g_autoptr(Tidy) tidy =
      tidy_create(model, self->asked.variable, labels, assets_tables(self->assets), self->sheet);
  g_autoptr(GPtrArray) leading = leading_columns(self, saved->path, parameters);
  self->rows += tidy_add(tidy, leading, saved->run, parameters, record);
  return PERCEPT_OK;
}

static Status choose_test_keys(const Decoder *self, Run *run) {
  if (self->asked.seed) {
    g_autoptr(Value) seed = NULL;
    const Key *key = parameter(run->parameters, "seed")->key;
    TRY_AT(value_parse(key, self->asked.seed, NULL, NULL, &seed), "--");
    run->steady_key.seed = (uint64_t)seed->number;
  }
  run->test_key = run->steady_key;
  if (self->asked.repeat) run->test_key.seed = hash_pair(run->test_key.seed, self->asked.repeat);
  return PERCEPT_OK;
}

static Status decode_model(Decoder *self, const LoadedModel *loaded) {
  const SavedModel *saved = loaded->saved;
  const Model *model = saved->study->model;
  void *network = loaded->trained.network;
  g_autoptr(Study) study = study_copy(saved->study);
  for (int key = 0; key < study->key_count; key++) study->keys[key].stated = false;
  renew_assets(self, bundle_text(saved->attributes, "input_checksums"));
  TRY(comm_agree(self->comm, prepare(self, loaded, study)));
  assets_share(self->assets, self->comm);
  const Parameters parameters = design_parameters(study, 0);
  Run run = run_alone(&parameters, self->assets, design_run_key(&parameters, saved->run));
  run.comm = self->comm;
  run.lasting = loaded->lasting;
  run.activations = self->asked.activations;
  run.tables_only = self->asked.variable && tidy_table_axis(self->asked.variable);
  TRY(choose_test_keys(self, &run));
  if (!self->asked.variable) {
    const Request request = {.options = self->own_options,
                             .file = saved->file,
                             .path = saved->path,
                             .trace = self->asked.trace,
                             .seed_given = self->asked.seed != NULL,
                             .csv = self->asked.csv,
                             .out = self->out};
    return model->answer(&run, network, &request);
  }
  if (model->start) TRY(comm_agree(self->comm, model->start(self->comm)));
  g_autoptr(Bundle) record = bundle_create();
  TRY((needs_own_test(self) ? experiment_test : experiment_present)(model, &run, network, record));
  return comm_agree(self->comm,
                    is_first(self) ? print_record(self, saved, &parameters, record) : PERCEPT_OK);
}

static Status check_rows(const Decoder *self, const char *path) {
  const bool nothing = is_first(self) && self->asked.variable && !self->rows;
  return comm_agree(self->comm,
                    nothing ? BAD_INPUT("this test of %s gives no %s", path, self->asked.variable)
                            : PERCEPT_OK);
}

Status loaded_model_decode(const LoadedModel *model, const PerceptDecodeOptions *options,
                           MPI_Comm comm, FILE *out) {
  g_auto(Decoder) self = decoder_start(options, comm, out);
  TRY(decode_model(&self, model));
  return check_rows(&self, model->saved->path);
}

Status saved_models_decode(const char *const *paths, const PerceptDecodeOptions *options,
                           const Model *const *models, MPI_Comm comm, FILE *out) {
  g_auto(Decoder) self = decoder_start(options, comm, out);
  if (paths[1]) TRY(comm_agree(comm, is_first(&self) ? survey(&self, paths, models) : PERCEPT_OK));
  for (const char *const *path = paths; *path; path++) {
    g_autoptr(LoadedModel) model = NULL;
    TRY(loaded_model_open(*path, models, comm, &model));
    TRY(decode_model(&self, model));
  }
  return check_rows(&self, paths[0]);
}
