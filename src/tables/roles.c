/* Which column of a table has which role. */
#include <math.h>

#include "base/text.h"
#include "tables/table.h"

#define YES_CODES "true t yes y vrai oui wahr ja waar verdadero"
#define NO_CODES "false f no n faux non falsch nein onwaar falso"
#define UNITS "ms msec millisec milliseconds s sec secs seconds"

/* The words of a name, folded, without a number such as that of 2_phon. `bare` also drops a unit.
 */
static GPtrArray *name_words(const char *name, bool bare) {
  const size_t digits = strspn(name, "0123456789");
  if (digits && name[digits] == '_') name += digits;
  g_autoptr(GString) spaced = g_string_new(NULL);
  for (const char *at = name; *at && !(bare && strchr("([", *at)); at++) {
    if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
      g_string_append_c(spaced, ' ');
    g_string_append_c(spaced, strchr("'-", *at) ? ' ' : *at);
  }
  GPtrArray *words = text_words(spaced->str);
  if (bare && words->len > 1 && text_listed(UNITS, words->pdata[words->len - 1]))
    g_ptr_array_remove_index(words, words->len - 1);
  return words;
}

static char *plain_name(const char *name, bool bare) {
  g_autoptr(GPtrArray) words = name_words(name, bare);
  g_ptr_array_add(words, NULL);
  return g_strjoinv("", (char **)words->pdata);
}

bool table_is_named(const Table *table, int column, const char *names) {
  if (!table->header) return false;
  const char *name = table->header[column];
  if (!name[0]) return text_listed(names, "-");
  g_autofree char *whole = plain_name(name, false);
  g_autofree char *bare = plain_name(name, true);
  if (text_listed(names, whole) || text_listed(names, bare)) return true;
  g_autoptr(GPtrArray) words = name_words(name, true);
  if (!words->len) return false;
  g_autofree char *first = g_strconcat(words->pdata[0], "*", NULL);
  g_autofree char *last = g_strconcat("*", words->pdata[words->len - 1], NULL);
  return text_listed(names, first) || text_listed(names, last);
}

int table_first_named(const Table *table, const char *names) {
  for (int c = 0; c < table->columns; c++)
    if (table_is_named(table, c, names)) return c;
  return -1;
}

void table_append_name(GString *text, const Table *table, int column) {
  if (table->header && table->header[column][0])
    g_string_append_printf(text, "'%s'", table->header[column]);
  else
    g_string_append_printf(text, "column %d", column + 1);
}

char *table_outline(const Table *table) {
  enum { MOST_SHOWN = 60 };
  GString *text = g_string_new(table->header ? "the header has: " : "the first row has: ");
  for (int c = 0; c < MIN(table->columns, MOST_SHOWN); c++)
    g_string_append_printf(text, "%s%s", c ? ", " : "",
                           table->header ? table->header[c] : table_cell(table, 0, c));
  if (table->columns > MOST_SHOWN) g_string_append(text, ", ...");
  return g_string_free(text, FALSE);
}

/* Counts the columns that match as written, or else loosely, or else by position. */
static int look_up(const Table *table, const char *name, int *column) {
  enum { AS_WRITTEN, PLAIN, WITHOUT_UNIT, WAYS };
  g_autofree char *wanted = plain_name(name, false);
  int matches = 0;
  for (int way = 0; table->header && way < WAYS && !matches; way++)
    for (int c = 0; c < table->columns; c++) {
      g_autofree char *plain = plain_name(table->header[c], way == WITHOUT_UNIT);
      const bool same = way == AS_WRITTEN ? g_str_equal(table->header[c], name)
                                          : wanted[0] && g_str_equal(plain, wanted);
      if (same) *column = c;
      matches += same;
    }
  guint64 position = 0;
  if (matches || !g_ascii_string_to_unsigned(name, 10, 1, table->columns, &position, NULL))
    return matches;
  *column = (int)position - 1;
  return 1;
}

Status table_column(const Table *table, const char *name, const char *setting, int *column) {
  const int matches = look_up(table, name, column);
  g_autofree char *outline = table_outline(table);
  REQUIRE(matches, "%s: no column '%s' for %s; %s", table->path, name, setting, outline);
  REQUIRE(matches == 1, "%s: two columns are called '%s'; give %s a position", table->path, name,
          setting);
  return PERCEPT_OK;
}

