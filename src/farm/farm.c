#include "farm/farm.h"

#include "base/clock.h"
#include "farm/agenda.h"
#include "farm/worker.h"

/* From this many ranks on, one core is a small price for prompt hand-outs. */
enum { DEDICATED_FROM_RANKS = 48 };

static void run_waves(const Farm *farm) {
  const bool only_coordinate =
      farm->options->only_coordinate || comm_size(farm->world) >= DEDICATED_FROM_RANKS;
  for (double waited = 0;;) {
    int size = farm->coordinator ? coordinator_next_wave(farm->coordinator, only_coordinate) : 0;
    MPI_Bcast(&size, 1, MPI_INT, 0, farm->world);
    if (!size) return;
    waited = worker_run_wave(farm, size, waited);
  }
}

/* What the other ranks need of rank 0's agenda. */
static Bundle *share_agenda(const Agenda *agenda, MPI_Comm comm) {
  Bundle *shared = bundle_create();
  if (agenda->study) {
    g_autofree char *yaml = study_format(agenda->study);
    bundle_add_text(shared, "study", yaml);
    bundle_add_int(shared, "current", agenda->current);
    bundle_add_int(shared, "resumed", agenda->workspace->resumed);
    if (agenda->saves) bundle_add(shared, "saves", agenda->saves, design_jobs(agenda->study));
  }
  comm_broadcast(comm, 0, &shared);
  return shared;
}

static Status run_study(const Study *study, Farm *farm) {
  MPI_Comm comm = farm->world;
  const bool first = comm_rank(comm) == 0;
  g_auto(Machine) machine = machine_of(comm);
  g_auto(Agenda) agenda = {0};
  if (study->model->start) TRY(comm_agree(comm, study->model->start(comm)));
  const Status opened =
      first ? agenda_open(&agenda, study, farm->options, farm->assets, machine) : PERCEPT_OK;
  comm_rest(comm);
  TRY(comm_agree(comm, opened));
  g_autoptr(Bundle) shared = share_agenda(&agenda, comm);
  if (bundle_int(shared, "current")) return PERCEPT_OK;
  g_autoptr(Study) received = NULL;
  TRY(comm_agree(comm, first ? PERCEPT_OK
                             : study_restore(bundle_text(shared, "study"), "the study",
                                             (const Model *[]){study->model, NULL}, &received)));
  farm->study = first ? agenda.study : received;
  farm->resumed = bundle_int(shared, "resumed");
  farm->saves = bundle_get(shared, "saves", NULL);
  assets_share(farm->assets, comm);

  g_autoptr(Mailbox) mailbox = mailbox_create(comm);
  g_autoptr(Coordinator) coordinator =
      first ? coordinator_create(&agenda, mailbox, machine.ranks) : NULL;
  farm->mailbox = mailbox;
  farm->coordinator = coordinator;
  run_waves(farm);
  const Status closed = first ? agenda_close(&agenda, coordinator_status(coordinator),
                                             machine.ranks, coordinator_idle_seconds(coordinator))
                              : PERCEPT_OK;
  comm_rest(comm);
  return comm_agree(comm, closed);
}

Status farm_run(const Study *study, const PerceptRunOptions *options, MPI_Comm comm) {
  g_autoptr(Assets) assets = assets_create();
  Farm farm = {.assets = assets, .options = options, .world = comm};
  if (options->max_seconds > 0) farm.deadline = clock_seconds() + options->max_seconds;
  const Status status = run_study(study, &farm);
  worker_clear_stop();
  return status;
}
