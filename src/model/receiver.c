#include "model/receiver.h"

#include <math.h>

#include "base/memory.h"

static const double MOST_BYTES = 2000 * MEGABYTE;

void receiver_give(const Receiver *receiver, Block block) {
  PerceptVariable array = {.name = block.name,
                           .units = block.units,
                           .meaning = block.help,
                           .is_text = block.type == VALUE_TEXT,
                           .dimension_count = block.dimensions};
  for (int d = 0; d < block.dimensions; d++) {
    array.dimensions[d] = block.extents[d].name;
    array.lengths[d] = block.extents[d].length;
  }
  receiver->take(&array, block.data, receiver->context);
}

Status receiver_check_size(int trials, double floats_each) {
  const double bytes_each = floats_each * sizeof(float);
  REQUIRE(trials * bytes_each <= MOST_BYTES,
          "the activations of %d trials take %.0f MB, and the limit is %.0f MB; ask for at most "
          "%.0f trials at a time",
          trials, trials * bytes_each / MEGABYTE, MOST_BYTES / MEGABYTE,
          floor(MOST_BYTES / bytes_each));
  return PERCEPT_OK;
}
