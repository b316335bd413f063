/* Terminal help and the manual's reference, from the same tables. */
#include "cli/command.h"

static gboolean markdown;

void print_overview(void) {
  puts("Usage: percept COMMAND [ARGUMENT]... [OPTION]...\n\n"
       "Simulates letter perception and spoken-word recognition, on one core or under MPI.\n\n"
       "Commands:");
  for (const Command *const *command = COMMANDS; *command; command++)
    printf("  %-10s  %s\n", (*command)->name, (*command)->summary);
  fputs("\nModels:", stdout);
  for (int kind = 0; percept_kind_name(kind); kind++) printf(" %s", percept_kind_name(kind));
  puts("\n\nOptions:\n"
       "  -h, --help     Describe percept, or the command that it follows\n"
       "  -V, --version  Print the version\n\n"
       "Examples:\n"
       "  percept init -o study.yaml\n"
       "  mpirun -n 4 percept run study.yaml -o results.nc\n"
       "  percept correlate results.nc\n"
       "  percept-report results.nc -o report.html\n\n"
       "Exit status: 0 done, 2 bad usage or input, 1 other failure, "
       "75 stopped early with work saved.");
}

static void print_option(char letter, const char *name, const char *value, const char *help) {
  const char short_form[] = {'-', letter, ',', ' ', '\0'};
  g_autofree char *form = g_strconcat(letter ? short_form : "", "--", name, " ", value, NULL);
  printf("  %-26s  %s\n", form, help);
}

static void print_model_options(int kind) {
  const PerceptModelOption *option = percept_kind_options(kind);
  if (option->name) printf("\nFor a %s model:\n", percept_kind_name(kind));
  for (; option->name; option++) print_option(0, option->name, option->value, option->help);
}

void command_print_help(const Command *command) {
  printf("Usage: percept %s %s%s\n\n%s.\n%s\n%s", command->name, command->arguments,
         command->options ? " [OPTION]..." : "", command->summary, command->details,
         command->options ? "\nOptions:\n" : "");
  for (const GOptionEntry *option = command->options; option && option->long_name; option++)
    print_option(option->short_name, option->long_name, option->arg_description,
                 option->description);
  for (int kind = 0; command->take_model_option && percept_kind_name(kind); kind++)
    print_model_options(kind);
}

static void print_reference(void) {
  puts("# Reference\n\n"
       "This page lists each model's keys and main results, and then the commands. A meaning that "
       "starts with a\n"
       "label, such as \"softmax:\", applies only with that decoder or setting. `percept help "
       "MODEL` also lists the\n"
       "minor results, such as the ideal listener's and those behind figures, and gives each "
       "result's dimensions.\n"
       "The page is the output of `percept help --markdown`.");
  for (int kind = 0; percept_kind_name(kind); kind++)
    percept_kind_describe(percept_kind_name(kind), true, stdout);
  for (const Command *const *command = COMMANDS; *command; command++) {
    printf("\n## `percept %s`\n\n```text\n", (*command)->name);
    command_print_help(*command);
    puts("```");
  }
}

static Status run(char **arguments) {
  const Command *command = arguments[0] ? command_find(arguments[0]) : NULL;
  if (arguments[0] && !command) return percept_kind_describe(arguments[0], markdown, stdout);
  if (command)
    command_print_help(command);
  else if (markdown)
    print_reference();
  else
    print_overview();
  return PERCEPT_OK;
}

static const GOptionEntry OPTIONS[] = {
    FLAG_OPTION("markdown", &markdown, "Print the reference as Markdown"), {0}};

const Command HELP_COMMAND = {.name = "help",
                              .arguments = "[COMMAND|MODEL]",
                              .summary = "Describe a command, or a model's keys and variables",
                              .details = "With no argument, it lists the commands.",
                              .options = OPTIONS,
                              .fewest = 0,
                              .most = 1,
                              .ranks = FIRST_RANK,
                              .run = run};
