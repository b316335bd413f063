/* Keeps a model loaded for the Python package. It sends what percept_model_describe gives, and then
   answers each request, in the form of messages.h. A request has these parts:

       folder    the working directory
       draw      a text to draw, with `font`, `size`, `angle`, `x` and `y`; or else
       trials    as for `decode`, with `variable`, `seed`, `repeat`, and a `set` for each key
       activations   if those are wanted

   Any part may also be named as a file. An answer has any arrays, then `table`, and then `status`
   and `error`. Notes go to standard error, before the answer ends. */
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/messages.h"
#include "cli/process.h"

static double number_in(const GArray *request, const char *name) {
  const char *text = message_text(request, name);
  return text ? g_ascii_strtod(text, NULL) : 0;
}

static int whole_number_in(const GArray *request, const char *name) {
  return (int)fmin(fmax(number_in(request, name), -INT_MAX), INT_MAX);
}

static Status draw(PerceptModel *model, const GArray *request, const PerceptReceiver *receiver) {
  const PerceptDrawing drawing = {.text = message_text(request, "draw"),
                                  .font = message_text(request, "font"),
                                  .size = number_in(request, "size"),
                                  .angle = number_in(request, "angle"),
                                  .right = whole_number_in(request, "x"),
                                  .down = whole_number_in(request, "y")};
  return percept_model_draw(model, &drawing, receiver);
}

static Status present(PerceptModel *model, const GArray *request, const PerceptReceiver *receiver) {
  const PerceptFile *parts = (const PerceptFile *)request->data;
  const char *repeat = message_text(request, "repeat");
  g_autoptr(GPtrArray) settings = g_ptr_array_new();
  for (const PerceptFile *part = parts; part->name; part++)
    if (g_str_equal(part->name, "set")) g_ptr_array_add(settings, (void *)part->data);
  g_ptr_array_add(settings, NULL);
  const PerceptDecodeOptions options = {.trials = message_text(request, "trials"),
                                        .variable = message_text(request, "variable"),
                                        .settings = (const char *const *)settings->pdata,
                                        .seed = message_text(request, "seed"),
                                        .csv = true,
                                        .repeat = repeat ? g_ascii_strtoull(repeat, NULL, 10) : 0,
                                        .files = parts,
                                        .activations =
                                            message_text(request, "activations") ? receiver : NULL};
  REQUIRE(options.trials, "the request has no trials");
  char *table = NULL;
  size_t bytes = 0;
  FILE *out = open_memstream(&table, &bytes);
  ENSURE(out, "cannot hold the table: %s", g_strerror(errno));
  const Status status = percept_model_present(model, &options, out);
  const bool held = fclose(out) == 0;
  if (held) message_add(receiver->context, "table", table, bytes);
  free(table);
  ENSURE(held, "cannot hold the table: %s", g_strerror(errno));
  return status;
}

static Status answer(PerceptModel *model, const GArray *request, const PerceptReceiver *receiver) {
  const char *folder = message_text(request, "folder");
  ENSURE(!folder || chdir(folder) == 0, "%s: cannot enter: %s", folder, g_strerror(errno));
  return (message_text(request, "draw") ? draw : present)(model, request, receiver);
}

static Status conclude(const Line *line, Status status) {
  g_autofree char *number = g_strdup_printf("%d", status);
  message_add_text(line, "status", number);
  message_add_text(line, "error", status == PERCEPT_OK ? "" : percept_error_message());
  return message_send(line);
}

static Status serve(PerceptModel *model, Line *line) {
  const PerceptReceiver receiver = {message_add_array, line};
  percept_model_describe(model, &receiver);
  TRY(conclude(line, PERCEPT_OK));
  for (;;) {
    g_autoptr(GArray) request = message_read(line);
    if (!request) return PERCEPT_OK;
    TRY(conclude(line, answer(model, request, &receiver)));
  }
}

static Status run(char **arguments) {
  REQUIRE(!process_is_launched(), "serve is one process; start it without mpirun or srun");
  REQUIRE(!isatty(STDIN_FILENO) && !isatty(STDOUT_FILENO),
          "serve answers a program, such as Python's percept.open; at a terminal, use decode");
  g_auto(Line) line = {0};
  PerceptModel *model = NULL;
  TRY(line_open(&line));
  TRY(percept_model_open(arguments[0], &model));
  const Status status = serve(model, &line);
  percept_model_destroy(&model);
  return status;
}

const Command SERVE_COMMAND = {
    .name = "serve",
    .arguments = "MODEL.nc",
    .summary = "Keep a saved model loaded for Python",
    .details = "Python's percept.open starts this command, and talks to it through standard input\n"
               "and output. You need not run it yourself.",
    .fewest = 1,
    .most = 1,
    .ranks = EVERY_RANK,
    .run = run};
