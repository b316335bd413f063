/* Terminal help and the manual's reference, from the same tables. */
#include "cli/command.h"
#include "study/settings.h"

static gboolean markdown;

void print_overview(void) {
  puts("Usage: percept COMMAND [ARGUMENT]... [OPTION]...\n\n"
       "Simulates letter perception and spoken-word recognition, on one core or under "
       "MPI.\n\nCommands:");
  for (const Command *const *command = COMMANDS; *command; command++)
    printf("  %-10s  %s\n", (*command)->name, (*command)->summary);
  puts("\nOptions:\n  -h, --help     Describe percept, or the command that it follows\n  -V, "
       "--version  Print the version\n\n"
       "Examples:\n  percept init letters -o study.yaml\n  mpirun -n 4 percept run study.yaml -o "
       "results.nc\n"
       "  percept correlate results.nc\n  percept-report results.nc -o report.html\n\n"
       "Exit status: 0 done, 2 bad usage or input, 1 other failure, 75 stopped early with work "
       "saved.");
}

static void print_option(char letter, const char *name, const char *value, const char *help) {
  const char short_form[] = {'-', letter, ',', ' ', '\0'};
  g_autofree char *form = g_strconcat(letter ? short_form : "", "--", name, " ", value, NULL);
  printf("  %-26s  %s\n", form, help);
}

static void print_model_options(const Model *model) {
  if (model->options) printf("\nFor a %s model:\n", model->name);
  for (const Option *option = model->options; option && option->name; option++)
    print_option(0, option->name, option->value, option->help);
}

void command_print_help(const Command *command) {
  printf("Usage: percept %s %s%s\n\n%s.\n%s\n%s", command->name, command->arguments,
         command->options ? " [OPTION]..." : "", command->summary, command->details,
         command->options ? "\nOptions:\n" : "");
  for (const GOptionEntry *option = command->options; option && option->long_name; option++)
    print_option(option->short_name, option->long_name, option->arg_description,
                 option->description);
  for (const Model *const *model = MODELS; command->take_model_option && *model; model++)
    print_model_options(*model);
}

static void print_keys(const Key *keys) {
  for (const Key *key = keys; key->name; key++) {
    g_autofree char *accepted = key_describe(key);
    printf(markdown ? "| `%s` | `%s` | %s | %s%s%s |\n"
                    : "  %s: %s\n      Takes %s.\n      %s%s%s\n",
           key->name, key->fallback, accepted, key->help, key->test ? " Test key." : "",
           key->fixed ? " Cannot be varied." : "");
  }
}

static void print_output(const Output *output) {
  const char *const leading[] = {[PER_RUN] = "..., run",
                                 [PER_DETAIL_RUN] = "..., detail_run",
                                 [PER_CELL] = "...",
                                 [RAGGED] = ""};
  g_autoptr(GString) form = g_string_new(NULL);
  g_string_printf(form, "%s(%s", output->name, leading[output->layout]);
  for (int a = 0; a < 2 && output->axes[a]; a++)
    g_string_append_printf(form, "%s%s", output->layout == RAGGED ? "" : ", ", output->axes[a]);
  g_autoptr(GString) help = g_string_new(output->help);
  if (output->units && !g_str_equal(output->units, "1"))
    g_string_append_printf(help, " (%s)", output->units);
  if (markdown) g_string_replace(help, "|", "\\|", 0);
  printf(markdown ? "| `%s)` | %s |\n" : "  %s)\n      %s\n", form->str, help->str);
}

static void print_model(const Model *model) {
  if (markdown) printf("\n## Model `%s`\n\n", model->name);
  printf("%s.\n\n%s\n", model->help,
         markdown ? "| Key | Default | Takes | Meaning |\n| --- | --- | --- | --- |"
                  : "Keys, with their defaults:");
  print_keys(COMMON_KEYS);
  print_keys(DESIGN_KEYS);
  for (const Key *const *table = model->keys; *table; table++) print_keys(*table);
  puts(markdown ? "\n| Variable (`...` is the factors) | Meaning |\n| --- | --- |"
                : "\nVariables (... is the factors):");
  for (const Output *output = model->outputs; output->name; output++) print_output(output);
}

static void print_reference(void) {
  puts("# Reference\n\nThis page is the output of `percept help --markdown`.");
  for (const Model *const *model = MODELS; *model; model++) print_model(*model);
  for (const Command *const *command = COMMANDS; *command; command++) {
    printf("\n## `percept %s`\n\n```text\n", (*command)->name);
    command_print_help(*command);
    puts("```");
  }
}

static Status run(char **arguments) {
  const Command *command = arguments[0] ? command_find(arguments[0]) : NULL;
  const Model *model = NULL;
  if (command) return command_print_help(command), PERCEPT_OK;
  if (!arguments[0]) return (markdown ? print_reference : print_overview)(), PERCEPT_OK;
  TRY(find_model(arguments[0], &model));
  print_model(model);
  return PERCEPT_OK;
}

static const GOptionEntry OPTIONS[] = {
    FLAG_OPTION("markdown", &markdown, "Print the reference as Markdown"), {0}};

const Command HELP_COMMAND = {"help",
                              "[COMMAND|letters|cohort]",
                              "Describe a command, or a model's keys and variables",
                              "With no argument, it lists the commands.",
                              OPTIONS,
                              0,
                              1,
                              FIRST_RANK,
                              run};
