/* The options of `correlate` that name human data, and say how to read it. */
#pragma once

#include "analysis/human.h"
#include "cli/command.h"

extern HumanOptions human_options;
extern char *human_matrix, *matrix_kind;

#define HUMAN_OPTIONS                                                                              \
  TEXT_OPTION("human", 0, &human_options.path, "FILE",                                             \
              "People's times for letters or words: means, or trials"),                            \
      TEXT_OPTION("item-column", 0, &human_options.item, "NAME",                                   \
                  "Its column of letters or words"),                                               \
      TEXT_OPTION("time-column", 0, &human_options.time, "NAME",                                   \
                  "Its column of times, or of immediate naming times"),                            \
      TEXT_OPTION("delayed-column", 0, &human_options.delayed, "NAME",                             \
                  "Its column of delayed naming times"),                                           \
      TEXT_OPTION("participant-column", 0, &human_options.participant, "NAME",                     \
                  "Its column of participants"),                                                   \
      TEXT_OPTION("accuracy-column", 0, &human_options.accuracy, "NAME",                           \
                  "Its column that marks correct trials, or none"),                                \
      TEXT_OPTION("nonpositive-times", 0, &human_options.nonpositive, "RULE",                      \
                  "drop or keep its times of 0 and below"),                                        \
      TEXT_OPTION("encoding", 0, &human_options.encoding, "NAME",                                  \
                  "The encoding of human data, such as utf-16"),                                   \
      LIST_OPTION("where", &human_options.filters, "COLUMN=VALUE", "Use only these rows of it"),   \
      TEXT_OPTION("human-matrix", 0, &human_matrix, "FILE",                                        \
                  "People's dissimilarities or confusions between letters"),                       \
      TEXT_OPTION("matrix-kind", 0, &matrix_kind, "KIND",                                          \
                  "dissimilarity, similarity or confusion")

/* Reads the table of --human, and says on standard error how. */
Status read_human(Human **human);
