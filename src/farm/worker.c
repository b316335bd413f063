#include "farm/worker.h"

#include <signal.h>

#include "base/clock.h"
#include "model/experiment.h"

static const double POLL_SECONDS = 0.001;
enum { MOST_BACKLOG = 32 << 20 };

static volatile sig_atomic_t stop_requested;

void worker_request_stop(void) { stop_requested = 1; }
void worker_clear_stop(void) { stop_requested = 0; }

typedef struct {
  Host host; /* first, so that a Host is its Worker */
  const Crew *crew;
  GQueue jobs;
  int job;
  bool no_more_jobs, stopping, wave_ended, piece_arrived;
  Bundle *piece;
  double next_poll, next_checkpoint, idle_seconds;
} Worker;

static void post(Worker *self, Tag tag, int number, const void *body, size_t bytes) {
  const Message message = {tag, 0, number, body, bytes};
  if (self->crew->coordinator)
    coordinator_handle(self->crew->coordinator, &message);
  else
    mailbox_send(self->crew->mailbox, 0, message);
}

static void post_bundle(Worker *self, Tag tag, const Bundle *bundle) {
  g_autoptr(GBytes) packed = bundle_pack(bundle);
  post(self, tag, self->job, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
}

static void post_failure(Worker *self, Status status, const char *message) {
  post(self, TAG_FAILURE, (int)status, message, strlen(message) + 1);
  self->stopping = true;
}

static void receive(Worker *self, const Message *message) {
  for (size_t i = 0; message->tag == TAG_JOBS && i < message->bytes / sizeof(int); i++)
    g_queue_push_tail(&self->jobs, GINT_TO_POINTER(((const int *)message->body)[i]));
  self->no_more_jobs |= message->tag == TAG_JOBS && !message->bytes;
  self->stopping |= message->tag == TAG_STOP;
  self->wave_ended |= message->tag == TAG_WAVE_END;
  if (message->tag != TAG_PIECE) return;
  self->piece = message->bytes ? bundle_unpack(message->body, message->bytes) : NULL;
  self->piece_arrived = true;
}

static void check_mail(Worker *self, double fraction) {
  Coordinator *coordinator = self->crew->coordinator;
  if (coordinator) {
    coordinator_poll(coordinator, fraction);
    self->stopping |= coordinator_stopping(coordinator);
    return;
  }
  /* What follows the end of a wave belongs to the next. */
  for (Message message; !self->wave_ended && mailbox_receive(self->crew->mailbox, &message);)
    receive(self, &message);
}

static void check_stop(Worker *self) {
  if (self->stopping) return;
  if (stop_requested)
    post_failure(self, PERCEPT_STOPPED, "stopped by a signal");
  else if (self->crew->deadline && clock_seconds() > self->crew->deadline)
    post_failure(self, PERCEPT_STOPPED, "stopped at --max-time");
}

static Status poll(Host *host, double fraction) {
  Worker *self = (Worker *)host;
  const double now = clock_seconds();
  if (now >= self->next_poll) {
    check_stop(self);
    check_mail(self, fraction);
    self->next_poll = now + POLL_SECONDS;
  }
  return self->stopping ? FAILURE(PERCEPT_STOPPED, "stopped") : PERCEPT_OK;
}

static void wait_a_moment(Worker *self) {
  mailbox_pause();
  check_mail(self, 0);
}

static bool checkpoint_due(Host *host) {
  Worker *self = (Worker *)host;
  if (!self->stopping && clock_seconds() < self->next_checkpoint) return false;
  self->next_checkpoint = clock_seconds() + self->crew->options->checkpoint_seconds;
  return true;
}

static void save_piece(Host *host, const Bundle *piece) {
  post_bundle((Worker *)host, TAG_SAVE_PIECE, piece);
}

static Bundle *load_piece(Host *host, int index) {
  Worker *self = (Worker *)host;
  if (!self->crew->resumed) return NULL;
  if (self->crew->coordinator)
    return coordinator_load_piece(self->crew->coordinator, self->job, index);
  self->piece_arrived = false;
  post(self, TAG_LOAD_PIECE, self->job, &index, sizeof index);
  while (!self->piece_arrived) wait_a_moment(self);
  return self->piece;
}

static void save_model(Host *host, const Block *block) {
  Worker *self = (Worker *)host;
  g_autoptr(Bundle) packed = block_pack(block);
  post_bundle(self, TAG_MODEL_BLOCK, packed);
  while (mailbox_backlog(self->crew->mailbox) > MOST_BACKLOG) wait_a_moment(self);
}

static int next_job(Worker *self) {
  poll(&self->host, 0);
  if (self->crew->coordinator)
    return self->stopping ? -1 : coordinator_take(self->crew->coordinator);
  const double start = clock_seconds();
  if (g_queue_is_empty(&self->jobs)) check_mail(self, 0);
  while (!self->stopping && !self->no_more_jobs && g_queue_is_empty(&self->jobs))
    wait_a_moment(self);
  if (self->stopping || g_queue_is_empty(&self->jobs)) return -1;
  self->idle_seconds += clock_seconds() - start;
  return GPOINTER_TO_INT(g_queue_pop_head(&self->jobs));
}

static Status run_network(const Model *model, const Run *run, Bundle *record) {
  if (model->run) return model->run(run, record);
  g_auto(Trained) trained = {.model = model};
  TRY(model->train(run, &trained.network, record));
  TRY(experiment_test(model, run, trained.network, record));
  return run->host->save_model ? model->save(run, trained.network) : PERCEPT_OK;
}

static void run_job(Worker *self, MPI_Comm group) {
  const Crew *crew = self->crew;
  const int runs = design_runs(crew->study);
  const Parameters parameters = design_parameters(crew->study, self->job / runs);
  const RunKey key = design_run_key(&parameters, self->job % runs);
  const Run run = {&parameters, crew->assets, key, group, &self->host, key};
  g_autoptr(Bundle) record = bundle_create();
  self->next_checkpoint = clock_seconds() + crew->options->checkpoint_seconds;
  const Status status = run_network(crew->study->model, &run, record);
  if (comm_rank(group) > 0) return;
  if (status == PERCEPT_OK) {
    post_bundle(self, TAG_RECORD, record);
  } else if (status != PERCEPT_STOPPED) {
    g_autofree char *cell = design_describe(crew->study, self->job / runs);
    error_prefix("run %d%s%s: ", self->job % runs, cell[0] ? " with " : "", cell);
    post_failure(self, status, error_message());
  }
  self->stopping |= status != PERCEPT_OK;
}

static void finish_wave(Worker *self) {
  Coordinator *coordinator = self->crew->coordinator;
  post(self, TAG_WAVE_DONE, 0, &self->idle_seconds, sizeof self->idle_seconds);
  while (coordinator ? !coordinator_wave_done(coordinator) : !self->wave_ended) {
    if (coordinator) check_stop(self);
    wait_a_moment(self);
  }
  if (coordinator) coordinator_end_wave(coordinator);
}

double worker_run_wave(const Crew *crew, int group_size, double idle_seconds) {
  const int rank = comm_rank(crew->world);
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(crew->world, wave_group(rank, comm_size(crew->world), group_size), rank, &group);
  Worker self = {.host = {poll, checkpoint_due, save_piece, load_piece,
                          crew->options->model_path ? save_model : NULL},
                 .crew = crew,
                 .idle_seconds = idle_seconds};
  for (;;) {
    if (comm_rank(group) == 0) self.job = next_job(&self);
    MPI_Bcast(&self.job, 1, MPI_INT, 0, group);
    if (self.job < 0) break;
    run_job(&self, group);
  }
  const double out_of_work = clock_seconds();
  finish_wave(&self);
  g_queue_clear(&self.jobs);
  MPI_Comm_free(&group);
  return clock_seconds() - out_of_work;
}
