#include "farm/worker.h"

#include <signal.h>

#include "base/clock.h"
#include "model/experiment.h"
#include "store/section.h"
#include "version.h"

static const double POLL_SECONDS = 0.001;
/* What all ranks together may send to rank 0 as checkpoints, on average. */
static const double CHECKPOINT_BYTES_A_SECOND = 100e6;
enum { MOST_BACKLOG = 32 << 20 };

static volatile sig_atomic_t stop_requested;

void worker_request_stop(void) { stop_requested = 1; }
void worker_clear_stop(void) { stop_requested = 0; }

/* The network of the task in hand. */
typedef struct {
  Trained trained;
  uint64_t identity; /* of its training */
  int run;
  Bundle *record; /* what the training gave */
} Task;

typedef struct {
  Host host; /* first, so that a Host is its Worker */
  const Farm *farm;
  GQueue jobs;
  int job;
  bool no_more_jobs, stopping, wave_ended, piece_arrived;
  Bundle *piece, *labels;
  Task task;
  double next_poll, next_checkpoint, next_piece_allowed, idle_seconds;
} Worker;

static void post(Worker *self, Tag tag, int number, const void *body, size_t bytes) {
  const Message message = {tag, 0, number, body, bytes};
  if (self->farm->coordinator)
    coordinator_handle(self->farm->coordinator, &message);
  else
    mailbox_send(self->farm->mailbox, 0, message);
}

