/* Model files that were sorted, transposed or cut down in another program. */
#pragma once

#include "store/saved_model.h"

/* Numbers each dimension of a file that has all of its variables, and records their sizes. */
Status model_order_write(Dataset *file);
/* Unless everything lies as percept wrote it, replaces the file with a copy in memory in which it
   does. Fails if a part is gone, or if the order cannot be told. */
Status model_order_restore(SavedModel *saved);
