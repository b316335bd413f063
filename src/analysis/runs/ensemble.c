#include "analysis/runs/ensemble.h"

#include "base/text.h"

Ensemble *ensemble_create(const char *measure, Transform transform) {
  Ensemble *self = g_new(Ensemble, 1);
  *self = (Ensemble){.measure = measure,
                     .transform = transform,
                     .factors = g_ptr_array_new_with_free_func(g_free),
                     .labels = g_ptr_array_new_with_free_func(g_free),
                     .item_of = text_index_create(),
                     .cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_destroy)};
  g_ptr_array_add(self->labels, NULL);
  return self;
}

void ensemble_destroy(Ensemble *self) {
  if (!self) return;
  g_ptr_array_unref(self->factors);
  g_ptr_array_unref(self->labels);
  text_index_destroy(self->item_of);
  g_ptr_array_unref(self->cells);
  g_free(self);
}

int ensemble_item(Ensemble *self, const char *label) {
  const int item = text_index_add(self->item_of, label);
  if (item == item_count(self)) g_ptr_array_insert(self->labels, item, g_strdup(label));
  return item;
}

typedef struct {
  double sum, count;
} Tally;

Cell *cell_create(void) {
  Cell *cell = g_new(Cell, 1);
  *cell = (Cell){.runs = g_array_new(FALSE, FALSE, sizeof(RunName)),
                 .values = run_values_create(),
                 .beyond_control = run_values_create(),
                 .showings = g_array_new(FALSE, TRUE, sizeof(int)),
                 .names = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                 .kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                 .tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                  (GDestroyNotify)g_array_unref)};
  return cell;
}

void cell_destroy(Cell *cell) {
  if (!cell) return;
  g_strfreev(cell->levels);
  g_array_unref(cell->runs);
  run_values_destroy(cell->values);
  run_values_destroy(cell->beyond_control);
  g_array_unref(cell->showings);
  g_ptr_array_unref(cell->names);
  g_hash_table_unref(cell->tallies);
  g_ptr_array_unref(cell->kept);
  g_free(cell);
}

/* The elements of an array that grows with zeros. */
static void *at_least(GArray *array, size_t length) {
  if (array->len < length) g_array_set_size(array, length);
  return array->data;
}

static void transform(Transform kind, double *values, int count) {
  if (kind == TRANSFORM_RANK) rank_values(values, count);
  for (int i = 0; kind == TRANSFORM_LOG && i < count; i++) values[i] = log(values[i]);
}

/* The control is transformed too, or a measure that equals it would leave a residual. */
static void add_beyond_control(Cell *cell, Transform kind, RunEntries run, const double *control) {
  g_autofree double *predictor = g_new(double, run.count + 1);
  for (int i = 0; i < run.count; i++) predictor[i] = isnan(run.values[i]) ? NAN : control[i];
  transform(kind, predictor, run.count);
  g_autofree double *residuals =
      regression_residuals(run.values, (const double *[]){predictor}, 1, run.count);
  run_values_add(cell->beyond_control, (RunEntries){run.count, run.items, residuals});
}

Status cell_add_run(const Ensemble *self, Cell *cell, RunName name, RunEntries run,
                    const double *control) {
  for (int i = 0; self->transform == TRANSFORM_LOG && i < run.count; i++)
    REQUIRE(isnan(run.values[i]) || run.values[i] > 0,
            "%s is %g for '%s', which has no logarithm; --transform rank takes any values",
            self->measure, run.values[i], item_labels(self)[run.items[i]]);
  g_autofree double *values = g_memdup2(run.values, run.count * sizeof(double));
  transform(self->transform, values, run.count);
  run.values = values;
  g_array_append_val(cell->runs, name);
  run_values_add(cell->values, run);
  if (control) add_beyond_control(cell, self->transform, run, control);
  int *showings = at_least(cell->showings, cell->values->item_count);
  for (int i = 0; i < run.count; i++) showings[run.items[i]]++;
  return PERCEPT_OK;
}

static GArray *tallies_of(Cell *cell, const char *output) {
  if (!g_hash_table_contains(cell->tallies, output))
    g_hash_table_insert(cell->tallies, g_strdup(output), g_array_new(FALSE, TRUE, sizeof(Tally)));
  return g_hash_table_lookup(cell->tallies, output);
}

