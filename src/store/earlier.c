#include "store/earlier.h"

#include "base/files.h"
#include "store/additions.h"
#include "store/checkpoints.h"

/* A file that cannot be read, or that holds runs, is never offered for overwriting. */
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

static bool carries_on(const Study *study, const Results *journal) {
  g_autoptr(Study) trial = study_copy(study);
  g_autofree int *cells = NULL;
  study_adopt(trial, journal->study, NULL);
  return design_embed(journal->study, trial, &cells) == PERCEPT_OK;
}

static bool supersedes(const Results *file, const Results *journal) {
  return file && file->revision >= journal->revision && results_cover(file, journal);
}

static Status find_parts(const char *output, const char *path, bool exists, Study *study,
                         GPtrArray *kept, Earlier *self) {
  const Model *const models[] = {study->model, NULL};
  g_autoptr(Results) journal = NULL;
  g_autoptr(GPtrArray) checkpoints = NULL;
  bool replaces = false;
  TRY(refuse(results_open_journal(path, models, &journal), path));
  if (journal) TRY(checkpoints_list(output, &checkpoints));
  if (journal && exists) TRY(results_replace(journal, output, &replaces));
  /* All that a journal without work can pass on is the wish to replace the file. */
  const bool has_work = journal && (journal->finished_count || checkpoints->len);
  if (replaces && !has_work) replaces = carries_on(study, journal);
  if (replaces) self->replaces = g_strdup(bundle_text(journal->manifest, MANIFEST_REPLACES));
  if (exists && !replaces) TRY(open_file(output, models, &self->file.results));
  const Results *file = self->file.results;
  if (file) TRY(results_additions(file, &self->additions));
  if (has_work && !supersedes(file, journal)) self->journal.results = g_steal_pointer(&journal);
  const EarlierPart *latest = earlier_latest(self);
  if (latest) study_adopt(study, latest->results->study, kept);
  return PERCEPT_OK;
}

Status earlier_find(const char *output, const char *journal_path, bool overwrite, Study *study,
                    GPtrArray *kept, Earlier *self) {
  bool exists = false;
  TRY(path_probe(output, &exists));
  if (!overwrite) return find_parts(output, journal_path, exists, study, kept, self);
  return exists ? file_checksum(output, &self->replaces) : PERCEPT_OK;
}

const EarlierPart *earlier_latest(const Earlier *self) {
  if (self->journal.results) return &self->journal;
  return self->file.results ? &self->file : NULL;
}

int earlier_job(const EarlierPart *part, const Study *study, int job) {
  const int runs = design_runs(part->results->study);
  return part->cells[job / runs] * design_runs(study) + job % runs;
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

static Status review_record(int job, const Bundle *record, void *context) {
  const Review *review = context;
  EarlierPart *part = review->part;
  const Model *model = review->study->model;
  const int runs = design_runs(review->study), present = earlier_job(part, review->study, job);
  const Parameters parameters = design_parameters(review->study, present / runs);
  const Run run =
      run_alone(&parameters, review->assets, design_run_key(&parameters, present % runs));
  const char *reason = review->assets && model->outdated
                           ? model->outdated(&run, part->results->revision, record)
                           : "the model has been revised";
  if (!reason) return PERCEPT_OK;
  if (!part->reason) part->reason = g_strdup(reason);
  part->outdated++;
  part->results->finished[job] = 0;
  return PERCEPT_OK;
}

static Status match_part(EarlierPart *part, const Study *study, const Bundle *manifest,
                         Assets *assets) {
  Results *results = part->results;
  if (!results) return PERCEPT_OK;
  TRY(refuse(compare(part, study, manifest), results->path));
  part->held = g_new(bool, design_jobs(results->study));
  for (int job = 0; job < design_jobs(results->study); job++)
    part->held[job] = results->finished[job];
  if (results->revision == manifest_revision(manifest)) return PERCEPT_OK;
  return results_each_record(results, NULL, review_record, &(Review){part, study, assets});
}

Status earlier_match(Earlier *self, const Study *study, const Bundle *manifest, Assets *assets) {
  TRY(match_part(&self->file, study, manifest, assets));
  return match_part(&self->journal, study, manifest, assets);
}

static void part_clear(EarlierPart *part) {
  results_destroy(part->results);
  g_free(part->cells);
  g_free(part->reason);
  g_free(part->held);
}

void earlier_clear(Earlier *self) {
  part_clear(&self->file);
  part_clear(&self->journal);
  g_free(self->additions);
  g_free(self->replaces);
  *self = (Earlier){0};
}
