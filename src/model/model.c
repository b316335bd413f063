#include "model/model.h"

#include "base/clock.h"

const Output *model_output(const Model *model, const char *name) {
  for (const Output *output = model->outputs; output->name; output++)
    if (g_str_equal(output->name, name)) return output;
  return NULL;
}

Status run_agree(const Run *run, Status status, double fraction_done) {
  const double sleep_from = clock_seconds() + 0.005;
  MPI_Request request = MPI_REQUEST_NULL;
  g_autofree char *message = g_strdup(error_message());
  Status polled = PERCEPT_OK;
  MPI_Ibarrier(run->comm, &request);
  for (int arrived = 0; !arrived;) {
    polled = run->host->poll(run->host, fraction_done);
    MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
    if (!arrived && clock_seconds() > sleep_from) g_usleep(100);
  }
  return comm_agree(run->comm, status != PERCEPT_OK ? FAILURE(status, "%s", message) : polled);
}

static Status carry_on(Host *host G_GNUC_UNUSED, double fraction G_GNUC_UNUSED) {
  return PERCEPT_OK;
}
static bool never_due(Host *host G_GNUC_UNUSED) { return false; }
static Bundle *no_piece(Host *host G_GNUC_UNUSED, int index G_GNUC_UNUSED) { return NULL; }

Host *host_alone(void) {
  static Host host = {.poll = carry_on, .checkpoint_due = never_due, .load_piece = no_piece};
  return &host;
}

Run run_alone(const Parameters *parameters, Assets *assets, RunKey key) {
  return (Run){.parameters = parameters,
               .assets = assets,
               .key = key,
               .comm = MPI_COMM_SELF,
               .host = host_alone(),
               .test_key = key,
               .steady_key = key};
}
