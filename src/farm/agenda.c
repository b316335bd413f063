#include "farm/agenda.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "farm/model_files.h"
#include "farm/siblings.h"
#include "kernels/dispatch.h"
#include "study/adopt.h"
#include "study/settings.h"

void agenda_clear(Agenda *self) {
  archive_destroy(self->archive);
  workspace_destroy(self->workspace);
  schedule_destroy(self->schedule);
  study_destroy(self->study);
  g_free(self->saves);
}

static Status check_options(const PerceptRunOptions *options) {
  REQUIRE(options->output, "no output was given");
  REQUIRE(options->shards >= 0 && options->shards <= MOST_SHARDS && options->shard >= 0 &&
              options->shard < MAX(options->shards, 1),
          "--shard %d/%d: parts count from 0, and there are at most %d", options->shard,
          options->shards, MOST_SHARDS);
  return PERCEPT_OK;
}

static Status guard_inputs(InputGuard *guard, const GPtrArray *paths, const char *output) {
  g_autofree char *journal = journal_path_of(output);
  input_guard_add(guard, paths);
  TRY(input_guard_check(guard, output));
  return input_guard_check(guard, journal);
}

/* Even a quiet job prints warnings. */
static void say_lines(Progress *progress, const char *text) {
  g_autofree char *lines = g_strdup(text);
  for (Lines in = lines_of(lines); lines_next(&in);) {
    if (g_str_has_prefix(in.line, WARNING_PREFIX))
      fprintf(stderr, "%s\n", in.line);
    else
      progress_say(progress, "%s", in.line);
  }
}

static void announce_earlier_work(const Agenda *self) {
  const Workspace *workspace = self->workspace;
  const Earlier *earlier = &workspace->earlier;
  const EarlierPart *part = earlier->journal.outdated ? &earlier->journal : &earlier->file;
  if (!part->outdated) return;
  g_autofree char *backup = backup_path_of(workspace->output, part->results->revision);
  fprintf(stderr, WARNING_PREFIX "this release would not give %d of the stored runs: %s. ",
          part->outdated, part->reason);
  if (self->current)
    fputs("They are left as they are; another output gets today's.\n", stderr);
  else
    fprintf(stderr, "They are computed again, and the earlier ones are kept as %s.\n", backup);
}

static void announce(Agenda *self, const Assets *assets, int ranks) {
  Progress *progress = &self->progress;
  const char *output = self->options->output;
  const Results *journal = self->workspace->earlier.journal.results;
  announce_earlier_work(self);
  if (self->current) {
    progress_say(progress, "%s is already complete: %d runs.", output, progress->runs);
    return;
  }
  say_lines(progress, assets_notes(assets));
  if (journal && journal_damage(journal->journal))
    progress_say(progress, "Part of the journal was torn or damaged; those runs are repeated.");
  if (progress->runs_done)
    progress_say(progress, "Resuming %s: %d of %d runs are done.", output, progress->runs_done,
                 progress->runs);
  const int jobs = (int)self->schedule->jobs->len, tasks = schedule_task_count(self->schedule);
  progress_say(progress, "Running %d of %d runs on %d rank%s (%s kernels).", jobs, progress->runs,
               ranks, ranks > 1 ? "s" : "", kernels.name);
  if (tasks < jobs)
    progress_say(progress, "They share %d training%s, since some cells differ only in test keys.",
                 tasks, tasks > 1 ? "s" : "");
}

static Part part_of(const PerceptRunOptions *options) {
  return (Part){options->output, {options->shard, options->shards}};
}

static void adopt_stored_values(Agenda *self) {
  const Earlier *earlier = &self->workspace->earlier;
  const EarlierPart *latest = earlier_latest(earlier);
  g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *sibling = NULL;
  if (latest)
    study_adopt(self->study, latest->results->study, remarks);
  else if (!self->options->overwrite && !earlier->replaces)
    sibling = siblings_adopt(part_of(self->options), self->study, remarks);
  for (guint i = 0; i < remarks->len; i++)
    fprintf(stderr, "%s was made with %s.\n", sibling ? sibling : self->options->output,
            (char *)remarks->pdata[i]);
}

