#include "decode/inspection.h"

void loaded_model_describe(const LoadedModel *loaded, const Receiver *receiver) {
  const Study *study = loaded->saved->study;
  const Parameters parameters = design_parameters(study, 0);
  const char *yaml = bundle_text(loaded->saved->attributes, "study");
  g_autofree const char **keys = g_new0(const char *, study->key_count);
  for (int key = 0; key < study->key_count; key++) keys[key] = study_key(study, key)->name;
  receiver_give(receiver, (Block){.name = "study", .type = VALUE_TEXT, .data = &yaml});
  receiver_give(receiver, block_vector("key", "key", study->key_count, VALUE_TEXT, keys, "key"));
  if (study->model->describe)
    study->model->describe(&parameters, loaded->trained.network, receiver);
}

Status loaded_model_draw(const LoadedModel *loaded, const PerceptDrawing *drawing,
                         const Receiver *receiver) {
  const Model *model = loaded->saved->study->model;
  const Parameters parameters = design_parameters(loaded->saved->study, 0);
  REQUIRE(model->draw, "%s is a %s model, which has no pictures to draw", loaded->saved->path,
          model->name);
  return model->draw(&parameters, loaded->lasting, drawing, receiver);
}
