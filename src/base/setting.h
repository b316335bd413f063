#pragma once

#include "base/error.h"

/* Divides "KEY=VALUE"; `*value` points into it. */
static inline Status setting_split(const char *setting, char **name, const char **value) {
  const char *sign = strchr(setting, '=');
  REQUIRE(sign, "expected KEY=VALUE");
  *name = g_strstrip(g_strndup(setting, sign - setting));
  *value = sign + 1;
  return PERCEPT_OK;
}