static bool read_flag(const Role *role, const char *cell, double *flag) {
  if (table_to_number(cell, flag)) return *flag == 0 || *flag == 1;
  g_autofree char *code = g_strdelimit(text_fold(cell), " -", '_');
  const bool yes = text_listed(YES_CODES, code) || (role->yes && text_listed(role->yes, code));
  const bool no = text_listed(NO_CODES, code) || (role->no && text_listed(role->no, code));
  *flag = yes ? 1 : no ? 0 : NAN;
  return yes || no || table_is_missing(cell);
}

/* Whether most of a column's values are of the role's type. Reading it reports the others. */
static bool fits(const Table *table, const Role *role, int column) {
  enum { ENOUGH = 200 };
  if (role->type == ROLE_NUMBER) return table_holds_numbers(table, column);
  int filled = 0, fitting = 0;
  for (int row = 0; row < table->rows && filled < ENOUGH; row++) {
    const char *cell = table_cell(table, row, column);
    double flag = 0;
    if (role->type == ROLE_FLAG ? table_is_missing(cell) : !cell[0]) continue;
    filled++;
    fitting += role->type == ROLE_FLAG ? read_flag(role, cell, &flag)
                                       : role->type == ROLE_LABEL || !table_is_number(cell);
  }
  return role->type == ROLE_FLAG ? 4 * fitting > 3 * filled : 2 * fitting > filled;
}

static bool is_taken(const Table *table, int column) {
  for (int role = 0; role < table->role_count; role++)
    if (table->column_of[role] == column) return true;
  return false;
}

static bool is_empty(const Table *table, int column) {
  for (int row = 0; row < table->rows; row++)
    if (!table_is_missing(table_cell(table, row, column))) return false;
  return true;
}

static bool same_values(const Table *table, const Role *role, int one, int other) {
  for (int row = 0; row < table->rows; row++) {
    const char *a = table_cell(table, row, one), *b = table_cell(table, row, other);
    double x = 0, y = 0;
    if (g_str_equal(a, b)) continue;
    if (role->type != ROLE_FLAG || !read_flag(role, a, &x) || !read_flag(role, b, &y) || x != y)
      return false;
  }
  return true;
}

/* Whether a column's name starts as that of one with a role does: Target.ACC beside Target.RT. */
static bool shares_prefix_with_taken(const Table *table, int column) {
  const char *name = table->header[column];
  const char *mark = strrchr(name, strchr(name, '.') ? '.' : '_');
  for (int role = 0; mark && role < table->role_count; role++)
    if (table_has(table, role) &&
        strncmp(table->header[table->column_of[role]], name, mark - name + 1) == 0)
      return true;
  return false;
}

static Status refuse(const Table *table, const Role *role, const char *finding) {
  if (!role->setting)
    return BAD_INPUT("%s: %s; call just one column '%.*s'", table->path, finding,
                     (int)strcspn(role->names, " |"), role->names);
  return BAD_INPUT("%s: %s; name the column with %s%s", table->path, finding, role->setting,
                   table->header ? "" : ", by its position");
}

static Status choose_one(const Table *table, const Role *role, GArray *candidates, int *column) {
  const int *list = (const int *)candidates->data;
  g_autoptr(GString) finding = g_string_new(NULL);
  g_string_printf(finding, "two columns or more could hold the %s:", role->meaning);
  int siblings = 0, sibling = -1;
  bool alike = true;
  for (guint i = 0; i < candidates->len; i++) {
    alike = alike && (i == 0 || same_values(table, role, list[0], list[i]));
    table_append_name(g_string_append(finding, i ? ", " : " "), table, list[i]);
    if (!shares_prefix_with_taken(table, list[i])) continue;
    siblings++;
    sibling = list[i];
  }
  if (!alike && siblings != 1) return refuse(table, role, finding->str);
  *column = alike ? list[0] : sibling;
  return PERCEPT_OK;
}

/* A column of the usual name whose values do not fit is taken last, so that reading it says why. */
static Status find_by_name(const Table *table, const Role *role, int *column) {
  g_auto(GStrv) groups = g_strsplit(role->names, "|", -1);
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(int));
  for (int must_fit = 1; must_fit >= 0; must_fit--)
    for (char **names = groups; *names; names++) {
      for (int c = 0; c < table->columns; c++) {
        if (is_taken(table, c) || !table_is_named(table, c, *names)) continue;
        if (role->is_other && role->is_other(table, c)) continue;
        const bool usable = must_fit
                                ? fits(table, role, c)
                                : table->header[c][0] && (role->required || !is_empty(table, c));
        if (usable) g_array_append_val(candidates, c);
      }
      if (candidates->len) return choose_one(table, role, candidates, column);
    }
  return PERCEPT_OK;
}

