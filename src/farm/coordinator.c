#include "farm/coordinator.h"

#include "base/clock.h"

/* A leader holds at least this much work, so that short runs travel in batches. */
static const double HELD_SECONDS = 0.2;
enum { MOST_HELD = 4096 };

/* The tasks that a leader has been sent and has not finished. */
typedef struct {
  bool open; /* a leader that may still be given jobs */
  int tasks;
  double seconds;
} Backlog;

struct Coordinator {
  const Schedule *schedule;
  Archive *archive;
  Progress *progress;
  Mailbox *mailbox;
  int ranks, group_size, groups, reported;
  bool only_coordinate;
  Backlog *held; /* for each rank */
  GArray *queue; /* of this wave */
  guint next;
  int tasks_left;
  bool *ends_task;         /* for each job */
  guint own_next, own_end; /* the rest of rank 0's task, in the queue */
  int own_job;
  double queued_seconds, idle_seconds, last_poll, longest_gap;
  Status status;
  char *message;
};

Coordinator *coordinator_create(Agenda *agenda, Mailbox *mailbox, int ranks) {
  Coordinator *self = g_new(Coordinator, 1);
  *self = (Coordinator){.schedule = agenda->schedule,
                        .archive = agenda->archive,
                        .progress = &agenda->progress,
                        .mailbox = mailbox,
                        .ranks = ranks,
                        .group_size = INT_MAX,
                        .held = g_new0(Backlog, ranks),
                        .queue = g_array_new(FALSE, FALSE, sizeof(int)),
                        .ends_task = g_new0(bool, design_jobs(agenda->study)),
                        .own_job = -1,
                        .last_poll = clock_seconds()};
  return self;
}

void coordinator_destroy(Coordinator *self) {
  if (!self) return;
  g_array_unref(self->queue);
  g_free(self->held);
  g_free(self->ends_task);
  g_free(self->message);
  g_free(self);
}

bool coordinator_stopping(const Coordinator *self) { return self->status != PERCEPT_OK; }

static void stop(Coordinator *self, Status status, const char *message) {
  if (!coordinator_stopping(self))
    for (int rank = 1; rank < self->ranks; rank++)
      mailbox_send(self->mailbox, rank, (Message){.tag = TAG_STOP});
  else if (self->status != PERCEPT_STOPPED || status == PERCEPT_STOPPED)
    return; /* the first failure is the one to report, and it outranks a mere stop */
  self->status = status;
  g_free(self->message);
  self->message = g_strdup(message);
}

static void check(Coordinator *self, Status status) {
  if (status != PERCEPT_OK) stop(self, status, error_message());
}

static int remaining(const Coordinator *self) {
  return coordinator_stopping(self) ? 0 : self->tasks_left;
}

/* Moves `next` past a task, and returns its seconds. */
static double pop_task(Coordinator *self) {
  const guint first = self->next;
  self->next = schedule_task_end(self->schedule, self->queue, first);
  self->ends_task[g_array_index(self->queue, int, self->next - 1)] = true;
  self->tasks_left--;
  const double seconds = schedule_range_seconds(self->schedule, self->queue, first, self->next);
  self->queued_seconds -= seconds;
  return seconds;
}

static void reserve_own_task(Coordinator *self) {
  self->own_next = self->next;
  if (!self->only_coordinate && remaining(self)) pop_task(self);
  self->own_end = self->next;
}

/* A leader holds its next task in advance, unless that could leave another group with none. */
static bool wants_more(const Coordinator *self, const Backlog *held, double seconds, bool ahead) {
  if (!remaining(self) || !held->tasks) return remaining(self);
  return ahead && remaining(self) > self->groups && held->tasks < MOST_HELD &&
         (held->tasks < 2 || held->seconds < seconds);
}

static void top_up(Coordinator *self, int leader, bool ahead) {
  Backlog *held = &self->held[leader];
  if (!held->open) return;
  const double target =
      MIN(MAX(HELD_SECONDS, 4 * self->longest_gap), self->queued_seconds / (4 * self->groups));
  const guint first = self->next;
  for (double level = target / 2; wants_more(self, held, level, ahead); level = target) {
    held->seconds += pop_task(self);
    held->tasks++;
  }
  if (self->next > first)
    mailbox_send(self->mailbox, leader,
                 (Message){.tag = TAG_JOBS,
                           .body = &g_array_index(self->queue, int, first),
                           .bytes = (self->next - first) * sizeof(int)});
  held->open = remaining(self) > 0;
  if (!held->open) mailbox_send(self->mailbox, leader, (Message){.tag = TAG_JOBS});
}

