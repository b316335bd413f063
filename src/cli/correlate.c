#include "analysis/findings.h"
#include "analysis/human_matrix.h"
#include "analysis/matrix_file.h"
#include "analysis/word_times.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/human_options.h"
#include "letters/frequencies.h"
#include "letters/letters.h"

static char *frequency_table, *matrix_path, *table, *by;
static gboolean common_only, csv, overwrite;
enum { CELLS_TO_PAIR_UNASKED = 6 };

static Status correlate_words(const GPtrArray *files) {
  g_autoptr(Human) human = NULL;
  REQUIRE(human_options.path && files->len == 1 && !matrix_path && !human_matrix && !table,
          "cohort results are correlated one file at a time, with --human and a table of words and "
          "times");
  TRY(read_human(&human));
  return word_times_print(files->pdata[0], human, csv, stdout);
}

static void print_tables(const Findings *findings) {
  const int cells = cell_count(findings->ensemble);
  if (!table || g_str_equal(table, "cells")) findings_print_cells(findings, csv, stdout);
  const bool more = !table && !csv && cells > 1;
  if (more) puts("\nShare of variance that each factor explains");
  if (more || !g_strcmp0(table, "variance")) findings_print_variance(findings, csv, stdout);
  if (more)
    puts(cells <= CELLS_TO_PAIR_UNASKED
             ? "\nCorrelations between cells"
             : "\n--table between gives the correlations between cells.");
  if ((more && cells <= CELLS_TO_PAIR_UNASKED) || !g_strcmp0(table, "between"))
    findings_print_between(findings, csv, stdout);
  if (!g_strcmp0(table, "letters")) findings_print_letters(findings, csv, stdout);
}

static Status correlate_letters(char **paths, const GPtrArray *files, Ensemble *ensemble) {
  g_autoptr(Human) human = NULL;
  g_autofree double *dissimilarities = NULL;
  g_autofree double *frequencies = NULL;
  TRY(files->len ? ensemble_read_results(ensemble, files, human_matrix || human_options.path)
                 : ensemble_read_tables(ensemble, (const char *const *)paths, by));
  if (human_options.path && !human_matrix &&
      is_item_matrix(human_options.path, item_labels(ensemble)))
    human_matrix = (char *)g_steal_pointer(&human_options.path);
  if (human_options.path) {
    TRY(read_human(&human));
    TRY(human_check_letters(human, ensemble, common_only));
  }
  if (human_matrix) {
    REQUIRE(cell_at(ensemble, 0)->hidden_distances,
            "a human matrix needs results with hidden distances; see detail_runs");
    TRY(human_dissimilarities(human_matrix, matrix_kind, item_labels(ensemble), common_only,
                              &dissimilarities));
  }
  if (frequency_table)
    TRY(frequencies_from_table(frequency_table, item_labels(ensemble), &frequencies));
  g_autoptr(Findings) findings = findings_create(ensemble, human, dissimilarities, frequencies);
  print_tables(findings);
  return PERCEPT_OK;
}

static Status correlate(char **paths, Ensemble *ensemble) {
  REQUIRE(!table || text_listed("cells letters between variance", table),
          "--table must be cells, letters, between or variance, not '%s'", table);
  if (matrix_path) TRY(file_check_output(matrix_path, overwrite));
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)results_destroy);
  for (char **path = paths; *path; path++) {
    REQUIRE(!matrix_path || !path_same(*path, matrix_path), "%s is both an input and the matrix",
            *path);
    g_autoptr(Results) results = NULL;
    if (!dataset_is_netcdf(*path) && !path_has_extension(*path, "nc")) continue;
    TRY(command_open_results(*path, &results));
    g_ptr_array_add(files, g_steal_pointer(&results));
  }
  REQUIRE(!files->len || files->len == g_strv_length(paths),
          "result files and tables cannot be mixed; `percept export` makes a table");
  if (files->len && ((Results *)files->pdata[0])->study->model != &LETTERS_MODEL)
    return correlate_words(files);
  return correlate_letters(paths, files, ensemble);
}

static Status run(char **arguments) {
  g_autoptr(Ensemble) ensemble = ensemble_create();
  const Status status = is_first_rank() ? correlate(arguments, ensemble) : PERCEPT_OK;
  if (!matrix_path) return status;
  comm_start();
  comm_rest(MPI_COMM_WORLD);
  TRY(comm_agree(MPI_COMM_WORLD, status));
  return matrix_file_write(ensemble, matrix_path, MPI_COMM_WORLD, csv ? NULL : stdout);
}

static const GOptionEntry OPTIONS[] = {
    HUMAN_OPTIONS,
    FLAG_OPTION("common-letters", &common_only,
                "Allow letters that only the model or the people have"),
    TEXT_OPTION("frequency-table", 0, &frequency_table, "FILE",
                "french, english or a table, in place of the study's"),
    TEXT_OPTION("by", 0, &by, "A,B", "The columns of a CSV that are factors"),
    TEXT_OPTION("table", 0, &table, "NAME", "Print only cells, letters, between or variance"),
    TEXT_OPTION("matrix", 0, &matrix_path, "MATRIX.nc",
                "Store the run-by-run matrix and its leading eigenvectors"),
    FLAG_OPTION("csv", &csv, "Print CSV, at full precision"),
    FLAG_OPTION("overwrite", &overwrite, "Replace the matrix"),
    {0}};

const Command CORRELATE_COMMAND = {
    "correlate",
    "RESULTS...",
    "Correlate runs with each other and with human data",
    "RESULTS are result files, or CSV tables with the columns run, letter (or item) and rt.\n"
    "Under MPI, the ranks divide the --matrix among them.",
    OPTIONS,
    1,
    INT_MAX,
    EVERY_RANK_IF_LAUNCHED,
    run};
