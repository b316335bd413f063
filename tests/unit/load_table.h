#pragma once

#include "tables/table.h"

/* Parses a table and finds the column of each role. */
static inline Status table_load(const char *path, const char *text, HeaderRule rule,
                                const Role *roles, int role_count, Table **table) {
  TRY(table_parse(path, text, rule, table));
  return table_assign(*table, roles, role_count);
}