static void post_packed(Worker *self, Tag tag, GBytes *packed) {
  post(self, tag, self->job, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
}

static void post_bundle(Worker *self, Tag tag, const Bundle *bundle) {
  g_autoptr(GBytes) packed = bundle_pack(bundle);
  post_packed(self, tag, packed);
}

/* Destroys the record, which may be large, before the mailbox makes a further copy. */
static void post_record(Worker *self, Bundle *record) {
  bundle_add_text(record, RECORD_BUILD, PERCEPT_VERSION " " PERCEPT_COMMIT);
  g_autoptr(GBytes) packed = bundle_pack(record);
  bundle_destroy(record);
  post_packed(self, TAG_RECORD, packed);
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
  Coordinator *coordinator = self->farm->coordinator;
  if (coordinator) {
    coordinator_poll(coordinator, fraction);
    self->stopping |= coordinator_stopping(coordinator);
    return;
  }
  /* Messages that come after the end of a wave are left for the next wave. */
  for (Message message; !self->wave_ended && mailbox_receive(self->farm->mailbox, &message);)
    receive(self, &message);
}

static void check_stop(Worker *self) {
  if (self->stopping) return;
  if (stop_requested)
    post_failure(self, PERCEPT_STOPPED, "stopped by a signal");
  else if (self->farm->deadline && clock_seconds() > self->farm->deadline)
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

/* While earlier pieces are still on their way it says no: to wait for rank 0 could deadlock. */
static bool checkpoint_due(Host *host) {
  Worker *self = (Worker *)host;
  const double now = clock_seconds();
  const bool held_back = now < self->next_piece_allowed || mailbox_backlog(self->farm->mailbox) > 0;
  if (!self->stopping && (now < self->next_checkpoint || held_back)) return false;
  self->next_checkpoint = now + self->farm->options->checkpoint_seconds;
  return true;
}

static void save_piece(Host *host, const Bundle *piece) {
  Worker *self = (Worker *)host;
  const double own_rate = CHECKPOINT_BYTES_A_SECOND / comm_size(self->farm->world);
  self->next_piece_allowed =
      MAX(self->next_piece_allowed, clock_seconds()) + (double)bundle_bytes(piece) / own_rate;
  post_bundle(self, TAG_SAVE_PIECE, piece);
}

static Bundle *load_piece(Host *host, int index) {
  Worker *self = (Worker *)host;
  if (!self->farm->resumed) return NULL;
  if (self->farm->coordinator)
    return coordinator_load_piece(self->farm->coordinator, self->job, index);
  self->piece_arrived = false;
  post(self, TAG_LOAD_PIECE, self->job, &index, sizeof index);
  while (!self->piece_arrived) wait_a_moment(self);
  return self->piece;
}

static void save_model(Host *host, const Block *block) {
  Worker *self = (Worker *)host;
  g_autoptr(Bundle) packed = block_pack(block);
  post_bundle(self, TAG_MODEL_BLOCK, packed);
  while (mailbox_backlog(self->farm->mailbox) > MOST_BACKLOG) wait_a_moment(self);
}

static int next_job(Worker *self) {
  poll(&self->host, 0);
  if (self->farm->coordinator)
    return self->stopping ? -1 : coordinator_take(self->farm->coordinator);
  const double start = clock_seconds();
  if (g_queue_is_empty(&self->jobs)) check_mail(self, 0);
  while (!self->stopping && !self->no_more_jobs && g_queue_is_empty(&self->jobs))
    wait_a_moment(self);
  if (self->stopping || g_queue_is_empty(&self->jobs)) return -1;
  self->idle_seconds += clock_seconds() - start;
  return GPOINTER_TO_INT(g_queue_pop_head(&self->jobs));
}

static void task_clear(Task *task) {
  trained_clear(&task->trained);
  g_clear_pointer(&task->record, bundle_destroy);
}

/* Trains a network, unless the one in hand serves the run. */
static Status find_network(Worker *self, const Run *run) {
  const Model *model = self->farm->study->model;
  const uint64_t identity = design_training_identity(run->parameters);
  Task *task = &self->task;
  if (task->record && task->identity == identity && task->run == (int)run->key.run)
    return PERCEPT_OK;
  task_clear(task);
  *task = (Task){.trained = {.model = model},
                 .identity = identity,
                 .run = (int)run->key.run,
                 .record = bundle_create()};
  /* The ranks of a run save at different times, spread over the second half of the interval. */
  const double turn = 1 - 0.5 * comm_rank(run->comm) / comm_size(run->comm);
  self->next_checkpoint = clock_seconds() + turn * self->farm->options->checkpoint_seconds;
  return model->train(run, &task->trained.network, task->record);
}

static Status make_record(Worker *self, const Run *run, Bundle *record) {
  const Study *study = self->farm->study;
  TRY(find_network(self, run));
  bundle_add_all(record, self->task.record);
  TRY(experiment_test(study->model, run, self->task.trained.network, record));
  if (self->farm->saves && self->farm->saves[self->job])
    TRY(study->model->save(run, self->task.trained.network));
  return PERCEPT_OK;
}

static void run_job(Worker *self, MPI_Comm group) {
  const Farm *farm = self->farm;
  const int runs = design_runs(farm->study);
  const Parameters parameters = design_parameters(farm->study, self->job / runs);
  Run run = run_alone(&parameters, farm->assets, design_run_key(&parameters, self->job % runs));
  run.comm = group;
  run.host = &self->host;
  g_autoptr(Bundle) record = bundle_create();
  Status status = make_record(self, &run, record);
  if (comm_rank(group) > 0) return;
  if (status == PERCEPT_OK) status = record_check(farm->study->model, self->labels, record);
  if (status == PERCEPT_OK) {
    post_record(self, g_steal_pointer(&record));
  } else if (status != PERCEPT_STOPPED) {
    g_autofree char *cell = design_describe(farm->study, self->job / runs);
    error_prefix("run %d%s%s: ", self->job % runs, cell[0] ? " with " : "", cell);
    post_failure(self, status, error_message());
  }
  self->stopping |= status != PERCEPT_OK;
}

static void finish_wave(Worker *self) {
  Coordinator *coordinator = self->farm->coordinator;
  post(self, TAG_WAVE_DONE, 0, &self->idle_seconds, sizeof self->idle_seconds);
  while (coordinator ? !coordinator_wave_done(coordinator) : !self->wave_ended) {
    if (coordinator) check_stop(self);
    wait_a_moment(self);
  }
  if (coordinator) coordinator_end_wave(coordinator);
}

double worker_run_wave(const Farm *farm, int group_size, double idle_seconds) {
  const int rank = comm_rank(farm->world);
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(farm->world, wave_group(rank, comm_size(farm->world), group_size), rank, &group);
  g_autoptr(Bundle) labels = study_axis_labels(farm->study);
  Worker self = {.host = {poll, checkpoint_due, save_piece, load_piece,
                          farm->options->model_path ? save_model : NULL},
                 .farm = farm,
                 .labels = labels,
                 .idle_seconds = idle_seconds};
  for (;;) {
    if (comm_rank(group) == 0) self.job = next_job(&self);
    MPI_Bcast(&self.job, 1, MPI_INT, 0, group);
    if (self.job < 0) break;
    run_job(&self, group);
  }
  task_clear(&self.task);
  const double out_of_work = clock_seconds();
  finish_wave(&self);
  g_queue_clear(&self.jobs);
  MPI_Comm_free(&group);
  return clock_seconds() - out_of_work;
}
