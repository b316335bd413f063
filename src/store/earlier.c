#include "store/earlier.h"

#include "base/files.h"
#include "store/checkpoints.h"
#include "study/adopt.h"

/* The message does not suggest --overwrite, since the file may hold valuable runs. */
static Status refuse(Status status, const char *path) {
  if (status != PERCEPT_BAD_INPUT) return status;
  return BAD_INPUT("%s already exists and holds other work (%s); choose another output", path,
                   error_message());
}

static Status open_file(const char *output, const Model *const *models, Results **file) {
  bool is_netcdf = false;
  TRY(dataset_recognise(output, &is_netcdf));
  REQUIRE(is_netcdf,
          "%s already exists and is no result of percept; choose another output, or replace it "
          "with --overwrite",
          output);
  return refuse(results_open_file(output, models, file), output);
}

Status earlier_find(const char *output, const char *journal_path, bool overwrite,
                    const Study *study, Earlier *self) {
  bool exists = false;
  TRY(path_probe(output, &exists));
  if (overwrite) return exists ? file_checksum(output, &self->replaces) : PERCEPT_OK;
  const Model *const models[] = {study->model, NULL};
  g_autoptr(Results) journal = NULL;
  g_autoptr(GPtrArray) checkpoints = NULL;
  bool replaces = false;
  TRY(refuse(results_open_journal(journal_path, models, &journal), journal_path));
  if (journal) TRY(checkpoints_list(output, &checkpoints));
  if (journal && exists) TRY(results_replace(journal, output, &replaces));
  /* A journal without work counts only as a record that --overwrite was asked for this study. */
  const bool has_work = journal && (journal->finished_count || checkpoints->len);
  if (replaces && !has_work) replaces = study_carries_on(study, journal->study);
  if (replaces) self->replaces = g_strdup(bundle_text(journal->manifest, MANIFEST_REPLACES));
  if (exists && !replaces) TRY(open_file(output, models, &self->file.results));
  const Results *file = self->file.results;
  if (file) TRY(results_additions(file, &self->additions));
  const bool superseded =
      has_work && file && file->revision >= journal->revision && results_cover(file, journal);
  if (has_work && !superseded) self->journal.results = g_steal_pointer(&journal);
  return PERCEPT_OK;
}

const EarlierPart *earlier_latest(const Earlier *self) {
  if (self->journal.results) return &self->journal;
  return self->file.results ? &self->file : NULL;
}

static Status compare(EarlierPart *part, const Study *study, const Bundle *manifest) {
  const Results *results = part->results;
  TRY(design_embed(results->study, study, &part->cells));
  const char *was = bundle_text(results->manifest, "shard"), *now = bundle_text(manifest, "shard");
  REQUIRE(g_str_equal(was, now), "--shard was %s and is now %s", was[0] ? was : "not given",
          now[0] ? now : "not given");
  REQUIRE(results->revision <= manifest_revision(manifest),
          "its runs were made by a newer percept");
  return manifest_check_inputs(results->manifest, manifest);
}

typedef struct {
  EarlierPart *part;
  const Study *study;
  Assets *assets;
} Review;

/* NULL if today's revision gives the same for the study's job. */
static const char *why_outdated(const Study *study, Assets *assets, int job, int revision,
                                const Bundle *record) {
  if (!assets || !study->model->outdated) return "the model has been revised";
  const int runs = design_runs(study);
  const Parameters parameters = design_parameters(study, job / runs);
  const Run run = run_alone(&parameters, assets, design_run_key(&parameters, job % runs));
  return study->model->outdated(&run, revision, record);
}

static Status review_record(int job, const Bundle *record, void *context) {
  const Review *review = context;
  EarlierPart *part = review->part;
  /* Release 1.1.0 kept some runs of 1.0.0 that it should not have, so they are judged anew. */
  const int revision =
      is_first_build(bundle_text(record, RECORD_BUILD)) ? 1 : part->results->revision;
  const char *reason = why_outdated(
      review->study, review->assets,
      design_embedded_job(part->results->study, review->study, part->cells, job), revision, record);
  if (!reason) return PERCEPT_OK;
  if (!part->reason) part->reason = g_strdup(reason);
  part->outdated++;
  part->results->finished[job] = 0;
  return PERCEPT_OK;
}

Status earlier_is_outdated(const Earlier *self, const Study *study, Assets *assets, int job,
                           int revision, bool *outdated) {
  const int cell = job / design_runs(study), run = job % design_runs(study);
  *outdated = true;
  for (const EarlierPart *part = self->parts; part < self->parts + EARLIER_PARTS; part++) {
    Results *results = part->results;
    if (!results || part->own_cells[cell] < 0 || run >= design_runs(results->study)) continue;
    const int own_job = part->own_cells[cell] * design_runs(results->study) + run;
    if (!results->finished[own_job]) continue;
    g_autoptr(Bundle) record = NULL;
    TRY(results_record(results, own_job, NULL, &record));
    *outdated = why_outdated(study, assets, job, revision, record) != NULL;
    break;
  }
  return PERCEPT_OK;
}

/* Only detail_runs can differ between a cell and the same cell of the study. */
static void drop_runs_without_details(EarlierPart *part, const Study *study) {
  const Study *stored = part->results->study;
  const int runs = design_runs(stored);
  const Parameters was = design_parameters(stored, 0),
                   now = design_parameters(study, part->cells[0]);
  for (int run = 0; run < runs; run++) {
    if (design_compare_run(&was, &now, run) == SAME_RUN) continue;
    for (int job = run; job < design_jobs(stored); job += runs) part->results->finished[job] = 0;
  }
}

static void mark_finished(const EarlierPart *part, const Study *study, bool *marks) {
  const Results *results = part->results;
  for (int job = 0; job < design_jobs(results->study); job++)
    marks[design_embedded_job(results->study, study, part->cells, job)] |= results->finished[job];
}

Status earlier_match(Earlier *self, const Study *study, const Bundle *manifest, Assets *assets) {
  self->done = g_new0(bool, design_jobs(study));
  self->held = g_new0(bool, design_jobs(study));
  for (EarlierPart *part = self->parts; part < self->parts + EARLIER_PARTS; part++) {
    Results *results = part->results;
    if (!results) continue;
    TRY(refuse(compare(part, study, manifest), results->path));
    mark_finished(part, study, self->held);
    part->own_cells =
        memset(g_new(int, design_cells(study)), -1, design_cells(study) * sizeof(int));
    for (int cell = 0; cell < design_cells(results->study); cell++)
      part->own_cells[part->cells[cell]] = cell;
    drop_runs_without_details(part, study);
    if (results->revision != manifest_revision(manifest))
      TRY(results_each_record(results, NULL, review_record, &(Review){part, study, assets}));
    mark_finished(part, study, self->done);
  }
  return PERCEPT_OK;
}

void earlier_clear(Earlier *self) {
  for (EarlierPart *part = self->parts; part < self->parts + EARLIER_PARTS; part++) {
    results_destroy(part->results);
    g_free(part->cells);
    g_free(part->own_cells);
    g_free(part->reason);
  }
  g_free(self->done);
  g_free(self->held);
  g_free(self->additions);
  g_free(self->replaces);
  *self = (Earlier){0};
}
