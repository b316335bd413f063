#include "analysis/correlate.h"

#include "analysis/people/human_matrix.h"
#include "analysis/runs/matrix_file.h"
#include "analysis/tables/tables.h"
#include "analysis/trial_fits.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/dispatch.h"

enum { CELLS_TO_PAIR_UNASKED = 6 };

typedef enum {
  CELLS,
  ITEMS,
  PREDICTORS,
  VARIANCE,
  BETWEEN,
  VALIDATION,
  MATCHED,
  PAIRS,
  TABLES
} TableKind;
static const char *const TABLE_NAMES[TABLES] = {
    "cells", "items", "predictors", "variance", "between", "cross-validation", "matched", "pairs"};

typedef struct {
  const CorrelateOptions *options;
  Sources sources;
  Ensemble *ensemble;
  bool from_tables;
  char *human_text; /* of --human */
  Human *human;
  HumanMatrices matrices;
  Findings *findings;
  Predictors *predictors;
  GArray *validations;
  bool shown[TABLES];
} Analysis;

static void analysis_clear(Analysis *self) {
  g_clear_pointer(&self->validations, g_array_unref);
  predictors_destroy(self->predictors);
  findings_destroy(self->findings);
  human_matrices_clear(&self->matrices);
  human_destroy(self->human);
  g_free(self->human_text);
  ensemble_destroy(self->ensemble);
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
  REQUIRE(!options->folds || options->folds > 1, "--cross-validate needs at least 2 folds, not %d",
          options->folds);
  REQUIRE(!options->folds || human->path || human->matrices,
          "--cross-validate needs --human or --human-matrix");
  if (!options->matrix) return PERCEPT_OK;
  for (const char *const *path = self->sources.paths; *path; path++)
    TRY(check_not_matrix(*path, options->matrix));
  for (char **path = human->matrices; path && *path; path++)
    TRY(check_not_matrix(*path, options->matrix));
  TRY(check_not_matrix(human->path, options->matrix));
  TRY(check_not_matrix(options->frequency_table, options->matrix));
  return file_check_output(options->matrix, options->overwrite);
}

static Status read_runs(Analysis *self) {
  const CorrelateOptions *options = self->options;
  Sources sources = self->sources;
  sources.for_human_times = options->human.path;
  sources.for_human_matrices = options->human.path || options->human.matrices;
  guint results = 0;
  for (const char *const *path = sources.paths; *path; path++)
    results += dataset_is_netcdf(*path) || path_has_extension(*path, "nc");
  REQUIRE(!results || results == g_strv_length((char **)sources.paths),
          "result files and tables cannot be mixed; `percept export` makes a table");
  self->from_tables = !results;
  if (results && sources.by) fputs("--by has no effect on result files.\n", sources.notes);
  const Transform transform = !g_strcmp0(options->transform, "log")    ? TRANSFORM_LOG
                              : !g_strcmp0(options->transform, "rank") ? TRANSFORM_RANK
                                                                       : TRANSFORM_NONE;
  self->ensemble = ensemble_create(options->measure, transform);
  return results ? ensemble_read_results(self->ensemble, &sources)
                 : ensemble_read_tables(self->ensemble, &sources);
}

static Status compare_times(Analysis *self) {
  const CorrelateOptions *options = self->options;
  const Ensemble *ensemble = self->ensemble;
  TRY(human_parse(&options->human, self->human_text, &self->human));
  human_describe(self->human, self->sources.notes);
  if (ensemble->items->spelling) {
    const bool measure_alone = options->measure || ensemble->transform || self->from_tables;
    return predictors_create(ensemble, self->human, measure_alone, &self->predictors);
  }
  TRY(human_check_items(self->human, ensemble, options->common_only));
  note_other_case(self->human->path, self->human->letter_case, ensemble, self->sources.notes);
  findings_add_times(self->findings, self->human);
  return PERCEPT_OK;
}

static Status compare_matrices(Analysis *self, const char *const *paths, const char *const *texts) {
  TRY(human_matrices_parse(paths, texts, &self->options->human, self->ensemble,
                           self->options->common_only, self->sources.notes, &self->matrices));
  findings_add_matrices(self->findings, &self->matrices);
  return PERCEPT_OK;
}

/* --human also takes a matrix. */
static Status compare_with_people(Analysis *self) {
  const HumanOptions *human = &self->options->human;
  if (human->path && !human->matrices && !self->ensemble->items->label &&
      is_item_matrix(human->path, self->human_text, item_labels(self->ensemble)))
    return compare_matrices(self, (const char *[]){human->path, NULL},
                            (const char *[]){self->human_text, NULL});
  if (human->path) TRY(compare_times(self));
  if (!human->matrices) return PERCEPT_OK;
  g_auto(GStrv) texts = g_new0(char *, g_strv_length(human->matrices) + 1);
  for (int m = 0; human->matrices[m]; m++)
    TRY(people_read_text(human, human->matrices[m], &texts[m]));
  return compare_matrices(self, (const char *const *)human->matrices, (const char *const *)texts);
}

