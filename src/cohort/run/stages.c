#include "cohort/run/stages.h"

#include "base/clock.h"
#include "base/memory.h"
#include "linalg/whitening.h"

const char *const STAGE_NAMES[] = {"prepare", "settle", "whiten", "train", "test", "speech", NULL};

static const double SAMPLE_SECONDS = 0.02;

Status stages_start_petsc(MPI_Comm comm) {
  static const char *const events[] = {EVENT_SETTLE, EVENT_GRAM,       EVENT_FACTORISE,
                                       EVENT_WHITEN, EVENT_NEIGHBOURS, EVENT_SCREEN,
                                       EVENT_SOLVE,  EVENT_ALIGN,      NULL};
  return petsc_start(comm, STAGE_NAMES, events);
}

static void sample_memory(Stages *self) {
  self->peak_bytes[self->current] = MAX(self->peak_bytes[self->current], memory_own());
  self->next_sample = clock_seconds() + SAMPLE_SECONDS;
}

Stages stages_start(const Run *run, const double *expected) {
  Stages self = {.run = run, .current = STAGE_PREPARE, .entered = clock_seconds()};
  for (int s = 0; s < STAGE_COUNT; s++) self.expected[s] = expected ? expected[s] : 1;
  memory_release(); /* or earlier runs would count towards this one's peak */
  petsc_enter_stage(STAGE_PREPARE);
  return self;
}

void stages_resume(Stages *self, RunStage stage) {
  self->current = stage;
  self->entered = clock_seconds();
  self->fraction = 0;
  self->next_sample = 0;
  petsc_enter_stage((int)stage);
}

void stages_pause(Stages *self) {
  sample_memory(self);
  self->seconds[self->current] += clock_seconds() - self->entered;
  petsc_enter_stage(-1);
}

void stages_enter(Stages *self, RunStage stage) {
  stages_pause(self);
  stages_resume(self, stage);
}

static double overall(const Stages *self) {
  double total = 0, done = self->fraction * self->expected[self->current];
  for (RunStage s = 0; s < STAGE_COUNT; s++) {
    total += self->expected[s];
    if (s < self->current) done += self->expected[s];
  }
  return done / total;
}

Status stages_poll(Stages *self, double fraction) {
  if (fraction >= 0) self->fraction = fraction;
  if (clock_seconds() >= self->next_sample) sample_memory(self);
  return self->run->host->poll(self->run->host, overall(self));
}

Status stages_agree(Stages *self, Status status) {
  return run_agree(self->run, status, overall(self));
}

void stages_record(Stages *self, Bundle *record) {
  stages_pause(self);
  comm_reduce(self->run->comm, self->peak_bytes, STAGE_COUNT, MPI_DOUBLE, MPI_MAX);
  double seconds = 0, peak = 0;
  for (int s = 0; s < STAGE_COUNT; s++) {
    bundle_add_double(record, "stage_seconds", self->seconds[s]);
    bundle_add_double(record, "stage_memory", self->peak_bytes[s] / MEGABYTE);
    seconds += self->seconds[s];
    peak = MAX(peak, self->peak_bytes[s]);
  }
  bundle_add_double(record, "run_seconds", seconds);
  bundle_add_double(record, "peak_memory", peak / MEGABYTE);
  bundle_add_int(record, "rank_count", comm_size(self->run->comm));
}
