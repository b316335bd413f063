#include "base/error.h"

#include <stdarg.h>

enum { MESSAGE_BYTES = 2048 };
static char message[MESSAGE_BYTES];

static void keep(const char *text) {
  g_autofree char *cut = g_utf8_make_valid(text, (gssize)MIN(strlen(text), MESSAGE_BYTES / 2));
  g_strlcpy(message, cut, sizeof message);
}

void error_set(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  keep(text);
}

void error_prefix(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *context = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  error_set("%s%s", context, message);
}

const char *error_message(void) { return message; }
