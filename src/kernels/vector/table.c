#include "kernels/vector/vector.h"

void IN_SET(kernels_fill)(Kernels *table) {
  table->name = SET_NAME;
  IN_SET(fill_dense)(table);
  IN_SET(fill_units)(table);
}
