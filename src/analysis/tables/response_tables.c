#include "analysis/tables/response_tables.h"

#include <math.h>

#include "analysis/fits/response_fit.h"
#include "analysis/tables/tables.h"
#include "base/text.h"

typedef struct {
  const Responses *people;
  const Ensemble *ensemble;
  Sheet *sheet;
  FILE *notes;
  TextIndex *noted;
} Printer;

/* Most cells have the same to say. */
static void note_once(const Printer *self, const char *note) {
  if (text_index_find(self->noted, note) < 0) fprintf(self->notes, "%s\n", note);
  text_index_add(self->noted, note);
}

/* The responses with one fate, and the row that has most of them. */
static double count_fate(const Responses *people, const ResponseOptions *options, Fate fate,
                         int *example) {
  double count = 0;
  for (int row = 0; row < people->rows; row++) {
    if (options->matches[row].fate != fate) continue;
    if (!count || people->counts[row] > people->counts[*example]) *example = row;
    count += people->counts[row];
  }
  return count;
}

static char *describe_fates(const Printer *self, const ResponseOptions *options) {
  static const char *const reasons[FATES] = {[BLANK] = "are blank",
                                             [WITHOUT_TRIAL] = "are to items without a trial",
                                             [NOT_LEARNT] = "are not among what the model learnt",
                                             [WITHOUT_CHOICE] = "are to items with one option"};
  const Responses *people = self->people;
  GString *text = g_string_new(NULL);
  int row = 0;
  g_string_printf(text, "%.0f responses are fitted", count_fate(people, options, FITTED, &row));
  for (Fate fate = FITTED + 1; fate < FATES; fate++) {
    const double count = count_fate(people, options, fate, &row);
    if (!count) continue;
    g_string_append_printf(text, "; %.0f %s, such as ", count, reasons[fate]);
    if (fate != BLANK)
      g_string_append_printf(text, "'%s' ",
                             (fate == NOT_LEARNT ? responses_answer : responses_item)(people, row));
    g_string_append_printf(text, "on line %d", table_line(people->table, row));
  }
  return g_string_free(text, FALSE);
}

static void note_baseline(const Printer *self, const ResponseOptions *options,
                          const ResponseFit *fit) {
  const char *noun = item_noun(self->ensemble);
  g_autoptr(GString) text = g_string_new(NULL);
  if (options->among_roles)
    g_string_printf(text, "The choice is among the words of each trial's roles. The baseline knows "
                          "each word's role");
  else
    g_string_printf(text, "The choice is among all %ss. The baseline knows which was presented",
                    noun);
  if (fit->has_term[TERM_DISTANCE]) g_string_append(text, ", edit distances");
  g_string_append(text, fit->has_term[TERM_FREQUENCY] ? " and frequencies."
                                                      : ", but no frequencies: none differ.");
  note_once(self, text->str);
}

/* A fit that cannot be made still has a row, which says on how little it would rest. */
static void add_rows(const Printer *self, const Cell *cell, int group, const char *which,
                     const ResponseFit *fit, double left_out) {
  const PredictorFit unfitted = {"baseline", NO_INTERVAL, NO_INTERVAL, NO_INTERVAL, NO_INTERVAL};
  Sheet *sheet = self->sheet;
  for (int p = 0; p < MAX(fit->count, 1); p++) {
    const PredictorFit *row = fit->count ? &fit->fits[p] : &unfitted;
    cell_add_columns(self->ensemble, cell, "", sheet);
    groups_add_columns(&self->people->groups, group, sheet);
    sheet_text(sheet, "responses", which);
    sheet_text(sheet, "predictor", row->predictor);
    sheet_end_labels(sheet);
    sheet_number(sheet, "n", fit->responses, 0);
    add_interval(sheet, "top_1", row->top_1, 3);
    add_interval(sheet, "top_10", row->top_10, 3);
    add_interval(sheet, "bits", row->bits, 3);
    add_interval(sheet, "gain", row->gain, 3);
    sheet_number(sheet, "items", fit->items, 0);
    sheet_number(sheet, "runs", cell_runs(cell), 0);
    sheet_number(sheet, "left_out", left_out, 0);
    sheet_end_row(sheet);
  }
}

