/* One error convention: return a Status, and leave the reason in a per-process message. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "percept/status.h"

typedef PerceptStatus Status;

void error_set(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Puts context, such as "file:line: ", in front of the current message. */
void error_prefix(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *error_message(void);

#define FAILURE(status, ...) (error_set(__VA_ARGS__), (status))
#define BAD_INPUT(...) FAILURE(PERCEPT_BAD_INPUT, __VA_ARGS__)

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const Status tried = (call);                                                                   \
    if (tried != PERCEPT_OK) return tried;                                                         \
  } while (0)

/* As TRY, and says where the failure happened. */
#define TRY_AT(call, ...)                                                                          \
  do {                                                                                             \
    const Status tried = (call);                                                                   \
    if (tried == PERCEPT_OK) break;                                                                \
    error_prefix(__VA_ARGS__);                                                                     \
    return tried;                                                                                  \
  } while (0)

/* A condition on the user's input. */
#define REQUIRE(condition, ...)                                                                    \
  do {                                                                                             \
    if (!(condition)) return BAD_INPUT(__VA_ARGS__);                                               \
  } while (0)

/* A condition on the system. */
#define ENSURE(condition, ...)                                                                     \
  do {                                                                                             \
    if (!(condition)) return FAILURE(PERCEPT_FAILED, __VA_ARGS__);                                 \
  } while (0)
