/* What the commands share. They parse and print; the work is behind the public interface. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "percept/percept.h"

/* Who runs a command. MPI is started only where it is needed, since that takes time. */
typedef enum { FIRST_RANK, EVERY_RANK_IF_LAUNCHED, EVERY_RANK } Ranks;

typedef struct {
  const char *name, *arguments, *summary, *details;
  const GOptionEntry *options;
  int fewest, most; /* arguments besides the options */
  Ranks ranks;
  Status (*run)(char **arguments);
  GOptionArgFunc take_model_option; /* NULL unless the command has the models' own options too */
} Command;

extern const Command RUN_COMMAND, PLAN_COMMAND, SUMMARY_COMMAND, EXPORT_COMMAND, CORRELATE_COMMAND,
    DECODE_COMMAND, SERVE_COMMAND, MERGE_COMMAND, INIT_COMMAND, HELP_COMMAND;
/* Ends with NULL. */
extern const Command *const COMMANDS[];

/* Values are taken as file names, which GLib does not convert from the locale. */
#define TEXT_OPTION(name, letter, target, value, help)                                             \
  { name, letter, 0, G_OPTION_ARG_FILENAME, target, help, value }
#define LIST_OPTION(name, target, value, help)                                                     \
  { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, value }
#define INT_OPTION(name, target, help)                                                             \
  { name, 0, 0, G_OPTION_ARG_INT, target, help, "N" }
#define REAL_OPTION(name, target, value, help)                                                     \
  { name, 0, 0, G_OPTION_ARG_DOUBLE, target, help, value }
#define FLAG_OPTION(name, target, help)                                                            \
  { name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL }

/* NULL if there is none. */
const Command *command_find(const char *name);
GOptionContext *command_parser(const Command *command);
void command_print_help(const Command *command);
void print_overview(void);
bool is_first_rank(void);

extern char **study_sets, **study_factors;
#define STUDY_OPTIONS                                                                              \
  LIST_OPTION("set", &study_sets, "KEY=VALUE", "Fix a key, even one that the study varies"),       \
      LIST_OPTION("vary", &study_factors, "KEY=A,B,C", "Make a key a factor with these levels")
/* Collective: the study file with those options applied. */
Status command_open_study(const char *path, PerceptStudy **study);
