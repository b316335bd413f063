#include "farm/farm.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "farm/worker.h"
#include "kernels/dispatch.h"

/* From this many ranks on, one core is a small price for prompt hand-outs. */
enum { DEDICATED_FROM_RANKS = 48 };

/* What rank 0 holds. */
typedef struct {
  Schedule *schedule;
  Bundle *manifest;
  Workspace *workspace;
  Archive *archive;
  Progress progress;
  bool current; /* the output needs no work */
} Office;

static void office_clear(Office *office) {
  archive_destroy(office->archive);
  workspace_destroy(office->workspace);
  bundle_destroy(office->manifest);
  schedule_destroy(office->schedule);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Office, office_clear)

static Status check_options(const PerceptRunOptions *options) {
  REQUIRE(options->output, "no output was given");
  REQUIRE(options->shards >= 0 && options->shards <= MOST_SHARDS && options->shard >= 0 &&
              options->shard < MAX(options->shards, 1),
          "--shard %d/%d: parts count from 0, and there are at most %d", options->shard,
          options->shards, MOST_SHARDS);
  return file_check_output(options->output, true);
}

static void drop_finished_jobs(Office *office) {
  GArray *jobs = office->schedule->jobs;
  guint kept = 0;
  for (guint i = 0; i < jobs->len; i++)
    if (!archive_has(office->archive, g_array_index(jobs, int, i)))
      g_array_index(jobs, int, kept++) = g_array_index(jobs, int, i);
  g_array_set_size(jobs, kept);
}

static void announce(Office *office, const Crew *crew, Machine machine) {
  Progress *progress = &office->progress;
  const char *output = crew->options->output;
  if (office->current) {
    progress_say(progress, "%s is already complete: %d runs.", output, progress->runs);
    return;
  }
  g_autofree char *notes = g_strdup(assets_notes(crew->assets));
  for (Lines in = lines_of(notes); lines_next(&in);) progress_say(progress, "%s", in.line);
  if (office->workspace->damage)
    progress_say(progress, "Part of the journal was torn or damaged; those runs are repeated.");
  if (progress->runs_done)
    progress_say(progress, "Resuming %s: %d of %d runs are done.", output, progress->runs_done,
                 progress->runs);
  progress_say(progress, "Running %u of %d runs on %d rank%s (%s kernels).",
               office->schedule->jobs->len, progress->runs, machine.ranks,
               machine.ranks > 1 ? "s" : "", kernels.name);
}

static Status office_open(Office *office, const Crew *crew, Machine machine) {
  const PerceptRunOptions *options = crew->options;
  TRY(check_options(options));
  TRY(schedule_create(crew->study, crew->assets, options->shard, options->shards,
                      &office->schedule));
  const GPtrArray *inputs = assets_paths(crew->assets);
  for (guint i = 0; path_exists(options->output) && i < inputs->len; i++)
    REQUIRE(!path_same(inputs->pdata[i], options->output), "%s is an input of the study",
            options->output);
  g_autofree char *shard =
      options->shards ? g_strdup_printf("%d/%d", options->shard, options->shards) : g_strdup("");
  office->manifest = manifest_create(crew->study, crew->assets, kernels.name, shard);
  TRY(workspace_open(options->output, crew->study, office->manifest, options->overwrite,
                     &office->workspace));
  office->archive = archive_create(office->workspace, options->model_path);
  const GArray *jobs = office->schedule->jobs;
  TRY(archive_check_models(office->archive, jobs, options->overwrite));
  const int runs = (int)jobs->len;
  drop_finished_jobs(office);
  TRY(schedule_groups(office->schedule, machine));
  office->progress = progress_start(runs, runs - (int)jobs->len,
                                    schedule_total_seconds(office->schedule), options->quiet);
  office->current = !jobs->len && workspace_is_current(office->workspace);
  announce(office, crew, machine);
  return office->current ? PERCEPT_OK : workspace_start(office->workspace);
}

static Status office_close(Office *office, const Crew *crew) {
  Progress *progress = &office->progress;
  progress_clear(progress);
  TRY(archive_sync(office->archive, true));
  const Status status = coordinator_status(crew->coordinator);
  if (status != PERCEPT_OK && (status != PERCEPT_STOPPED || progress->runs_done < progress->runs))
    return FAILURE(status, "%s; %d of %d runs are saved, and the same command%s resumes",
                   error_message(), progress->runs_done, progress->runs,
                   crew->options->overwrite ? " without --overwrite" : "");
  const int ranks = comm_size(crew->world);
  const double seconds = clock_seconds() - progress->started;
  g_autofree char *timing = g_strdup_printf(
      "ranks: %d\nruns: %u\nseconds: %.4f\nidle_fraction: %.5f\njournal_seconds: %.4f\n", ranks,
      office->schedule->jobs->len, seconds,
      coordinator_idle_seconds(crew->coordinator) / (MAX(ranks - 1, 1) * seconds),
      archive_seconds(office->archive));
  TRY(workspace_finish(office->workspace, (const char *[]){"last_job", timing, NULL}));
  g_autofree char *taken = clock_format(clock_seconds() - progress->started);
  progress_say(progress, "Wrote %s after %s.", crew->options->output, taken);
  return PERCEPT_OK;
}

static void run_waves(const Crew *crew) {
  const bool only_coordinate =
      crew->options->only_coordinate || comm_size(crew->world) >= DEDICATED_FROM_RANKS;
  for (double waited = 0;;) {
    int size = crew->coordinator ? coordinator_next_wave(crew->coordinator, only_coordinate) : 0;
    MPI_Bcast(&size, 1, MPI_INT, 0, crew->world);
    if (!size) return;
    waited = worker_run_wave(crew, size, waited);
  }
}

static Status run_study(Crew *crew) {
  MPI_Comm comm = crew->world;
  const bool first = comm_rank(comm) == 0;
  g_auto(Machine) machine = machine_of(comm);
  g_auto(Office) office = {0};
  if (crew->study->model->start) TRY(comm_agree(comm, crew->study->model->start(comm)));
  const Status opened = first ? office_open(&office, crew, machine) : PERCEPT_OK;
  comm_rest(comm);
  TRY(comm_agree(comm, opened));
  int state[] = {office.current, office.workspace && office.workspace->resumed};
  MPI_Bcast(state, 2, MPI_INT, 0, comm);
  if (state[0]) return PERCEPT_OK;
  crew->resumed = state[1];
  assets_share(crew->assets, comm);

  g_autoptr(Mailbox) mailbox = crew->mailbox = mailbox_create(comm);
  g_autoptr(Coordinator) coordinator =
      first ? coordinator_create(office.schedule, office.archive, &office.progress, mailbox,
                                 machine.ranks)
            : NULL;
  crew->coordinator = coordinator;
  run_waves(crew);
  const Status closed = first ? office_close(&office, crew) : PERCEPT_OK;
  comm_rest(comm);
  return comm_agree(comm, closed);
}

Status farm_run(const Study *study, const PerceptRunOptions *options, MPI_Comm comm) {
  g_autoptr(Assets) assets = assets_create();
  Crew crew = {.study = study, .assets = assets, .options = options, .world = comm};
  if (options->max_seconds > 0) crew.deadline = clock_seconds() + options->max_seconds;
  const Status status = run_study(&crew);
  worker_clear_stop();
  return status;
}