/* For a table without a header: the required roles of a type take the columns of that type in
   order, unless there are more such columns than roles. */
static void find_by_type(Table *table, RoleType type) {
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(int));
  const Role any = {.type = type};
  for (int c = 0; c < table->columns; c++)
    if (!is_taken(table, c) && fits(table, &any, c)) g_array_append_val(columns, c);
  if (type == ROLE_NUMBER && columns->len > 1 &&
      table_counts_rows(table, g_array_index(columns, int, 0)))
    g_array_remove_index(columns, 0);
  guint wanted = 0, next = 0;
  for (int r = 0; r < table->role_count; r++)
    wanted += table->roles[r].type == type && table->roles[r].required && !table_has(table, r);
  for (int r = 0; r < table->role_count && next < columns->len && columns->len <= wanted; r++)
    if (table->roles[r].type == type && table->roles[r].required && !table_has(table, r))
      table->column_of[r] = g_array_index(columns, int, next++);
}

static bool names_a_column(const Role *role) {
  return role->chosen && !text_listed("auto none", role->chosen);
}

bool table_took_choice(const Table *table, int role) {
  int column = -1;
  return names_a_column(&table->roles[role]) && look_up(table, table->roles[role].chosen, &column);
}

Status table_assign(Table *table, const Role *roles, int role_count) {
  g_free(table->roles);
  table->roles = g_memdup2(roles, role_count * sizeof *roles);
  table->role_count = role_count;
  table->column_of = g_renew(int, table->column_of, role_count);
  for (int r = 0; r < role_count; r++) table->column_of[r] = -1;
  for (int r = 0; r < role_count; r++) {
    if (!names_a_column(&roles[r]) || (roles[r].shared_setting && !table_took_choice(table, r)))
      continue;
    TRY(table_column(table, roles[r].chosen, roles[r].setting ? roles[r].setting : roles[r].meaning,
                     &table->column_of[r]));
  }
  if (!table->header) {
    find_by_type(table, ROLE_TEXT);
    find_by_type(table, ROLE_NUMBER);
  }
  for (int r = 0; r < role_count; r++) {
    const bool sought = table->header && !table_has(table, r) && g_strcmp0(roles[r].chosen, "none");
    if (sought) TRY(find_by_name(table, &roles[r], &table->column_of[r]));
    if (table_has(table, r) || !roles[r].required) continue;
    g_autofree char *outline = table_outline(table);
    g_autofree char *finding =
        g_strdup_printf("no column of %s can be told; %s", roles[r].meaning, outline);
    return refuse(table, &roles[r], finding);
  }
  return PERCEPT_OK;
}

Status table_load(const char *path, const char *text, HeaderRule rule, const Role *roles,
                  int role_count, Table **table) {
  TRY(table_parse(path, text, rule, table));
  return table_assign(*table, roles, role_count);
}

const char *table_text(const Table *table, int row, int role) {
  if (!table_has(table, role)) return "";
  const char *cell = table_cell(table, row, table->column_of[role]);
  return table->roles[role].verbatim ? cell : table_unguarded(table, cell);
}

Status table_values(const Table *table, int role, double **values) {
  const Role *declared = &table->roles[role];
  *values = NULL;
  if (!table_has(table, role)) return PERCEPT_OK;
  if (declared->type != ROLE_FLAG) return table_numbers(table, table->column_of[role], values);
  *values = g_new0(double, table->rows + 1);
  for (int row = 0; row < table->rows; row++) {
    const char *cell = table_text(table, row, role);
    if (read_flag(declared, cell, &(*values)[row])) continue;
    g_autoptr(GString) name = g_string_new(NULL);
    table_append_name(name, table, table->column_of[role]);
    return BAD_INPUT("%s:%d: '%s' in %s is no known code of %s; write 1 or 0%s%s%s", table->path,
                     table_line(table, row), cell, name->str, declared->meaning,
                     declared->setting ? ", or set " : "",
                     declared->setting ? declared->setting : "",
                     declared->setting ? " to another column or to none" : "");
  }
  return PERCEPT_OK;
}

char *table_reading(const Table *table) {
  GString *text = g_string_new(NULL);
  for (int r = 0; r < table->role_count; r++) {
    if (!table_has(table, r)) continue;
    g_string_append_printf(text, "%s%s from ", text->len ? ", " : "", table->roles[r].meaning);
    table_append_name(text, table, table->column_of[r]);
  }
  if (table->dropped->len) g_string_append_printf(text, "; rows left out: %s", table->dropped->str);
  return g_string_free(text, FALSE);
}
