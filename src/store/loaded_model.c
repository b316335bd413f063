#include "store/loaded_model.h"

#include "store/model_order.h"

static Status open_file(const char *path, const Model *const *models, SavedModel **saved) {
  TRY(saved_model_open(path, models, saved));
  return model_order_restore(*saved);
}

Status loaded_model_open(const char *path, const Model *const *models, MPI_Comm comm,
                         LoadedModel **opened) {
  LoadedModel *self = *opened = g_new0(LoadedModel, 1);
  TRY(comm_agree(comm, comm_rank(comm) == 0 ? open_file(path, models, &self->saved) : PERCEPT_OK));
  TRY(saved_model_share(models, comm, &self->saved));
  const Parameters parameters = design_parameters(self->saved->study, 0);
  self->lasting = assets_create();
  Run run = run_alone(&parameters, self->lasting, design_run_key(&parameters, self->saved->run));
  run.comm = comm;
  self->trained.model = self->saved->study->model;
  return self->trained.model->load(&run, self->saved->file, &self->trained.network);
}

void loaded_model_destroy(LoadedModel *self) {
  if (!self) return;
  assets_destroy(self->lasting);
  trained_clear(&self->trained);
  saved_model_destroy(self->saved);
  g_free(self);
}
