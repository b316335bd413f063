#include "cli/command.h"
#include "cli/process.h"

enum { NOT_GIVEN = INT_MIN };

static PerceptCorrelateOptions given;
static gboolean common_only, csv, overwrite;
static int folds = NOT_GIVEN;

static Status run(char **arguments) {
  REQUIRE(folds != 0, "--cross-validate needs at least 2 folds, not 0");
  given.folds = folds == NOT_GIVEN ? 0 : folds;
  given.common_only = common_only;
  given.csv = csv;
  given.overwrite = overwrite;
  if (given.matrix || process_is_launched()) TRY(percept_start());
  return percept_correlate((const char *const *)arguments, &given, stdout);
}

static const GOptionEntry OPTIONS[] = {
    TEXT_OPTION("measure", 0, &given.measure, "VARIABLE",
                "A result for each run and item, in place of the model's usual one"),
    TEXT_OPTION("transform", 0, &given.transform, "NAME",
                "log or rank, applied to each run's values first"),
    LIST_OPTION("cell", &given.cells, "KEY=LEVEL",
                "Use only the cells with this level; repeat it for other factors"),
    TEXT_OPTION("by", 0, &given.by, "A,B", "The columns of a CSV that are factors"),
    TEXT_OPTION("runs-encoding", 0, &given.runs_encoding, "NAME",
                "The encoding of a CSV of runs, if not UTF-8"),
    TEXT_OPTION("human", 0, &given.human.path, "FILE",
                "People's times for letters or words, their fixations, or their responses"),
    TEXT_OPTION("human-kind", 0, &given.human.kind, "KIND",
                "times, fixations or responses, where its columns do not settle it"),
    LIST_OPTION("group-column", &given.human.groups, "NAME",
                "Fit each group or condition of this column apart"),
    LIST_OPTION("covariate", &given.human.covariates, "NAME",
                "A column that joins the baseline, such as duration; repeat it for several"),
    LIST_OPTION("role", &given.human.roles, "ROLE=NAME",
                "The table's name for a role, such as unrelated=distractor"),
    TEXT_OPTION("item-column", 0, &given.human.item, "NAME", "Its column of letters or words"),
    TEXT_OPTION("time-column", 0, &given.human.time, "NAME",
                "Its column of times, or of immediate naming times"),
    TEXT_OPTION("delayed-column", 0, &given.human.delayed, "NAME",
                "Its column of delayed naming times"),
    TEXT_OPTION("participant-column", 0, &given.human.participant, "NAME",
                "Its column of participants"),
    TEXT_OPTION("accuracy-column", 0, &given.human.accuracy, "NAME",
                "Its column that marks correct trials, or none"),
    TEXT_OPTION("trial-column", 0, &given.human.trial, "NAME",
                "Its column that numbers the trials, or none"),
    TEXT_OPTION("response-column", 0, &given.human.response, "NAME",
                "Its column of what people answered"),
    TEXT_OPTION("count-column", 0, &given.human.count, "NAME",
                "Its column that counts each response or the looks to each picture, or none"),
    TEXT_OPTION("timeout", 0, &given.human.timeout, "VALUE",
                "The time that stands for no response, or none"),
    TEXT_OPTION("nonpositive-times", 0, &given.human.nonpositive, "RULE",
                "drop or keep its times of 0 and below"),
    LIST_OPTION("where", &given.human.filters, "COLUMN=VALUE", "Use only these rows of it"),
    TEXT_OPTION("role-column", 0, &given.human.fixations.role, "NAME",
                "Its column that says which picture a row of fixations is about"),
    TEXT_OPTION("share-column", 0, &given.human.fixations.share, "NAME",
                "Its column of fixations to that picture, or none if each row is one look"),
    TEXT_OPTION("total-column", 0, &given.human.fixations.total, "NAME",
                "Its column of the totals that counts of fixations are out of, or none"),
    TEXT_OPTION("fixation-unit", 0, &given.human.fixations.unit, "UNIT",
                "shares, percent or counts, where the table does not settle it"),
    TEXT_OPTION("onset", 0, &given.human.fixations.onset, "WHEN",
                "The word's onset: a time, a column, start, start+TIME, start+COLUMN or "
                "message=TEXT"),
    TEXT_OPTION("window", 0, &given.human.fixations.window, "FROM,TO",
                "Fit only the fixations between these times from the onset"),
    TEXT_OPTION("bin", 0, &given.human.fixations.bin, "WIDTH",
                "The step between the times of fixation curves; 20 for a fixation report"),
    LIST_OPTION("human-matrix", &given.human.matrices, "FILE",
                "People's dissimilarities or confusions between letters; repeat it for several"),
    TEXT_OPTION("matrix-kind", 0, &given.human.matrix_kind, "KIND",
                "dissimilarity, similarity or confusion"),
    TEXT_OPTION("matrix-stimuli", 0, &given.human.matrix_stimuli, "SIDE",
                "rows or columns: where confusions have the stimuli, if the totals do not show it"),
    TEXT_OPTION("encoding", 0, &given.human.encoding, "NAME",
                "The encoding of human data, such as utf-16"),
    FLAG_OPTION("common-letters", &common_only,
                "Allow letters that only the model or the people have"),
    TEXT_OPTION("frequency-table", 0, &given.frequency_table, "FILE",
                "french, english or a table, in place of the study's"),
    INT_OPTION("cross-validate", &folds,
               "Choose the best cell on some items and fit it on the others, in N folds"),
    TEXT_OPTION("table", 0, &given.table, "NAME",
                "Print only cells, letters, words, predictors, matched, pairs, between, variance, "
                "cross-validation, trials, responses, fixations or curves"),
    TEXT_OPTION("matrix", 0, &given.matrix, "MATRIX.nc",
                "Store the run-by-run matrix and its leading eigenvectors"),
    FLAG_OPTION("csv", &csv, "Print CSV, at full precision"),
    FLAG_OPTION("overwrite", &overwrite, "Replace the matrix"),
    {0}};

const Command CORRELATE_COMMAND = {
    .name = "correlate",
    .arguments = "RESULTS...",
    .summary = "Correlate runs with each other and with human data",
    .details = "RESULTS are result files, or CSV tables with the columns run, letter (or item, or "
               "word) and rt.\nUnder MPI, the ranks share the pairs of runs and the --matrix.",
    .options = OPTIONS,
    .fewest = 1,
    .most = INT_MAX,
    .ranks = EVERY_RANK_IF_LAUNCHED,
    .run = run};
