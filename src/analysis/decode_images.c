#include "analysis/decode.h"
#include "base/files.h"
#include "base/sheet.h"
#include "letters/alphabet.h"
#include "letters/drawings.h"
#include "letters/network_file.h"
#include "letters/response.h"

Status decode_images(Dataset *file, const Parameters *parameters, char **paths, bool csv,
                     FILE *out) {
  const int side = parameter_int(parameters, "image_size");
  g_autoptr(Network) network = NULL;
  TRY(network_load(file, parameters, &network));
  g_auto(GStrv) letters = alphabet_letters(parameters);
  g_autofree uint8_t *pixels = g_malloc0((size_t)side * side);
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (char **path = paths; *path; path++) {
    g_autoptr(GBytes) png = NULL;
    TRY(file_read(*path, &png));
    TRY(picture_draw(*path, png, side, &(Pose){1, 0}, 1, pixels));
    g_auto(BitRows) image = bit_rows_create(1, side * side);
    for (int p = 0; p < side * side; p++)
      if (pixels[p]) bit_flip(image.bits, transposed_pixel(p, side));
    const Response response = network_respond(network, image);
    g_autofree char *name = g_utf8_make_valid(*path, -1);
    sheet_text(sheet, "image", name);
    sheet_text(sheet, "response",
               response.letter < 0 ? (csv ? "" : "(silent)") : letters[response.letter]);
    sheet_number(sheet, "rt", response.steps, 0);
    sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}
