#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/comm.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/process.h"

/* Finished runs are already in the journal, so a rank deep in a library call may just go. */
enum { GRACE_SECONDS = 3 };

static volatile sig_atomic_t speaks = 1;

static void on_alarm(int signal_number G_GNUC_UNUSED) {
  static const char message[] =
      "percept: stopped by a signal; the same command, without any --overwrite, resumes\n";
  if (speaks) (void)!write(STDERR_FILENO, message, sizeof message - 1);
  _exit(PERCEPT_STOPPED);
}

static void on_stop(int signal_number G_GNUC_UNUSED) {
  static volatile sig_atomic_t seen;
  percept_request_stop();
  if (!seen) alarm(GRACE_SECONDS);
  seen = 1;
}

static void catch_stop_signals(void) {
  const int stops[] = {SIGUSR1, SIGTERM, SIGINT};
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(stops); i++)
    sigaction(stops[i], &(struct sigaction){.sa_handler = on_stop, .sa_flags = SA_RESTART}, NULL);
}

static bool is_petsc_option(const char *word) {
  return g_str_has_prefix(word, "-log_") || g_str_has_prefix(word, "-options_") ||
         text_listed("-info -memory_view", word);
}

/* The command's own words, with PETSc's set aside. */
static GStrv own_words(char **words, bool *wants_help) {
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (char **word = words; *word; word++) {
    *wants_help |= text_listed("-h --help", *word);
    if (!is_petsc_option(*word)) {
      g_strv_builder_add(kept, *word);
      continue;
    }
    percept_add_petsc_argument(*word);
    if (word[1] && (word[1][0] == ':' || g_str_has_prefix(word[1], "ascii")))
      percept_add_petsc_argument(*++word);
  }
  return g_strv_builder_end(kept);
}

static Status run_command(const Command *command, char **words) {
  bool wants_help = false;
  g_auto(GStrv) arguments = own_words(words, &wants_help);
  if (wants_help) {
    if (process_speaks()) command_print_help(command);
    return PERCEPT_OK;
  }
  g_autoptr(GOptionContext) parser = command_parser(command);
  g_autoptr(GError) error = NULL;
  REQUIRE(g_option_context_parse_strv(parser, &arguments, &error), "%s; see `percept %s --help`",
          error->message, command->name);
  char **rest = arguments + 1 + (g_strcmp0(arguments[1], "--") == 0);
  const int count = (int)g_strv_length(rest);
  REQUIRE(count >= command->fewest && count <= command->most, "usage: percept %s %s", command->name,
          command->arguments);
  TRY(process_check_joined());
  if (command->ranks != FIRST_RANK && !process_is_launched()) TRY(process_reserve_memory());
  if (command->ranks == EVERY_RANK) TRY(percept_start());
  const Status status =
      command->ranks != FIRST_RANK || is_first_rank() ? command->run(rest) : PERCEPT_OK;
  ENSURE(fflush(stdout) == 0 && !ferror(stdout), "cannot write to standard output: %s",
         g_strerror(errno));
  return status;
}

static Status dispatch(char **words) {
  const Command *command = words[0] ? command_find(words[0]) : NULL;
  if (command) return run_command(command, words);
  REQUIRE(words[0], "a command is needed; see `percept --help`");
  if (text_listed("-h --help", words[0])) {
    if (process_speaks()) print_overview();
    return PERCEPT_OK;
  }
  if (text_listed("-V --version", words[0])) {
    if (process_speaks()) printf("percept %s\n", percept_version());
    return PERCEPT_OK;
  }
  const char *names[16] = {NULL};
  for (int c = 0; COMMANDS[c]; c++) names[c] = COMMANDS[c]->name;
  const char *nearest = text_nearest(words[0], names);
  REQUIRE(!nearest, "unknown command '%s'; did you mean '%s'?", words[0], nearest);
  return BAD_INPUT("unknown command '%s'; see `percept --help`", words[0]);
}

static Status dispatch_as_rank(char **words) {
  TRY(process_reserve_memory());
  process_join_ranks();
  speaks = process_speaks();
  const Status status = dispatch(words);
  comm_rest(MPI_COMM_WORLD);
  return comm_agree(MPI_COMM_WORLD, status);
}

int main(int count, char **words) {
  if (count > 1 && g_str_equal(words[1], RUN_COMMAND.name)) catch_stop_signals();
  (void)signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an ordinary write error */
  process_prepare();
  const Status status = process_is_launched() ? dispatch_as_rank(words + 1) : dispatch(words + 1);
  if (status != PERCEPT_OK && process_speaks()) fprintf(stderr, "percept: %s\n", error_message());
  speaks = 0;
  percept_finish();
  return (int)status;
}
