#include "lexicon/input.h"

const char *input_choice(const Parameters *parameters, const char *key) {
  return parameter_is(parameters, key, "auto") ? NULL : parameter_text(parameters, key);
}

Status input_read_value(Assets *assets, const Value *value, Encoding encoding, char **path,
                        char **text) {
  *path = value_path(value, value->text);
  return value_blame(value, assets_read_encoded(assets, *path, value->text, encoding, text));
}

Status input_read(const Parameters *parameters, Assets *assets, const char *key, char **path,
                  char **text) {
  return input_read_value(assets, parameter(parameters, key), parameter_encoding(parameters), path,
                          text);
}
