#include "analysis/tables/choice.h"

#include "analysis/tables/tables.h"

enum { CELLS_TO_PAIR_UNASKED = 6 };

/* In the order of printing, in which what an option asks for comes first. */
enum { VALIDATION, TRIALS, PREDICTORS, CELLS, ITEMS, VARIANCE, BETWEEN, MATCHED, PAIRS, TABLES };

static const struct {
  const char *name, *title;
  void (*print)(const Findings *findings, bool csv, FILE *out);
} KNOWN[TABLES] = {
    [TRIALS] = {"trials", NULL, print_trial_fits},
    [PREDICTORS] = {"predictors", "Results against people's", print_predictors},
    [CELLS] = {"cells", NULL, print_cells},
    [ITEMS] = {"items", NULL, print_items},
    [VARIANCE] = {"variance", "Share of variance that each factor explains", print_variance},
    [BETWEEN] = {"between", "Correlations between cells", print_between},
    [VALIDATION] = {"cross-validation",
                    "The best cell for each fit, and that fit on held-out items",
                    print_validations},
    [MATCHED] = {"matched", NULL, print_matched},
    [PAIRS] = {"pairs", NULL, print_pairs}};

static Status choose_named(const Findings *findings, const char *name, int folds, bool *shown) {
  const Ensemble *ensemble = findings->ensemble;
  g_autofree char *plural = g_strconcat(item_noun(ensemble), "s", NULL);
  for (int t = 0; t < TABLES; t++)
    shown[t] = g_str_equal(name, KNOWN[t].name) || (t == ITEMS && g_str_equal(name, plural));
  REQUIRE(memchr(shown, true, TABLES),
          "--table must be cells, %s, %sresponses, between, variance or cross-validation, not '%s'",
          plural,
          ensemble->items->label ? "predictors, matched, trials, fixations, curves, " : "pairs, ",
          name);
  REQUIRE(!(shown[PREDICTORS] || shown[MATCHED]) || (findings->joins && ensemble->items->label),
          "--table %s needs results for words, and --human", name);
  REQUIRE(!shown[PAIRS] || findings->matrices, "--table pairs needs --human-matrix");
  REQUIRE(!shown[VALIDATION] || folds, "--table cross-validation needs --cross-validate");
  return PERCEPT_OK;
}

static void choose_unasked(const Findings *findings, bool csv, int folds, bool *shown) {
  const Items *items = findings->ensemble->items;
  const int cells = cell_count(findings->ensemble);
  const int fit = !findings->joins || !items->label ? CELLS : items->is_word ? TRIALS : PREDICTORS;
  shown[VALIDATION] = folds;
  shown[fit] = !csv || !folds;
  if (csv || fit == TRIALS) return;
  shown[CELLS] = true;
  shown[VARIANCE] = cells > 1;
  shown[BETWEEN] = cells > 1 && cells <= CELLS_TO_PAIR_UNASKED;
}

Status print_findings(Findings *findings, const PerceptCorrelateOptions *options, MPI_Comm helpers,
                      FILE *out) {
  bool shown[TABLES] = {0};
  if (options->table)
    TRY(choose_named(findings, options->table, options->folds, shown));
  else
    choose_unasked(findings, options->csv, options->folds, shown);
  if (shown[VALIDATION]) TRY(validate_fits(findings, options->folds));
  if (shown[CELLS] || shown[VARIANCE]) findings_add_agreement(findings, helpers);
  const bool titled = !options->csv && !options->table;
  int printed = 0;
  for (int t = 0; t < TABLES; t++) {
    if (titled && t == BETWEEN && shown[VARIANCE] && !shown[BETWEEN])
      fputs("\n--table between gives the correlations between cells.\n", out);
    if (!shown[t]) continue;
    if (printed++) fputc('\n', out);
    if (titled && KNOWN[t].title) fprintf(out, "%s\n", KNOWN[t].title);
    KNOWN[t].print(findings, options->csv, out);
  }
  return PERCEPT_OK;
}
