/* Gathers the runs of letter results into an ensemble. */
#include <math.h>

#include "analysis/ensemble.h"
#include "base/text.h"
#include "letters/alphabet.h"
#include "stats/correlation.h"

/* Keys that do not change a run's reaction times, or only say which sample of runs it is. */
#define NEUTRAL_KEYS "runs seed detail_runs curve_points store_features"

static void add_factor(Ensemble *self, const char *name) {
  if (!g_ptr_array_find_with_equal_func(self->factors, name, g_str_equal, NULL))
    g_ptr_array_add(self->factors, g_strdup(name));
}

static Status find_factors(Ensemble *self, const GPtrArray *files) {
  const Results *first = files->pdata[0];
  const Parameters reference = design_parameters(first->study, 0);
  for (guint i = 0; i < files->len; i++) {
    const Results *results = files->pdata[i];
    REQUIRE(results->study->model == first->study->model, "%s and %s come from different models",
            first->path, results->path);
    const Parameters parameters = design_parameters(results->study, 0);
    REQUIRE(parameter_is(&parameters, "alphabet", parameter_text(&reference, "alphabet")),
            "%s and %s have different alphabets", first->path, results->path);
    for (int f = 0; f < results->study->factor_count; f++)
      add_factor(self, design_factor_name(results->study, f));
    for (int key = 0; key < parameters.count; key++) {
      const Value *value = parameters.values[key];
      if (!text_listed(NEUTRAL_KEYS, value->key->name) &&
          !parameter_is(&reference, value->key->name, value->text))
        add_factor(self, value->key->name);
    }
  }
  g_auto(GStrv) letters = alphabet_letters(&reference);
  for (char **letter = letters; *letter; letter++) g_ptr_array_add(self->items, g_strdup(*letter));
  g_ptr_array_add(self->items, NULL);
  return PERCEPT_OK;
}

/* The mean over a cell's detail runs; NULL if there is none. */
static double *mean_detail(const Results *results, const double *values, int cell, int length) {
  if (!values) return NULL;
  g_autofree double *means = column_means(values + (size_t)cell * results->detail_runs * length,
                                          results->detail_runs, length);
  return isnan(means[0]) ? NULL : g_steal_pointer(&means);
}

static Status read_detail(Results *results, const char *name, bool wanted, double **values) {
  return wanted && dataset_has(results->dataset, name)
             ? results_numbers(results, name, values, NULL)
             : PERCEPT_OK;
}

static GStrv drawn_forms(const Ensemble *self, const Parameters *parameters) {
  GStrv forms = g_new0(char *, item_count(self) + 1);
  for (int i = 0; i < item_count(self); i++) {
    g_auto(GStrv) both = alphabet_forms(parameters, item_labels(self)[i]);
    forms[i] = g_strdup(both[0]);
  }
  return forms;
}

/* Which file gave each cell its runs of each seed. */
typedef struct {
  const Results *results;
  int first_job;
} Origin;

static Status check_new(GHashTable *origins, const Cell *cell, const Parameters *parameters,
                        Origin origin) {
  g_autofree char *name =
      g_strdup_printf("%p %s", (void *)cell, parameter_text(parameters, "seed"));
  GArray *earlier = g_hash_table_lookup(origins, name);
  if (!earlier)
    g_hash_table_insert(origins, g_steal_pointer(&name),
                        earlier = g_array_new(FALSE, FALSE, sizeof(Origin)));
  for (guint i = 0; i < earlier->len; i++) {
    const Origin *other = &g_array_index(earlier, Origin, i);
    for (int run = 0;
         run < MIN(design_runs(other->results->study), design_runs(origin.results->study)); run++)
      REQUIRE(!other->results->finished[other->first_job + run] ||
                  !origin.results->finished[origin.first_job + run],
              "%s and %s both hold run %d of a cell with seed %s; the same network would be paired "
              "with itself",
              other->results->path, origin.results->path, run, parameter_text(parameters, "seed"));
  }
  g_array_append_val(earlier, origin);
  return PERCEPT_OK;
}

static Status add_file(Ensemble *self, Results *results, bool with_distances, GHashTable *origins) {
  const int items = item_count(self), runs = design_runs(results->study);
  g_autofree double *times = NULL;
  g_autofree double *frequencies = NULL;
  g_autofree double *hidden = NULL;
  g_autofree double *pixel = NULL;
  TRY(results_numbers(results, "rt", &times, NULL));
  TRY(read_detail(results, "letter_frequency", true, &frequencies));
  TRY(read_detail(results, "hidden_distance", with_distances, &hidden));
  TRY(read_detail(results, "pixel_distance", with_distances, &pixel));
  for (int c = 0; c < design_cells(results->study); c++) {
    const Parameters parameters = design_parameters(results->study, c);
    const char *levels[MAX_KEYS + 1] = {NULL};
    for (guint f = 0; f < self->factors->len; f++)
      levels[f] = parameter_text(&parameters, self->factors->pdata[f]);
    Cell *cell = ensemble_cell(self, levels);
    TRY(check_new(origins, cell, &parameters, (Origin){results, c * runs}));
    for (int run = 0; run < runs; run++) {
      if (!results->finished[c * runs + run]) continue;
      g_array_append_vals(cell->times, times + (size_t)(c * runs + run) * items, items);
      g_array_append_val(cell->run_numbers, run);
    }
    if (!cell->forms) cell->forms = drawn_forms(self, &parameters);
    if (!cell->frequencies) cell->frequencies = mean_detail(results, frequencies, c, items);
    if (!cell->hidden_distances)
      cell->hidden_distances = mean_detail(results, hidden, c, items * items);
    if (!cell->pixel_distances)
      cell->pixel_distances = mean_detail(results, pixel, c, items * items);
  }
  return PERCEPT_OK;
}

Status ensemble_read_results(Ensemble *self, const GPtrArray *files, bool with_distances) {
  g_autoptr(GHashTable) origins =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  TRY(find_factors(self, files));
  for (guint i = 0; i < files->len; i++)
    TRY(add_file(self, files->pdata[i], with_distances, origins));
  return PERCEPT_OK;
}
