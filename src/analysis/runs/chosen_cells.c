#include "analysis/runs/chosen_cells.h"

#include "base/text.h"

static bool same_level(const char *level, const char *typed) {
  double a = 0, b = 0;
  return text_to_number(level, &a) && text_to_number(typed, &b) ? a == b
                                                                : g_str_equal(level, typed);
}

static Status find_factor(const Ensemble *ensemble, const char *key, guint *factor) {
  GPtrArray *factors = ensemble->factors;
  if (g_ptr_array_find_with_equal_func(factors, key, g_str_equal, factor)) return PERCEPT_OK;
  g_autoptr(GString) names = g_string_new(factors->len ? factors->pdata[0] : "none");
  for (guint f = 1; f < factors->len; f++)
    g_string_append_printf(names, ", %s", (char *)factors->pdata[f]);
  return BAD_INPUT("--cell: '%s' is no factor; the factors are %s", key, names->str);
}

static Status keep_level(Ensemble *ensemble, const char *choice) {
  g_auto(GStrv) parts = g_strsplit(choice, "=", 2);
  guint factor = 0;
  REQUIRE(g_strv_length(parts) == 2, "--cell takes KEY=LEVEL, not '%s'", choice);
  TRY(find_factor(ensemble, parts[0], &factor));
  void **cells = ensemble->cells->pdata;
  int kept = 0;
  for (int c = 0; c < cell_count(ensemble); c++) {
    Cell *cell = cells[c];
    if (!same_level(cell->levels[factor], parts[1])) continue;
    cells[c] = cells[kept];
    cells[kept++] = cell;
  }
  REQUIRE(kept, "no cell is left by --cell %s", choice);
  g_ptr_array_set_size(ensemble->cells, kept);
  return PERCEPT_OK;
}

Status ensemble_keep_cells(Ensemble *ensemble, char *const *choices) {
  for (char *const *choice = choices; choice && *choice; choice++)
    TRY(keep_level(ensemble, *choice));
  return PERCEPT_OK;
}