static void add_group(const Printer *self, const Cell *cell, const ResponseOptions *options,
                      int group) {
  const ResponseFit all = response_fit(self->people, options, group, false);
  const ResponseFit wrong = response_fit(self->people, options, group, true);
  const Members *by_group = &self->people->by_group;
  double left_out = -all.responses;
  for (int at = by_group->starts[group]; at < by_group->starts[group + 1]; at++)
    left_out += self->people->counts[by_group->rows[at]];
  if (all.count) note_baseline(self, options, &all);
  if (!all.count || (wrong.items && !wrong.count))
    note_once(self, "A fit is left empty unless it has two items with different spoken words, of "
                    "which one can be held out.");
  add_rows(self, cell, group, "all", &all, left_out);
  if (wrong.items) add_rows(self, cell, group, "wrong", &wrong, left_out);
}

static Status add_cell(const Printer *self, const Cell *cell, const GPtrArray *roles) {
  g_auto(ResponseOptions) options = {0};
  TRY(response_options_find(self->people, item_scores_of(cell), roles, self->ensemble->items,
                            &options));
  g_autofree char *fates = describe_fates(self, &options);
  REQUIRE(cell_count(self->ensemble) > 1 || count_fate(self->people, &options, FITTED, &(int){0}),
          "%s: %s", self->people->table->path, fates);
  g_autofree char *sentence = g_strconcat(fates, ".", NULL);
  note_once(self, sentence);
  for (int group = 0; group < self->people->groups.rows.count; group++)
    add_group(self, cell, &options, group);
  return PERCEPT_OK;
}

static TextIndex *folded_items(const Responses *people) {
  TextIndex *items = text_index_create();
  for (int row = 0; row < people->rows; row++) {
    g_autofree char *folded = text_fold(responses_item(people, row));
    text_index_add(items, folded);
  }
  return items;
}

/* Gives a role the name by which the people's table calls it. */
static Status rename_role(GPtrArray *roles, const char *option) {
  char *name = NULL;
  int role = 0;
  TRY(role_option_read(option, roles, &role, &name));
  g_free(roles->pdata[role]);
  roles->pdata[role] = name;
  return PERCEPT_OK;
}

Status print_responses(const Sources *sources, const PerceptCorrelateOptions *options, Table *table,
                       FILE *out) {
  g_auto(Responses) people = {0};
  TRY(responses_parse(table, &options->human, sources->notes, &people));
  g_autoptr(TextIndex) wanted = folded_items(&people);
  g_autoptr(Ensemble) ensemble = ensemble_create(NULL, TRANSFORM_NONE);
  g_autoptr(GPtrArray) roles = g_ptr_array_new_with_free_func(g_free);
  TRY(item_scores_read(ensemble, sources, wanted, roles));
  guint matched = 0;
  for (int c = 0; c < cell_count(ensemble); c++)
    matched += item_scores_of(cell_at(ensemble, c))->items->len;
  REQUIRE(matched, "%s: none of its items, such as '%s' on line %d, is a trial's item", table->path,
          responses_item(&people, 0), table_line(table, 0));
  for (char **role = options->human.roles; role && *role; role++) TRY(rename_role(roles, *role));
  g_autoptr(Sheet) sheet = sheet_create(out, options->csv);
  g_autoptr(TextIndex) noted = text_index_create();
  const Printer printer = {&people, ensemble, sheet, sources->notes, noted};
  for (int c = 0; c < cell_count(ensemble); c++)
    TRY(add_cell(&printer, cell_at(ensemble, c), roles));
  return PERCEPT_OK;
}
