#include "analysis/correlate.h"

#include "analysis/human_kind.h"
#include "analysis/people/human_matrix.h"
#include "analysis/runs/chosen_cells.h"
#include "analysis/runs/item_outputs.h"
#include "analysis/runs/matrix_file.h"
#include "analysis/runs/survey.h"
#include "analysis/tables/choice.h"
#include "analysis/tables/fixation_tables.h"
#include "analysis/tables/response_tables.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/dispatch.h"

typedef struct {
  const CorrelateOptions *options;
  Sources sources;
  Survey survey;
  char *human_text;
  HumanKind kind;
  Ensemble *ensemble;
  double *frequencies; /* of --frequency-table */
  PeopleTimes *times;
  Joins *joins;
  HumanMatrices matrices;
} Analysis;

static void forget_runs(Analysis *self) {
  g_clear_pointer(&self->joins, joins_destroy);
  g_clear_pointer(&self->times, people_times_destroy);
  g_clear_pointer(&self->ensemble, ensemble_destroy);
}

static void analysis_clear(Analysis *self) {
  human_matrices_clear(&self->matrices);
  forget_runs(self);
  g_free(self->frequencies);
  g_free(self->human_text);
  survey_clear(&self->survey);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

static Status check_not_matrix(const char *input, const char *matrix) {
  REQUIRE(!input || !path_same(input, matrix), "%s is both an input and the matrix", input);
  return PERCEPT_OK;
}

static Status check_options(const Analysis *self) {
  const CorrelateOptions *options = self->options;
  const HumanOptions *human = &options->human;
  REQUIRE(!options->transform || text_listed("none log rank", options->transform),
          "--transform must be log, rank or none, not '%s'", options->transform);
  REQUIRE(!human->kind || text_listed("times fixations responses", human->kind),
          "--human-kind must be times, fixations or responses, not '%s'", human->kind);
  REQUIRE(!options->folds || options->folds > 1, "--cross-validate needs at least 2 folds, not %d",
          options->folds);
  REQUIRE(!options->folds || human->path || human->matrices,
          "--cross-validate needs --human or --human-matrix");
  REQUIRE(human->path || !table_is(options, "trials fixations curves responses"),
          "--table %s needs --human", options->table);
  if (!options->matrix) return PERCEPT_OK;
  for (const char *const *path = self->sources.paths; *path; path++)
    TRY(check_not_matrix(*path, options->matrix));
  for (char **path = human->matrices; path && *path; path++)
    TRY(check_not_matrix(*path, options->matrix));
  TRY(check_not_matrix(human->path, options->matrix));
  TRY(check_not_matrix(options->frequency_table, options->matrix));
  return file_check_output(options->matrix, options->overwrite);
}

static Status read_people(Analysis *self, Table **table) {
  const HumanOptions *human = &self->options->human;
  const char *const *labels = (const char *const *)self->survey.labels;
  self->kind = NOTHING;
  if (!human->path) return PERCEPT_OK;
  TRY(people_read_text(human, human->path, &self->human_text));
  if (!human->matrices && !human->kind && labels && labels[0] &&
      is_item_matrix(human->path, self->human_text, labels)) {
    self->kind = MATRIX;
    return PERCEPT_OK;
  }
  TRY(people_table_parse(human, self->human_text, table));
  self->kind = human_kind_of(self->options, self->survey.model, *table);
  return PERCEPT_OK;
}

static Status read_runs(Analysis *self, bool of_trials) {
  const CorrelateOptions *options = self->options;
  Sources sources = self->sources;
  sources.of_trials = of_trials;
  if (of_trials) sources.paths = self->survey.with_trials;
  sources.for_human_times = self->kind == TIMES;
  sources.for_human_matrices = self->kind == MATRIX || options->human.matrices;
  if (self->survey.model && sources.by)
    fputs("--by has no effect on result files.\n", sources.notes);
  const Transform transform = !g_strcmp0(options->transform, "log")    ? TRANSFORM_LOG
                              : !g_strcmp0(options->transform, "rank") ? TRANSFORM_RANK
                                                                       : TRANSFORM_NONE;
  self->ensemble = ensemble_create(options->measure, transform);
  TRY(self->survey.model ? ensemble_read_results(self->ensemble, &sources)
                         : ensemble_read_tables(self->ensemble, &sources));
  return ensemble_keep_cells(self->ensemble, sources.cells);
}

static Status read_frequencies(Analysis *self) {
  const Ensemble *ensemble = self->ensemble;
  const char *table = self->options->frequency_table;
  if (!table) return PERCEPT_OK;
  REQUIRE(ensemble->items->frequencies_from_table, "--frequency-table is not for %ss",
          item_noun(ensemble));
  return ensemble->items->frequencies_from_table(table, item_labels(ensemble), &self->frequencies);
}

static Status read_and_join(Analysis *self, bool of_trials) {
  const CorrelateOptions *options = self->options;
  TRY(read_runs(self, of_trials));
  TRY(read_frequencies(self));
  if (self->kind != TIMES) return PERCEPT_OK;
  const TimesWanted wanted = {.nonwords = of_trials,
                              .accuracy = text_listed("accuracy correct", self->ensemble->measure)};
  TRY(people_times_parse(&options->human, self->human_text, wanted, &self->times));
  const JoinOptions how = {.measure_alone =
                               options->measure || self->ensemble->transform || !self->survey.model,
                           .common_only = options->common_only,
                           .frequencies = self->frequencies};
  return joins_create(self->ensemble, self->times, how, &self->joins);
}

/* The items are the user's trials if the options say so, or if people's times match some of them
   and nothing else is asked for. Otherwise they are all the letters or learnt words. */
static Status choose_items(Analysis *self) {
  const CorrelateOptions *options = self->options;
  const Survey *survey = &self->survey;
  const bool asked = table_is(options, "trials") ||
                     (survey->model && is_measure_of_trials(survey->model, options->measure));
  const bool possible = self->kind == TIMES && !options->table && !option_for_items(options);
  REQUIRE(!asked || (survey->with_trials[0] && !survey->without_trials),
          "%s has no trials of words; give its study the key trials",
          survey->without_trials ? survey->without_trials : self->sources.paths[0]);
  if (asked || (possible && survey->with_trials[0])) TRY(read_and_join(self, true));
  if (self->joins && joins_match_any(self->joins)) {
    REQUIRE(!survey->without_trials,
            "%s has trials of these items, but %s has none; --table predictors compares all the "
            "learnt words of both",
            survey->with_trials[0], survey->without_trials);
    fputs("The fit is to the trials; --table predictors takes all learnt words instead.\n",
          self->sources.notes);
    return PERCEPT_OK;
  }
  REQUIRE(!asked || !self->joins, "none of the items in %s is a trial's item", options->human.path);
  if (asked) return PERCEPT_OK;
  forget_runs(self);
  TRY(read_and_join(self, false));
  REQUIRE(!self->joins || joins_match_any(self->joins), "none of the %ss in %s is in the results",
          item_noun(self->ensemble), options->human.path);
  return PERCEPT_OK;
}

static void describe_times(const Analysis *self) {
  const PeopleTimes *times = self->times;
  people_times_describe(times, self->sources.notes);
  for (int g = 0; !self->ensemble->items->label && g < times->groups.rows.count; g++)
    note_other_case(times->table->path, times->of_group[g].letter_case, self->ensemble,
                    self->sources.notes);
}

static Status read_matrices(Analysis *self) {
  const HumanOptions *human = &self->options->human;
  const char *const *paths = self->kind == MATRIX ? (const char *[]){human->path, NULL}
                                                  : (const char *const *)human->matrices;
  g_auto(GStrv) texts = g_new0(char *, g_strv_length((char **)paths) + 1);
  if (self->kind == MATRIX) texts[0] = g_steal_pointer(&self->human_text);
  for (int m = 0; self->kind != MATRIX && paths[m]; m++)
    TRY(people_read_text(human, paths[m], &texts[m]));
  return human_matrices_parse(paths, (const char *const *)texts, human, self->ensemble,
                              self->options->common_only, self->sources.notes, &self->matrices);
}

static bool only_matrix_is_asked(const CorrelateOptions *options) {
  const bool of_people = options->human.path || options->human.matrices;
  return options->matrix && !options->csv && !options->table && !of_people;
}

static Status analyse(Analysis *self, MPI_Comm helpers, FILE *out) {
  const CorrelateOptions *options = self->options;
  g_autoptr(Table) table = NULL;
  TRY(check_options(self));
  TRY(survey_sources(&self->sources, options->human.path || options->measure, &self->survey));
  TRY(read_people(self, &table));
  TRY(human_kind_check(self->kind, options, self->survey.model));
  if (self->kind == FIXATIONS) return print_fixations(&self->sources, options, table, out);
  if (self->kind == RESPONSES) return print_responses(&self->sources, options, table, out);
  g_clear_pointer(&table, table_destroy);
  TRY(choose_items(self));
  if (self->times) describe_times(self);
  if (self->kind == MATRIX || options->human.matrices) TRY(read_matrices(self));
  g_autoptr(Findings) findings = findings_create(self->ensemble, self->frequencies);
  if (self->joins) findings_add_times(findings, self->joins);
  if (self->matrices.count) findings_add_matrices(findings, &self->matrices);
  TRY(print_findings(findings, options, helpers, out));
  if (options->matrix && !options->csv && !only_matrix_is_asked(options)) fputc('\n', out);
  return PERCEPT_OK;
}

static Status analyse_together(Analysis *self, MPI_Comm comm, FILE *tables, FILE *components) {
  Status status = PERCEPT_OK;
  if (comm_rank(comm) == 0) {
    status = analyse(self, comm, tables);
    internal_dismiss(comm);
  } else {
    internal_help(comm);
  }
  TRY(comm_agree(comm, status));
  if (!self->options->matrix) return PERCEPT_OK;
  return matrix_file_write(self->ensemble, self->options->matrix, comm, components);
}

/* The components are found last, so the tables wait if nothing but the matrix was asked for. */
static Status analyse_for_matrix(Analysis *self, MPI_Comm comm, FILE *out) {
  g_autofree char *tables = NULL;
  size_t bytes = 0;
  FILE *held = open_memstream(&tables, &bytes);
  if (!held) g_error("out of memory");
  const Status status = analyse_together(self, comm, held, out);
  fclose(held);
  if (status == PERCEPT_OK && bytes) fprintf(out, "\n%s", tables);
  return status;
}

Status correlate(Sources sources, const CorrelateOptions *options, MPI_Comm comm, FILE *out) {
  g_auto(Analysis) analysis = {.options = options, .sources = sources};
  const Status status = kernels_select(NULL);
  if (comm == MPI_COMM_NULL) return status == PERCEPT_OK ? analyse(&analysis, comm, out) : status;
  TRY(comm_agree(comm, status));
  if (only_matrix_is_asked(options)) return analyse_for_matrix(&analysis, comm, out);
  return analyse_together(&analysis, comm, out, options->csv ? NULL : out);
}
