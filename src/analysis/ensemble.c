#include "analysis/ensemble.h"

static void cell_destroy(void *data) {
  Cell *cell = data;
  g_strfreev(cell->levels);
  g_strfreev(cell->forms);
  g_array_unref(cell->times);
  g_array_unref(cell->run_numbers);
  g_free(cell->frequencies);
  g_free(cell->hidden_distances);
  g_free(cell->pixel_distances);
  g_free(cell);
}

Ensemble *ensemble_create(void) {
  Ensemble *self = g_new(Ensemble, 1);
  *self = (Ensemble){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
                     g_ptr_array_new_with_free_func(cell_destroy),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return self;
}

void ensemble_destroy(Ensemble *self) {
  if (!self) return;
  g_ptr_array_unref(self->factors);
  g_ptr_array_unref(self->items);
  g_ptr_array_unref(self->cells);
  g_hash_table_unref(self->cell_of);
  g_free(self);
}

Cell *ensemble_cell(Ensemble *self, const char *const *levels) {
  g_autofree char *name = g_strjoinv("\n", (char **)levels);
  Cell *cell = g_hash_table_lookup(self->cell_of, name);
  if (cell) return cell;
  cell = g_new(Cell, 1);
  *cell = (Cell){g_strdupv((char **)levels), .times = g_array_new(FALSE, FALSE, sizeof(double)),
                 .run_numbers = g_array_new(FALSE, FALSE, sizeof(int))};
  g_ptr_array_add(self->cells, cell);
  g_hash_table_insert(self->cell_of, g_steal_pointer(&name), cell);
  return cell;
}

void cell_add_columns(const Ensemble *self, const Cell *cell, const char *suffix, Sheet *sheet) {
  for (guint f = 0; f < self->factors->len; f++) {
    g_autofree char *name = g_strconcat(self->factors->pdata[f], suffix, NULL);
    sheet_text(sheet, name, cell->levels[f]);
  }
}
