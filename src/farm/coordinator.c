#include "farm/coordinator.h"

#include "base/clock.h"

/* A leader holds at least this much work, so that short runs travel in batches. */
static const double HELD_SECONDS = 0.2;
enum { MOST_HELD = 4096 };

typedef struct {
  bool open; /* a leader that may still be given jobs */
  int jobs;
  double seconds;
} Held;

struct Coordinator {
  const Schedule *schedule;
  Archive *archive;
  Progress *progress;
  Mailbox *mailbox;
  int ranks, group_size, groups, reported;
  bool only_coordinate;
  Held *held;    /* for each rank */
  GArray *queue; /* of this wave */
  guint next;
  int own_job, reserved_job;
  double queued_seconds, idle_seconds, last_poll, longest_gap;
  Status status;
  char *message;
};

Coordinator *coordinator_create(const Schedule *schedule, Archive *archive, Progress *progress,
                                Mailbox *mailbox, int ranks) {
  Coordinator *self = g_new(Coordinator, 1);
  *self = (Coordinator){schedule,
                        archive,
                        progress,
                        mailbox,
                        ranks,
                        .group_size = INT_MAX,
                        .held = g_new0(Held, ranks),
                        .queue = g_array_new(FALSE, FALSE, sizeof(int)),
                        .own_job = -1,
                        .reserved_job = -1,
                        .last_poll = clock_seconds()};
  return self;
}

void coordinator_destroy(Coordinator *self) {
  if (!self) return;
  g_array_unref(self->queue);
  g_free(self->held);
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
  return coordinator_stopping(self) ? 0 : (int)(self->queue->len - self->next);
}

static int pop(Coordinator *self) {
  if (!remaining(self)) return -1;
  const int job = g_array_index(self->queue, int, self->next++);
  self->queued_seconds -= schedule_seconds(self->schedule, job);
  return job;
}

/* A leader holds its next job in advance, unless that could leave another group with none. */
static bool wants_more(const Coordinator *self, const Held *held, double seconds, bool spare) {
  if (!remaining(self) || !held->jobs) return remaining(self);
  return spare && remaining(self) > self->groups && held->jobs < MOST_HELD &&
         (held->jobs < 2 || held->seconds < seconds);
}

static void top_up(Coordinator *self, int leader, bool spare) {
  Held *held = &self->held[leader];
  if (!held->open) return;
  const double target =
      MIN(MAX(HELD_SECONDS, 4 * self->longest_gap), self->queued_seconds / (4 * self->groups));
  g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(int));
  for (double level = target / 2; wants_more(self, held, level, spare); level = target) {
    const int job = pop(self);
    g_array_append_val(jobs, job);
    held->jobs++;
    held->seconds += schedule_seconds(self->schedule, job);
  }
  if (jobs->len)
    mailbox_send(self->mailbox, leader,
                 (Message){.tag = TAG_JOBS, .body = jobs->data, .bytes = jobs->len * sizeof(int)});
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
  self->next = self->reported = 0;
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
  self->reserved_job = self->only_coordinate ? -1 : pop(self);
  for (int rank = 1; rank < self->ranks; rank++)
    self->held[rank] = (Held){.open = wave_group(rank, self->ranks, size) !=
                                      wave_group(rank - 1, self->ranks, size)};
  for (int spare = 0; spare < 2; spare++)
    for (int rank = 1; rank < self->ranks; rank++) top_up(self, rank, spare);
  return size;
}

int coordinator_take(Coordinator *self) {
  self->own_job = self->reserved_job >= 0 || self->only_coordinate ? self->reserved_job : pop(self);
  self->reserved_job = -1;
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
  self->progress->runs_done += stored == PERCEPT_OK;
  self->progress->work_done += seconds;
  if (message->from == 0) {
    self->own_job = -1;
    return;
  }
  self->held[message->from].jobs--;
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

void coordinator_poll(Coordinator *self, double own_fraction) {
  self->longest_gap = MAX(self->longest_gap, clock_seconds() - self->last_poll);
  for (Message message; mailbox_receive(self->mailbox, &message);)
    coordinator_handle(self, &message);
  check(self, archive_sync(self->archive, false));
  const double own = self->own_job < 0 ? 0 : schedule_seconds(self->schedule, self->own_job);
  progress_show(self->progress, own_fraction * own);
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
