#include "cli/command.h"

#include "percept/percept.h"

const Command *const COMMANDS[] = {
    &RUN_COMMAND,    &PLAN_COMMAND,  &SUMMARY_COMMAND, &EXPORT_COMMAND, &CORRELATE_COMMAND,
    &DECODE_COMMAND, &MERGE_COMMAND, &INIT_COMMAND,    &HELP_COMMAND,   NULL};

char **study_sets, **study_factors;

const Command *command_find(const char *name) {
  const Command *const *command = COMMANDS;
  while (*command && !g_str_equal((*command)->name, name)) command++;
  return *command;
}

static void add_model_options(GOptionContext *parser, const Model *model, GOptionArgFunc take) {
  for (const Option *option = model->options; option && option->name; option++) {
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
  for (const Model *const *model = MODELS; command->take_model_option && *model; model++)
    add_model_options(parser, *model, command->take_model_option);
  return parser;
}

Status find_model(const char *name, const Model **model) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (const Model *const *m = MODELS; (*model = *m); m++) {
    if (g_ascii_strcasecmp((*m)->name, name) == 0) return PERCEPT_OK;
    g_string_append_printf(known, "%s%s", known->len ? " and " : "", (*m)->name);
  }
  return BAD_INPUT("there is no model '%s'; the models are %s", name, known->str);
}

bool is_first_rank(void) {
  int running = 0;
  MPI_Initialized(&running);
  return !running || comm_rank(MPI_COMM_WORLD) == 0;
}

static Status apply(Study *study, const char *setting, bool varies) {
  g_autofree char *key = NULL;
  const char *value = NULL;
  TRY(study_split_setting(setting, &key, &value));
  if (!varies) return percept_study_set(study, key, value);
  g_auto(GStrv) levels = g_strsplit(value, ",", -1);
  return percept_study_vary(study, key, (const char *const *)levels);
}

Status command_open_study(const char *path, Study **study) {
  TRY(percept_study_open(path, study));
  for (char **vary = study_factors; vary && *vary; vary++)
    TRY_AT(apply(*study, *vary, true), "--vary %s: ", *vary);
  for (char **set = study_sets; set && *set; set++)
    TRY_AT(apply(*study, *set, false), "--set %s: ", *set);
  return PERCEPT_OK;
}

Status command_open_results(const char *path, Results **results) {
  TRY(results_open(path, MODELS, results));
  const char *shard = bundle_text((*results)->manifest, "shard");
  const int done = (*results)->finished_count, all = design_jobs((*results)->study);
  if ((*results)->unread_journal)
    fprintf(stderr, "%s holds other runs than %s, and was not read.\n", (*results)->unread_journal,
            path);
  if (shard[0])
    fprintf(stderr, "%s is part %s%s: it has %d of the study's %d runs.\n", path, shard,
            (*results)->from_journal ? ", unfinished" : "", done, all);
  else if ((*results)->from_journal)
    fprintf(stderr, "%s is unfinished: %d of %d runs are done (%.0f%%).\n", path, done, all,
            100.0 * done / all);
  return PERCEPT_OK;
}
