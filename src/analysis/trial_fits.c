#include "analysis/trial_fits.h"

#include "analysis/runs/trial_runs.h"
#include "analysis/tables/fixation_tables.h"
#include "analysis/tables/trial_times.h"
#include "base/text.h"

/* The first option that is for the results of every word or letter, or NULL. */
static const char *option_for_items(const CorrelateOptions *options) {
  if (options->measure) return "--measure";
  if (options->transform) return "--transform";
  if (options->folds) return "--cross-validate";
  if (options->matrix) return "--matrix";
  if (options->frequency_table) return "--frequency-table";
  return options->human.matrices ? "--human-matrix" : NULL;
}

Status correlate_trials(const Sources *sources, const CorrelateOptions *options,
                        const char *human_text, FILE *out, bool *done) {
  const char *table = options->table, *other = option_for_items(options);
  const bool asked = table && text_listed("trials fixations curves", table);
  REQUIRE(!asked || options->human.path, "--table %s needs --human", table);
  REQUIRE(!asked || !other, "%s does not apply to --table %s", other, table);
  *done = false;
  if (!options->human.path || (!asked && (table || other))) return PERCEPT_OK;
  TrialsHeld held = HAS_TRIALS;
  if (!asked) TRY(trials_held_by(sources, &held));
  if (held == TAKES_NO_TRIALS) return PERCEPT_OK;
  g_autoptr(Table) people = NULL;
  TRY(people_table_parse(&options->human, human_text, &people));
  const bool of_times = g_strcmp0(table, "trials") == 0;
  REQUIRE(!holds_fixations(people) || !of_times,
          "%s holds fixations; its tables are fixations and curves", options->human.path);
  if (holds_fixations(people) || (asked && !of_times)) {
    *done = true;
    return print_fixations(sources, options, people, out);
  }
  if (held == HAS_TRIALS)
    TRY(print_trial_times(sources, &options->human, human_text, options->csv, out, done));
  REQUIRE(*done || !asked, "none of the items in %s is a trial's item", options->human.path);
  return PERCEPT_OK;
}
