#include "cli/command.h"

#include "base/comm.h"
#include "base/setting.h"

const Command *const COMMANDS[] = {&RUN_COMMAND,
                                   &PLAN_COMMAND,
                                   &SUMMARY_COMMAND,
                                   &EXPORT_COMMAND,
                                   &CORRELATE_COMMAND,
                                   &DECODE_COMMAND,
                                   &SERVE_COMMAND,
                                   &MERGE_COMMAND,
                                   &INIT_COMMAND,
                                   &HELP_COMMAND,
                                   NULL};

char **study_sets, **study_factors;

const Command *command_find(const char *name) {
  const Command *const *command = COMMANDS;
  while (*command && !g_str_equal((*command)->name, name)) command++;
  return *command;
}

static void add_model_options(GOptionContext *parser, int kind, GOptionArgFunc take) {
  for (const PerceptModelOption *option = percept_kind_options(kind); option->name; option++) {
    const GOptionEntry entries[] = {
        {.long_name = option->name,
         .flags = option->value ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
         .arg = G_OPTION_ARG_CALLBACK,
         .arg_data = (void *)take},
        {0}};
    g_option_context_add_main_entries(parser, entries, NULL);
  }
}

GOptionContext *command_parser(const Command *command) {
  GOptionContext *parser = g_option_context_new(NULL);
  g_option_context_set_help_enabled(parser, FALSE);
  if (command->options) g_option_context_add_main_entries(parser, command->options, NULL);
  for (int kind = 0; command->take_model_option && percept_kind_name(kind); kind++)
    add_model_options(parser, kind, command->take_model_option);
  return parser;
}

bool is_first_rank(void) {
  int running = 0;
  MPI_Initialized(&running);
  return !running || comm_rank(MPI_COMM_WORLD) == 0;
}

static Status apply(PerceptStudy *study, const char *setting, bool varies) {
  g_autofree char *key = NULL;
  const char *value = NULL;
  TRY(setting_split(setting, &key, &value));
  if (!varies) return percept_study_set(study, key, value);
  g_auto(GStrv) levels = g_strsplit(value, ",", -1);
  return percept_study_vary(study, key, (const char *const *)levels);
}

Status command_open_study(const char *path, PerceptStudy **study) {
  TRY(percept_study_open(path, study));
  for (char **vary = study_factors; vary && *vary; vary++)
    TRY_AT(apply(*study, *vary, true), "--vary %s: ", *vary);
  for (char **set = study_sets; set && *set; set++)
    TRY_AT(apply(*study, *set, false), "--set %s: ", *set);
  return PERCEPT_OK;
}
