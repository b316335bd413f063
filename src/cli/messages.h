/* Messages between `percept serve` and the program that started it, on standard input and output.
   A message is any number of parts, and then an empty line. A part is its name on a line, a
   64-bit count of bytes in the machine's order, and those bytes. */
#pragma once

#include "base/error.h"
#include "percept/percept.h"

typedef struct {
  FILE *in, *out;
} Line;

/* Takes standard input and output for itself, so that nothing else can read or write a message. */
Status line_open(Line *line);
void line_close(Line *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_close)

/* An array of PerceptFile that ends with an empty entry. Each part's data has a terminator after
   it. NULL when the input ends. */
GArray *message_read(const Line *line);
/* The text of a message's part, or NULL. */
const char *message_text(const GArray *message, const char *name);

void message_add(const Line *line, const char *name, const void *data, size_t bytes);
void message_add_text(const Line *line, const char *name, const char *text);
/* As a PerceptReceiver whose context is the line. The part `array` has the name, the units, the
   meaning, and each dimension with its length, a line for each. Then comes a part `floats`, or
   `texts` in which each has a terminator. */
void message_add_array(const PerceptVariable *array, const void *values, void *line);
Status message_send(const Line *line);
