#include "percept/models.h"

#include "api/library.h"
#include "api/registry.h"
#include "decode/inspection.h"
#include "decode/saved_models.h"
#include "study/describe.h"

static const Model *kind_at(int index) {
  const Model *const *model = MODELS;
  while (*model && model - MODELS != index) model++;
  return *model;
}

static Status find_model(const char *name, const Model **model) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (const Model *const *m = MODELS; *m; m++) {
    *model = *m;
    if (g_ascii_strcasecmp((*m)->name, name) == 0) return PERCEPT_OK;
    g_string_append_printf(known, "%s%s", known->len ? " and " : "", (*m)->name);
  }
  return BAD_INPUT("there is no model '%s'; the models are %s", name, known->str);
}

const char *percept_kind_name(int index) { return kind_at(index) ? kind_at(index)->name : NULL; }

const PerceptModelOption *percept_kind_options(int index) {
  static const PerceptModelOption none = {0};
  return kind_at(index) && kind_at(index)->options ? kind_at(index)->options : &none;
}

PerceptStatus percept_kind_describe(const char *name, bool markdown, FILE *out) {
  const Model *model = NULL;
  TRY(find_model(name, &model));
  describe_model(model, markdown, out);
  return PERCEPT_OK;
}

PerceptStatus percept_kind_example(const char *name, char **yaml) {
  const Model *model = NULL;
  TRY(find_model(name, &model));
  *yaml = describe_example(model);
  return PERCEPT_OK;
}

PerceptStatus percept_model_open(const char *path, PerceptModel **model) {
  *model = NULL;
  TRY(library_check_started());
  COMPUTE_IN_THIS_SCOPE;
  const Status status = loaded_model_open(path, MODELS, library_comm(), model);
  if (status != PERCEPT_OK) percept_model_destroy(model);
  return status;
}

PerceptStatus percept_model_present(PerceptModel *model, const PerceptDecodeOptions *options,
                                    FILE *out) {
  TRY(library_check_started());
  COMPUTE_IN_THIS_SCOPE;
  return loaded_model_decode(model, options, library_comm(), out);
}

void percept_model_describe(const PerceptModel *model, const PerceptReceiver *receiver) {
  loaded_model_describe(model, receiver);
}

PerceptStatus percept_model_draw(PerceptModel *model, const PerceptDrawing *drawing,
                                 const PerceptReceiver *receiver) {
  return loaded_model_draw(model, drawing, receiver);
}

void percept_model_destroy(PerceptModel **model) { g_clear_pointer(model, loaded_model_destroy); }

PerceptStatus percept_decode(const char *const *paths, const PerceptDecodeOptions *options,
                             FILE *out) {
  REQUIRE(paths[0], "there is no model to decode");
  TRY(library_check_started());
  COMPUTE_IN_THIS_SCOPE;
  return saved_models_decode(paths, options, MODELS, library_comm(), out);
}
