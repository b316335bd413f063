#include "analysis/human_kind.h"

#include "analysis/people/fixation_columns.h"
#include "analysis/people/responses.h"
#include "analysis/people/time_columns.h"
#include "model/items.h"

static const char *const KIND_NAMES[] = {"times", "fixations", "responses", "a matrix"};

enum { OF_TIMES = 1 << TIMES, OF_FIXATIONS = 1 << FIXATIONS, OF_RESPONSES = 1 << RESPONSES };
static const char *const SET_NAMES[] = {[OF_TIMES] = "times",
                                        [OF_FIXATIONS] = "fixations",
                                        [OF_RESPONSES] = "responses",
                                        [OF_TIMES | OF_FIXATIONS] = "times or fixations",
                                        [OF_FIXATIONS | OF_RESPONSES] = "fixations or responses",
                                        [OF_TIMES | OF_FIXATIONS | OF_RESPONSES] =
                                            "times, fixations or responses"};

typedef struct {
  const char *name;
  const void *given;
  int kinds;
} KindOption;

/* The first option that was given and is not for this kind; its name is NULL if there is none. */
static KindOption misfit(const HumanOptions *human, HumanKind kind) {
  const KindOption options[] = {
      {"--group-column", human->groups, OF_TIMES | OF_FIXATIONS | OF_RESPONSES},
      {"--covariate", human->covariates, OF_TIMES | OF_FIXATIONS | OF_RESPONSES},
      {"--role", human->roles, OF_FIXATIONS | OF_RESPONSES},
      {"--count-column", human->count, OF_FIXATIONS | OF_RESPONSES},
      {"--trial-column", human->trial, OF_TIMES | OF_FIXATIONS},
      {"--timeout", human->timeout, OF_TIMES},
      {"--delayed-column", human->delayed, OF_TIMES},
      {"--nonpositive-times", human->nonpositive, OF_TIMES},
      {"--response-column", human->response, OF_RESPONSES},
      {"--role-column", human->fixations.role, OF_FIXATIONS},
      {"--share-column", human->fixations.share, OF_FIXATIONS},
      {"--total-column", human->fixations.total, OF_FIXATIONS},
      {"--fixation-unit", human->fixations.unit, OF_FIXATIONS},
      {"--onset", human->fixations.onset, OF_FIXATIONS},
      {"--window", human->fixations.window, OF_FIXATIONS},
      {"--bin", human->fixations.bin, OF_FIXATIONS}};
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
    if (options[i].given && !(options[i].kinds >> kind & 1)) return options[i];
  return (KindOption){0};
}

HumanKind human_kind_of(const PerceptCorrelateOptions *options, const Model *model,
                        const Table *table) {
  const HumanOptions *human = &options->human;
  for (HumanKind kind = TIMES; kind <= RESPONSES; kind++)
    if (!g_strcmp0(human->kind, KIND_NAMES[kind])) return kind;
  if (table_is(options, "fixations curves")) return FIXATIONS;
  if (table_is(options, "responses") || human->response) return RESPONSES;
  if (misfit(human, TIMES).kinds == OF_FIXATIONS) return FIXATIONS;
  if (model && model->items->trials.step_trial && holds_fixations(table)) return FIXATIONS;
  return !holds_times(table, human) && holds_responses(table) ? RESPONSES : TIMES;
}

const char *option_for_items(const PerceptCorrelateOptions *options) {
  if (options->measure) return "--measure";
  if (options->transform) return "--transform";
  if (options->folds) return "--cross-validate";
  if (options->matrix) return "--matrix";
  if (options->frequency_table) return "--frequency-table";
  return options->human.matrices ? "--human-matrix" : NULL;
}

Status human_kind_check(HumanKind kind, const PerceptCorrelateOptions *options,
                        const Model *model) {
  static const char *const tables[] = {[FIXATIONS] = "fixations curves", [RESPONSES] = "responses"};
  const KindOption idle = misfit(&options->human, kind);
  const char *path = options->human.path;
  REQUIRE(!idle.name || path, "%s needs --human with a table of %s", idle.name,
          SET_NAMES[idle.kinds]);
  REQUIRE(!idle.name, "%s needs --human with a table of %s, but %s is read as %s", idle.name,
          SET_NAMES[idle.kinds], path, KIND_NAMES[kind]);
  if (kind != FIXATIONS && kind != RESPONSES) {
    REQUIRE(!table_is(options, "fixations curves responses"), "--table %s is not for %s",
            options->table, KIND_NAMES[kind]);
    return PERCEPT_OK;
  }
  const char *name = KIND_NAMES[kind], *other = option_for_items(options);
  REQUIRE(!options->table || table_is(options, tables[kind]),
          "%s holds %s, for which there is no --table %s", path, name, options->table);
  REQUIRE(!other, "%s holds %s, to which %s does not apply", path, name, other);
  REQUIRE(model, "%s holds %s, which need result files with trials", path, name);
  return PERCEPT_OK;
}