static Status describe_items(Analysis *self) {
  const Ensemble *ensemble = self->ensemble;
  const char *table = self->options->frequency_table;
  g_autofree double *frequencies = NULL;
  REQUIRE(!table || ensemble->items->frequencies_from_table, "--frequency-table is not for %ss",
          item_noun(ensemble));
  if (table)
    TRY(ensemble->items->frequencies_from_table(table, item_labels(ensemble), &frequencies));
  self->findings = findings_create(ensemble, frequencies);
  return PERCEPT_OK;
}

static Status choose_named_table(Analysis *self, const char *name) {
  g_autofree char *plural = g_strconcat(item_noun(self->ensemble), "s", NULL);
  for (int t = 0; t < TABLES; t++)
    self->shown[t] = g_str_equal(name, TABLE_NAMES[t]) || (t == ITEMS && g_str_equal(name, plural));
  REQUIRE(memchr(self->shown, true, TABLES),
          "--table must be cells, %s, %sbetween, variance or cross-validation, not '%s'", plural,
          self->ensemble->items->spelling ? "predictors, matched, trials, fixations, curves, "
                                          : "pairs, ",
          name);
  REQUIRE(!(self->shown[PREDICTORS] || self->shown[MATCHED]) || self->predictors,
          "--table %s needs results for words, and --human", name);
  REQUIRE(!self->shown[PAIRS] || self->matrices.count, "--table pairs needs --human-matrix");
  REQUIRE(!self->shown[VALIDATION] || self->options->folds,
          "--table cross-validation needs --cross-validate");
  return PERCEPT_OK;
}

/* CSV holds one table: the one that the options most ask for. */
static Status choose_tables(Analysis *self) {
  const CorrelateOptions *options = self->options;
  if (options->table) return choose_named_table(self, options->table);
  if (options->csv) {
    self->shown[options->folds ? VALIDATION : self->predictors ? PREDICTORS : CELLS] = true;
    return PERCEPT_OK;
  }
  const int cells = cell_count(self->ensemble);
  self->shown[CELLS] = true;
  self->shown[PREDICTORS] = self->predictors;
  self->shown[VARIANCE] = cells > 1;
  self->shown[BETWEEN] = cells > 1 && cells <= CELLS_TO_PAIR_UNASKED;
  self->shown[VALIDATION] = options->folds;
  return PERCEPT_OK;
}

static void print_tables(const Analysis *self, FILE *out) {
  static const char *const titles[TABLES] = {
      [PREDICTORS] = "Results against human times",
      [VARIANCE] = "Share of variance that each factor explains",
      [BETWEEN] = "Correlations between cells",
      [VALIDATION] = "The best cell for each fit, and that fit on held-out items"};
  const bool csv = self->options->csv, titled = !csv && !self->options->table;
  for (int t = 0; t < TABLES; t++) {
    if (titled && t == BETWEEN && self->shown[VARIANCE] && !self->shown[BETWEEN])
      fputs("\n--table between gives the correlations between cells.\n", out);
    if (!self->shown[t]) continue;
    if (titled && titles[t]) fprintf(out, "\n%s\n", titles[t]);
    if (t == CELLS) print_cells(self->findings, csv, out);
    if (t == ITEMS) print_items(self->findings, csv, out);
    if (t == PREDICTORS) print_predictors(self->predictors, csv, out);
    if (t == MATCHED) print_matched(self->predictors, csv, out);
    if (t == PAIRS) print_pairs(self->findings, csv, out);
    if (t == VARIANCE) print_variance(self->findings, csv, out);
    if (t == BETWEEN) print_between(self->findings, csv, out);
    if (t == VALIDATION)
      print_validations(self->ensemble, self->validations, self->options->folds, csv, out);
  }
}

static Status analyse(Analysis *self, MPI_Comm helpers, FILE *out) {
  TRY(check_options(self));
  const HumanOptions *human = &self->options->human;
  if (human->path) TRY(people_read_text(human, human->path, &self->human_text));
  bool fitted_trials = false;
  TRY(correlate_trials(&self->sources, self->options, self->human_text, out, &fitted_trials));
  if (fitted_trials) return PERCEPT_OK;
  TRY(read_runs(self));
  TRY(describe_items(self));
  TRY(compare_with_people(self));
  TRY(choose_tables(self));
  if (self->shown[VALIDATION])
    TRY(validate_fits(self->findings, self->predictors, self->options->folds, &self->validations));
  if (self->shown[CELLS] || self->shown[VARIANCE]) findings_add_agreement(self->findings, helpers);
  print_tables(self, out);
  return PERCEPT_OK;
}

Status correlate(Sources sources, const CorrelateOptions *options, MPI_Comm comm, FILE *out) {
  g_auto(Analysis) analysis = {.options = options, .sources = sources};
  Status status = kernels_select(NULL);
  if (comm == MPI_COMM_NULL) return status == PERCEPT_OK ? analyse(&analysis, comm, out) : status;
  TRY(comm_agree(comm, status));
  if (comm_rank(comm) == 0) {
    status = analyse(&analysis, comm, out);
    internal_dismiss(comm);
  } else {
    internal_help(comm);
  }
  TRY(comm_agree(comm, status));
  if (!options->matrix) return PERCEPT_OK;
  return matrix_file_write(analysis.ensemble, options->matrix, comm, options->csv ? NULL : out);
}
