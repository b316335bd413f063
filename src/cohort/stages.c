#include "cohort/stages.h"

#include "base/clock.h"
#include "base/memory.h"
#include "linalg/petsc.h"

const char *const STAGE_NAMES[] = {"prepare", "settle", "whiten", "train", "test", "speech", NULL};

static const double SAMPLE_SECONDS = 0.02;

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

void stages_enter(Stages *self, Stage stage) {
  sample_memory(self);
  const double now = clock_seconds();
  self->seconds[self->current] += now - self->entered;
  self->current = stage, self->entered = now, self->fraction = 0, self->next_sample = 0;
  petsc_enter_stage((int)stage);
}

static double overall(const Stages *self) {
  double total = 0, done = self->fraction * self->expected[self->current];
  for (Stage s = 0; s < STAGE_COUNT; s++)
    total += self->expected[s], done += s < self->current ? self->expected[s] : 0;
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
  stages_enter(self, self->current);
  comm_reduce(self->run->comm, self->peak_bytes, STAGE_COUNT, MPI_DOUBLE, MPI_MAX);
  double seconds = 0, peak = 0;
  for (int s = 0; s < STAGE_COUNT; s++) {
    bundle_add_double(record, "stage_seconds", self->seconds[s]);
    bundle_add_double(record, "stage_memory", self->peak_bytes[s] / MEGABYTE);
    seconds += self->seconds[s], peak = MAX(peak, self->peak_bytes[s]);
  }
  bundle_add_double(record, "run_seconds", seconds);
  bundle_add_double(record, "peak_memory", peak / MEGABYTE);
  bundle_add_int(record, "rank_count", comm_size(self->run->comm));
}