int coordinator_next_wave(Coordinator *self, bool only_coordinate) {
  const GArray *jobs = self->schedule->jobs;
  int size = 0;
  for (guint i = 0; i < jobs->len && !coordinator_stopping(self); i++) {
    const int wanted = schedule_group_size(self->schedule, g_array_index(jobs, int, i));
    if (wanted < self->group_size) size = MAX(size, wanted);
  }
  if (!size) return 0;
  g_array_set_size(self->queue, 0);
  self->next = 0;
  self->reported = 0;
  self->queued_seconds = 0;
  self->group_size = size;
  self->groups = self->ranks / size;
  self->only_coordinate = only_coordinate && size == 1 && self->ranks > 1;
  for (guint i = 0; i < jobs->len; i++) {
    const int job = g_array_index(jobs, int, i);
    if (schedule_group_size(self->schedule, job) != size) continue;
    g_array_append_val(self->queue, job);
    self->queued_seconds += schedule_seconds(self->schedule, job);
  }
  self->tasks_left = 0;
  for (guint i = 0; i < self->queue->len; i = schedule_task_end(self->schedule, self->queue, i))
    self->tasks_left++;
  reserve_own_task(self);
  for (int rank = 1; rank < self->ranks; rank++)
    self->held[rank] = (Backlog){.open = wave_group(rank, self->ranks, size) !=
                                         wave_group(rank - 1, self->ranks, size)};
  /* Every leader gets one task before any gets more. */
  for (int ahead = 0; ahead < 2; ahead++)
    for (int rank = 1; rank < self->ranks; rank++) top_up(self, rank, ahead);
  return size;
}

int coordinator_take(Coordinator *self) {
  if (self->own_next == self->own_end) reserve_own_task(self);
  self->own_job =
      self->own_next < self->own_end ? g_array_index(self->queue, int, self->own_next++) : -1;
  return self->own_job;
}

Bundle *coordinator_load_piece(Coordinator *self, int job, int index) {
  Bundle *piece = NULL;
  check(self, archive_load_piece(self->archive, job, index, &piece));
  return piece;
}

static void take_record(Coordinator *self, const Message *message) {
  const double seconds = schedule_seconds(self->schedule, message->number);
  const Status stored =
      archive_record(self->archive, message->number, message->body, message->bytes);
  check(self, stored);
  if (stored == PERCEPT_OK && self->ends_task[message->number])
    archive_drop_checkpoint(self->archive, message->number);
  self->progress->runs_done += stored == PERCEPT_OK;
  self->progress->work_done += seconds;
  if (message->from == 0) {
    self->own_job = -1;
    return;
  }
  self->held[message->from].tasks -= self->ends_task[message->number];
  self->held[message->from].seconds -= seconds;
  top_up(self, message->from, true);
}

static void send_piece(Coordinator *self, const Message *request) {
  g_autoptr(Bundle) piece =
      coordinator_load_piece(self, request->number, *(const int *)request->body);
  g_autoptr(GBytes) packed = piece ? bundle_pack(piece) : g_bytes_new(NULL, 0);
  mailbox_send(self->mailbox, request->from,
               (Message){.tag = TAG_PIECE,
                         .body = g_bytes_get_data(packed, NULL),
                         .bytes = g_bytes_get_size(packed)});
}

void coordinator_handle(Coordinator *self, const Message *message) {
  const int job = message->number;
  switch (message->tag) {
  case TAG_RECORD:
    take_record(self, message);
    break;
  case TAG_FAILURE:
    stop(self, (Status)message->number, message->body);
    break;
  case TAG_SAVE_PIECE:
    check(self, archive_save_piece(self->archive, job, message->body, message->bytes));
    break;
  case TAG_LOAD_PIECE:
    send_piece(self, message);
    break;
  case TAG_MODEL_BLOCK:
    check(self, archive_model_block(self->archive, job, message->body, message->bytes));
    break;
  default:
    self->idle_seconds += *(const double *)message->body;
    self->reported++;
  }
}

/* Only rank 0's run reports how far it is. Until a run ends, every busy group has done as much. */
static double work_in_hand(const Coordinator *self, double own_fraction) {
  if (self->own_job < 0) return 0;
  int groups = 1;
  for (int rank = 1; rank < self->ranks && self->progress->work_done == 0; rank++)
    groups += self->held[rank].tasks > 0;
  return groups * own_fraction * schedule_seconds(self->schedule, self->own_job);
}

void coordinator_poll(Coordinator *self, double own_fraction) {
  self->longest_gap = MAX(self->longest_gap, clock_seconds() - self->last_poll);
  for (Message message; mailbox_receive(self->mailbox, &message);)
    coordinator_handle(self, &message);
  check(self, archive_sync(self->archive, false));
  progress_show(self->progress, work_in_hand(self, own_fraction));
  self->last_poll = clock_seconds();
}

void coordinator_end_wave(Coordinator *self) {
  for (int rank = 1; rank < self->ranks; rank++)
    mailbox_send(self->mailbox, rank, (Message){.tag = TAG_WAVE_END});
}

bool coordinator_wave_done(const Coordinator *self) { return self->reported == self->ranks; }

Status coordinator_status(const Coordinator *self) {
  return coordinator_stopping(self) ? FAILURE(self->status, "%s", self->message) : PERCEPT_OK;
}

double coordinator_idle_seconds(const Coordinator *self) { return self->idle_seconds; }