void cell_tally(Cell *cell, const char *output, RunEntries places) {
  GArray *tallies = NULL;
  for (int i = 0; i < places.count; i++) {
    if (!isfinite(places.values[i])) continue;
    if (!tallies) tallies = tallies_of(cell, output);
    const int place = places.items ? places.items[i] : i;
    Tally *tally = (Tally *)at_least(tallies, place + 1) + place;
    tally->sum += places.values[i];
    tally->count++;
  }
}

void cell_name_item(Cell *cell, int item, GStrv names) {
  if ((int)cell->names->len <= item) g_ptr_array_set_size(cell->names, item + 1);
  if (cell->names->pdata[item])
    g_strfreev(names);
  else
    cell->names->pdata[item] = names;
}

void cell_absorb(Cell *cell, const Cell *part) {
  g_array_append_vals(cell->runs, part->runs->data, part->runs->len);
  run_values_append(cell->values, part->values);
  run_values_append(cell->beyond_control, part->beyond_control);
  int *showings = at_least(cell->showings, part->showings->len);
  for (guint i = 0; i < part->showings->len; i++)
    showings[i] += g_array_index(part->showings, int, i);
  for (guint i = 0; i < part->names->len; i++)
    cell_name_item(cell, (int)i, g_strdupv(part->names->pdata[i]));
  for (guint i = 0; i < part->kept->len; i++)
    g_ptr_array_add(cell->kept, g_bytes_ref(part->kept->pdata[i]));
  GHashTableIter outputs;
  g_hash_table_iter_init(&outputs, part->tallies);
  for (void *name = NULL, *found = NULL; g_hash_table_iter_next(&outputs, &name, &found);) {
    const GArray *more = found;
    Tally *tallies = at_least(tallies_of(cell, name), more->len);
    for (guint i = 0; i < more->len; i++) {
      tallies[i].sum += g_array_index(more, Tally, i).sum;
      tallies[i].count += g_array_index(more, Tally, i).count;
    }
  }
}

double *cell_means(const Cell *cell, const char *output, size_t places, double *runs) {
  const GArray *tallies = output ? g_hash_table_lookup(cell->tallies, output) : NULL;
  double *means = tallies ? g_new(double, places + 1) : NULL;
  for (size_t i = 0; tallies && i < places; i++) {
    const Tally tally = i < tallies->len ? g_array_index(tallies, Tally, i) : (Tally){0};
    means[i] = tally.count > 0 ? tally.sum / tally.count : NAN;
    if (runs) runs[i] = tally.count;
  }
  return means;
}

const char *const *cell_item_names(const Cell *cell, int item) {
  return item < (int)cell->names->len ? cell->names->pdata[item] : NULL;
}

int cell_showings(const Ensemble *self, const Cell *cell, int item) {
  if (!self->items->label) return cell_runs(cell);
  return item < (int)cell->showings->len ? g_array_index(cell->showings, int, item) : 0;
}

void cell_add_columns(const Ensemble *self, const Cell *cell, const char *suffix, Sheet *sheet) {
  for (guint f = 0; f < self->factors->len; f++) {
    g_autofree char *name = g_strconcat(self->factors->pdata[f], suffix, NULL);
    sheet_text(sheet, name, cell ? cell->levels[f] : "");
  }
  sheet_end_labels(sheet);
}

const char *cell_item_form(const Ensemble *ensemble, const Cell *cell, int item) {
  const char *const *names = cell_item_names(cell, item);
  return names ? names[0] : item_labels(ensemble)[item];
}

void note_other_case(const char *path, const char *people_case, const Ensemble *ensemble,
                     FILE *notes) {
  g_autofree const char **forms = g_new0(const char *, item_count(ensemble) + 1);
  for (int c = 0; people_case && c < cell_count(ensemble); c++) {
    for (int item = 0; item < item_count(ensemble); item++)
      forms[item] = cell_item_form(ensemble, cell_at(ensemble, c), item);
    const char *shown = text_case_of(forms);
    if (!shown || g_str_equal(shown, people_case)) continue;
    fprintf(notes, "Warning: %s has %s-case %ss, but is compared with runs on %s case.\n", path,
            people_case, item_noun(ensemble), shown);
    return;
  }
}
