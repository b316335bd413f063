#include "cli/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

Status line_open(Line *line) {
  line->in = fdopen(dup(STDIN_FILENO), "r");
  line->out = fdopen(dup(STDOUT_FILENO), "w");
  ENSURE(line->in && line->out && freopen("/dev/null", "r", stdin) &&
             dup2(STDERR_FILENO, STDOUT_FILENO) >= 0,
         "cannot take standard input and output: %s", g_strerror(errno));
  return PERCEPT_OK;
}

void line_close(Line *line) {
  if (line->in) (void)fclose(line->in);
  if (line->out) (void)fclose(line->out);
}

static void part_clear(void *element) {
  PerceptFile *part = element;
  free((char *)part->name);
  g_free((void *)part->data);
}

static bool read_contents(FILE *in, PerceptFile *part) {
  uint64_t bytes = 0;
  if (fread(&bytes, sizeof bytes, 1, in) != 1 || bytes >= SIZE_MAX / 2) return false;
  char *data = g_try_malloc(bytes + 1);
  part->data = data;
  part->bytes = bytes;
  if (!data) return false;
  data[bytes] = 0;
  return fread(data, 1, bytes, in) == bytes;
}

GArray *message_read(const Line *line) {
  g_autoptr(GArray) parts = g_array_new(TRUE, TRUE, sizeof(PerceptFile));
  g_array_set_clear_func(parts, part_clear);
  for (;;) {
    char *name = NULL;
    const ssize_t length = getline(&name, &(size_t){0}, line->in);
    if (length <= 1) {
      free(name);
      return length == 1 ? g_steal_pointer(&parts) : NULL;
    }
    name[length - 1] = 0;
    g_array_append_vals(parts, &(PerceptFile){.name = name}, 1);
    if (!read_contents(line->in, &g_array_index(parts, PerceptFile, parts->len - 1))) return NULL;
  }
}

const char *message_text(const GArray *message, const char *name) {
  for (const PerceptFile *part = (const PerceptFile *)message->data; part->name; part++)
    if (g_str_equal(part->name, name)) return part->data;
  return NULL;
}

/* A failure to write shows when the message is sent. */
void message_add(const Line *line, const char *name, const void *data, size_t bytes) {
  const uint64_t count = bytes;
  (void)fprintf(line->out, "%s\n", name);
  (void)fwrite(&count, sizeof count, 1, line->out);
  (void)fwrite(data, 1, bytes, line->out);
}

void message_add_text(const Line *line, const char *name, const char *text) {
  message_add(line, name, text, strlen(text));
}

void message_add_array(const PerceptVariable *array, const void *values, void *line) {
  g_autoptr(GString) head = g_string_new(NULL);
  size_t count = 1;
  g_string_printf(head, "%s\n%s\n%s", array->name, array->units ? array->units : "",
                  array->meaning ? array->meaning : "");
  for (int d = 0; d < array->dimension_count; d++) {
    g_string_append_printf(head, "\n%s %zu", array->dimensions[d], array->lengths[d]);
    count *= array->lengths[d];
  }
  message_add_text(line, "array", head->str);
  if (!array->is_text) {
    message_add(line, "floats", values, count * sizeof(float));
    return;
  }
  g_autoptr(GString) texts = g_string_new(NULL);
  for (size_t i = 0; i < count; i++)
    g_string_append_c(g_string_append(texts, ((const char *const *)values)[i]), 0);
  message_add(line, "texts", texts->str, texts->len);
}

Status message_send(const Line *line) {
  ENSURE(fputc('\n', line->out) != EOF && fflush(line->out) == 0 && !ferror(line->out),
         "cannot write to standard output: %s", g_strerror(errno));
  return PERCEPT_OK;
}