/* An output is to hold the runs that it holds, and those dealt to it that no sibling holds. */
static void find_own_jobs(Agenda *self, bool *own) {
  Workspace *workspace = self->workspace;
  const Part part = part_of(self->options);
  g_autofree int *dealt = shard_deal(self->schedule, part.shard.count);
  bool has_work = !workspace_is_current(workspace);
  for (int job = 0; job < design_jobs(self->study); job++) {
    own[job] = dealt[job] == part.shard.index;
    has_work |= own[job] && !workspace->done[job];
  }
  if (has_work && !self->options->overwrite && !workspace->earlier.replaces)
    siblings_leave_jobs(part, dealt, workspace, own);
  for (int job = 0; job < design_jobs(self->study); job++) own[job] |= workspace->earlier.held[job];
}

/* Leaves in the schedule the jobs whose record or model the output lacks. */
static Status choose_jobs(Agenda *self, InputGuard *inputs, Assets *assets) {
  const PerceptRunOptions *options = self->options;
  Workspace *workspace = self->workspace;
  const int jobs = design_jobs(self->study);
  g_autofree bool *wanted = g_new0(bool, jobs);
  find_own_jobs(self, wanted);
  if (options->model_path) {
    const ModelFiles files = {options->model_path, workspace, inputs, assets};
    self->saves = g_new0(bool, jobs);
    TRY(model_files_find_missing(&files, options->overwrite, wanted, self->saves));
  }
  int runs = 0;
  for (int job = 0; job < jobs; job++) {
    runs += wanted[job];
    wanted[job] &= !workspace->done[job] || (self->saves && self->saves[job]);
  }
  schedule_keep(self->schedule, wanted);
  const int left = (int)self->schedule->jobs->len;
  /* A finished result is not touched merely because some of its runs are outdated. */
  self->current = workspace_is_current(workspace) && left == workspace->earlier.file.outdated;
  self->progress =
      progress_start(runs, runs - left, schedule_total_seconds(self->schedule), options->quiet);
  return PERCEPT_OK;
}

Status agenda_open(Agenda *self, const Study *study, const PerceptRunOptions *options,
                   Assets *assets, Machine machine) {
  self->options = options;
  g_autoptr(InputGuard) inputs = input_guard_create();
  TRY(check_options(options));
  TRY(study_resolve(study, &self->study));
  TRY(guard_inputs(inputs, self->study->paths, options->output));
  TRY(workspace_open(options->output, self->study, options->overwrite, &self->workspace));
  adopt_stored_values(self);
  TRY(schedule_create(self->study, assets, &self->schedule));
  TRY(guard_inputs(inputs, assets_paths(assets), options->output));
  g_autofree char *shard = shard_name(part_of(options).shard);
  TRY(workspace_match(self->workspace, manifest_create(self->study, assets, kernels.name, shard),
                      assets));
  self->archive = archive_create(self->workspace, options->model_path);
  TRY(choose_jobs(self, inputs, assets));
  if (!self->current) TRY(schedule_groups(self->schedule, machine));
  announce(self, assets, machine.ranks);
  if (!self->current) return workspace_start(self->workspace);
  workspace_tidy(self->workspace);
  return PERCEPT_OK;
}

static Status say_concerns(Agenda *self) {
  g_autoptr(Results) results = NULL;
  g_autofree char *concerns = NULL;
  TRY(results_open_file(self->workspace->output, (const Model *[]){self->study->model, NULL},
                        &results));
  TRY(results_concerns(results, &concerns));
  say_lines(&self->progress, concerns);
  return PERCEPT_OK;
}

Status agenda_close(Agenda *self, Status outcome, int ranks, double idle_seconds) {
  Progress *progress = &self->progress;
  progress_clear(progress);
  TRY(archive_sync(self->archive, true));
  if (outcome != PERCEPT_OK && (outcome != PERCEPT_STOPPED || progress->runs_done < progress->runs))
    return FAILURE(outcome, "%s; %d of %d runs are saved, and the same command%s resumes",
                   error_message(), progress->runs_done, progress->runs,
                   self->options->overwrite ? " without --overwrite" : "");
  const double seconds = clock_seconds() - progress->started;
  g_autofree char *timing = g_strdup_printf(
      "ranks: %d\nruns: %u\ntrainings: %d\n"
      "seconds: %.4f\nidle_fraction: %.5f\njournal_seconds: %.4f\n",
      ranks, self->schedule->jobs->len, schedule_task_count(self->schedule), seconds,
      idle_seconds / (MAX(ranks - 1, 1) * seconds), self->archive->journal_seconds);
  TRY(workspace_finish(self->workspace, (const char *[]){"last_job", timing, NULL}));
  g_autofree char *taken = clock_format(clock_seconds() - progress->started);
  progress_say(progress, "Wrote %s after %s.", self->options->output, taken);
  return say_concerns(self);
}
