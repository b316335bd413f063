/* What a program that has loaded a network can ask to see: its letters, its layers, and a stimulus
   as training draws it. */
#include <math.h>

#include "letters/letters.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/glyphs.h"

static const double LARGEST_SIZE = 100;

void letters_describe(const Parameters *parameters, const void *network G_GNUC_UNUSED,
                      const Receiver *receiver) {
  g_auto(GStrv) letters = alphabet_labels(parameters);
  receiver_give(receiver, block_vector("letter", "letter", g_strv_length(letters), VALUE_TEXT,
                                       letters, "letter"));
}

Status activations_check_size(const Network *network, int trials) {
  const NetworkShape shape = network->shape;
  return receiver_check_size(trials, shape.side * shape.side + shape.depth * shape.hidden_units +
                                         shape.letters);
}

static void give_input(const Run *run, Extent trials, int side, const Bundle *record) {
  size_t count = 0;
  const uint8_t *seen = bundle_get(record, "trial_stimuli", &count);
  const float full_ink = parameter_is(run->parameters, "test_grey", "value") ? FULL_INK : 1;
  g_autofree float *values = g_new(float, count);
  for (size_t i = 0; i < count; i++) values[i] = (float)seen[i] / full_ink;
  const Block block = {.name = "input",
                       .help = "what the network saw",
                       .type = VALUE_FLOAT,
                       .dimensions = 3,
                       .extents = {trials, extent_whole("row", side), extent_whole("column", side)},
                       .data = values};
  receiver_give(run->activations, block);
}

void activations_give_layers(const Run *run, const Network *network, const Bundle *record) {
  const NetworkShape shape = network->shape;
  const Extent trials = extent_whole("trial", bundle_count(record, "trial_number", sizeof(int)));
  give_input(run, trials, shape.side, record);
  for (int layer = 1; layer <= shape.depth; layer++) {
    g_autofree char *name = g_strdup_printf("hidden_%d", layer);
    g_autofree char *axis = g_strdup_printf("unit_%d", layer);
    g_autofree char *stored = g_strdup_printf("activations_%d", layer);
    receiver_give(run->activations,
                  block_rows(name, trials, extent_whole(axis, shape.hidden_units),
                             bundle_get(record, stored, NULL), "outputs of the hidden units"));
  }
  receiver_give(run->activations,
                block_rows("output", trials, extent_whole("letter", shape.letters),
                           bundle_get(record, "output_drives", NULL),
                           "drives of the output units"));
}

/* Under `auto` it depends on the largest glyph of training, so those are drawn again. */
static Status find_letter_size(const Parameters *parameters, Assets *assets, double *size) {
  *size = parameter_real(parameters, "letter_size");
  if (!isnan(*size) || !parameter_is(parameters, "images", "none")) return PERCEPT_OK;
  TRY_AT(training_drawings_prepare(parameters, assets),
         "the usual size of a letter comes from the fonts of training: ");
  *size = training_drawings(parameters, assets).letter_size;
  return PERCEPT_OK;
}

static Status check_drawing(const Parameters *parameters, const PerceptDrawing *drawing) {
  REQUIRE(drawing->text && drawing->text[0] && g_utf8_validate(drawing->text, -1, NULL),
          "there is no text to draw");
  REQUIRE(drawing->size > 0 && drawing->size <= LARGEST_SIZE,
          "the size is %g, but it is a share of the usual size, such as 0.5", drawing->size);
  REQUIRE(isfinite(drawing->angle), "the angle is not a number");
  REQUIRE(drawing->font || parameter_is(parameters, "images", "none"),
          "this network learnt from pictures and not from fonts, so name a font to draw in");
  return PERCEPT_OK;
}

Status letters_draw(const Parameters *parameters, Assets *assets, const PerceptDrawing *drawing,
                    const Receiver *receiver) {
  const int side = parameter_int(parameters, "image_size");
  double letter_size = NAN;
  TRY(check_drawing(parameters, drawing));
  TRY(find_letter_size(parameters, assets, &letter_size));
  g_autofree uint8_t *pixels = g_malloc0((size_t)side * side);
  TRY(draw_text(parameters, drawing, letter_size, pixels));
  g_autofree float *image = g_new0(float, (size_t)side *side);
  for (int64_t y = 0; y < side; y++)
    for (int64_t x = 0; x < side; x++) {
      const int64_t row = y + drawing->down, column = x + drawing->right;
      if (MIN(row, column) >= 0 && MAX(row, column) < side)
        image[row * side + column] = (float)pixels[y * side + x] / FULL_INK;
    }
  receiver_give(receiver, block_rows("image", extent_whole("row", side),
                                     extent_whole("column", side), image, "ink"));
  return PERCEPT_OK;
}
