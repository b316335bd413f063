/* The outcome of every percept call that can fail. */
#ifndef PERCEPT_STATUS_H
#define PERCEPT_STATUS_H

/* The values are also the exit statuses of the `percept` program. */
typedef enum {
  PERCEPT_OK = 0,
  PERCEPT_FAILED = 1,    /* the system let us down: a full disk, a library error */
  PERCEPT_BAD_INPUT = 2, /* a study, option or input file is wrong */
  PERCEPT_STOPPED = 75   /* stopped early; finished work is saved */
} PerceptStatus;

#endif
