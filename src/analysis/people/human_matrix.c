#include "analysis/people/human_matrix.h"

#include <math.h>

#include "base/text.h"
#include "stats/correlation.h"
#include "tables/matrix_table.h"

enum { MOST_ITEMS = 4096 };

bool is_item_matrix(const char *path, const char *text, const char *const *labels) {
  g_autoptr(Table) table = NULL;
  if (table_parse(path, text, HEADER_ALWAYS, &table) != PERCEPT_OK) return false;
  int across = 0, down = 0;
  for (int c = 0; c < table->columns; c++) across += text_find(table->header[c], labels) >= 0;
  if (across < FEWEST_ITEMS || 2 * across <= table->columns) return false;
  for (int row = 0; row < table->rows; row++)
    down += text_find(table_cell(table, row, 0), labels) >= 0 ||
            text_find(table_cell(table, row, table->columns - 1), labels) >= 0;
  return down >= FEWEST_ITEMS;
}

typedef struct {
  const char *const *labels;
  bool common_only;
  GPtrArray *written; /* each label as the file has it */
} Finder;

static Status find_letter(const char *label, const void *context, int *index) {
  const Finder *finder = context;
  *index = text_find(label, finder->labels);
  REQUIRE(*index >= 0 || finder->common_only,
          "unknown letter '%s'; --common-letters leaves such letters out", label);
  if (*index >= 0 && !finder->written->pdata[*index])
    finder->written->pdata[*index] = g_strdup(label);
  return PERCEPT_OK;
}

/* The kind that the file's name, title or header states, if they state just one. */
static const char *stated_kind(const char *path, const char *text) {
  static const char *const KINDS[][2] = {
      {"dissimilarity", "dissim dissimilarity dissimilarities dist distance distances rdm"},
      {"similarity", "similarity similarities"},
      {"confusion", "confusion confusions"}};
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *heading = g_strdup_printf("%s %.*s", name, (int)strcspn(text, "\n"), text);
  g_autofree char *valid = g_utf8_make_valid(g_strdelimit(heading, "-0123456789", ' '), -1);
  g_autoptr(GPtrArray) words = text_words(valid);
  const char *stated = NULL;
  for (size_t k = 0; k < G_N_ELEMENTS(KINDS); k++)
    for (guint w = 0; w < words->len; w++) {
      if (!text_listed(KINDS[k][1], words->pdata[w])) continue;
      if (stated && stated != KINDS[k][0]) return NULL;
      stated = KINDS[k][0];
    }
  return stated;
}

/* How far the totals of the rows, or else of the columns, differ, as a share of the largest. */
static double unevenness(const double *values, size_t n, bool of_rows) {
  double least = INFINITY, most = -INFINITY;
  for (size_t a = 0; a < n; a++) {
    const Spread line = spread_of(values + (of_rows ? a * n : a), (int)n, of_rows ? 1 : n);
    least = fmin(least, line.mean * line.n);
    most = fmax(most, line.mean * line.n);
  }
  return (most - least) / most;
}

/* What a matrix's values say of its kind. */
typedef struct {
  bool large_diagonal, small_diagonal, even_diagonal, symmetric, even_rows;
} Shape;

static Shape shape_of(const double *values, size_t n) {
  double least = INFINITY, most = -INFINITY, least_pair = INFINITY;
  Shape shape = {.symmetric = true};
  for (size_t a = 0; a < n; a++) {
    least = fmin(least, values[a * n + a]);
    most = fmax(most, values[a * n + a]);
    for (size_t b = 0; b < n; b++) {
      if (a != b) least_pair = fmin(least_pair, values[a * n + b]);
      if (fabs(values[a * n + b] - values[b * n + a]) > 1e-6) shape.symmetric = false;
    }
  }
  const double diagonal = spread_of(values, (int)n, n + 1).mean;
  shape.large_diagonal = diagonal > spread_of(values, (int)(n * n), 1).mean;
  shape.small_diagonal = diagonal <= least_pair;
  shape.even_diagonal = least == most;
  shape.even_rows = unevenness(values, n, true) < 0.02;
  return shape;
}

static Status tell_kind(const char *path, const char *text, Shape shape, const char **kind,
                        const char **evidence) {
  *kind = stated_kind(path, text);
  *evidence = "as its name or heading says";
  if (*kind && !(shape.large_diagonal && g_str_equal(*kind, "dissimilarity"))) return PERCEPT_OK;
  const char *doubt = *kind ? "it is called dissimilarities but has a large diagonal"
                            : "its diagonal is blank, or could be a filler";
  REQUIRE(!*kind && (shape.large_diagonal || (shape.small_diagonal && shape.symmetric)),
          "%s: its kind cannot be told, since %s; give --matrix-kind dissimilarity, similarity or "
          "confusion",
          path, doubt);
  if (!shape.large_diagonal) {
    *kind = "dissimilarity";
    *evidence = "since it is symmetric and least on the diagonal";
  } else if (shape.even_diagonal && shape.symmetric && !shape.even_rows) {
    *kind = "similarity";
    *evidence = "since it is symmetric with one large value on the diagonal";
  } else {
    *kind = "confusion";
    *evidence = "since its diagonal is large";
  }
  return PERCEPT_OK;
}

static bool has_row(const double *values, size_t n, size_t item) {
  return spread_of(values + item * n, (int)n, 1).n > 0;
}

static bool has_item(const double *values, size_t n, size_t item) {
  return has_row(values, n, item) || spread_of(values + item, (int)n, n).n > 0;
}

/* Whether no pair has a value in both orders, and all have one. The letters may be in any order. */
static bool is_triangle(const double *values, size_t n) {
  size_t pairs = 0, given = 0;
  for (size_t a = 0; a < n; a++)
    for (size_t b = 0; b < a; b++) {
      if (!isnan(values[a * n + b] + values[b * n + a])) return false;
      given += !isnan(values[a * n + b]) || !isnan(values[b * n + a]);
    }
  for (size_t a = 0, present = 0; a < n; a++)
    if (has_item(values, n, a)) pairs += present++;
  return given == pairs;
}

/* Printed confusions leave out their zeros or, once made symmetric, one triangle. Beside written
   zeros, an empty cell is missing. */
static void fill_empty_cells(double *values, size_t n, GString *reading) {
  const bool triangle = is_triangle(values, n);
  bool has_zeros = false;
  for (size_t i = 0; i < n * n; i++) has_zeros |= values[i] == 0 && i / n != i % n;
  g_autofree bool *present = g_new0(bool, n);
  for (size_t a = 0; a < n; a++) present[a] = has_item(values, n, a);
  int empty = 0;
  for (size_t a = 0; a < n; a++) {
    if (!triangle && !has_row(values, n, a)) continue;
    for (size_t b = 0; b < n; b++) {
      if (a == b || !present[a] || !present[b] || !isnan(values[a * n + b])) continue;
      values[a * n + b] = triangle ? values[b * n + a] : has_zeros ? NAN : 0;
      empty++;
    }
  }
  if (triangle)
    g_string_append(reading, "; its one triangle stands for both");
  else if (empty)
    g_string_append_printf(reading, "; empty cells %s: %d",
                           has_zeros ? "left out, since others hold 0" : "taken for 0", empty);
}

/* Each stimulus is shown equally often, or its responses are shares, so its totals are alike. */
static bool put_stimuli_in_rows(double *values, size_t n) {
  if (!(unevenness(values, n, false) < 0.02 && unevenness(values, n, true) > 0.05)) return false;
  for (size_t a = 0; a < n; a++)
    for (size_t b = 0; b < a; b++) {
      const double below = values[a * n + b];
      values[a * n + b] = values[b * n + a];
      values[b * n + a] = below;
    }
  return true;
}

static Status make_shares(const char *path, const char *const *labels, size_t n, double *values) {
  for (size_t a = 0; a < n; a++) {
    const Spread row = spread_of(values + a * n, (int)n, 1);
    for (size_t b = 0; b < n; b++) {
      REQUIRE(!(values[a * n + b] < 0), "%s: the confusions of '%s' with '%s' are negative", path,
              labels[a], labels[b]);
      values[a * n + b] /= row.mean * row.n;
    }
  }
  return PERCEPT_OK;
}

/* Makes rows of shares, and adds what it took to the reading. */
static Status settle_confusions(const char *path, const char *const *labels, size_t n,
                                double *values, GString *reading) {
  fill_empty_cells(values, n, reading);
  if (put_stimuli_in_rows(values, n))
    g_string_append(reading, "; the stimuli are its columns, whose totals are alike");
  int lacking = 0;
  for (size_t a = 0; a < n; a++) lacking += has_row(values, n, a) && !(values[a * n + a] > 0);
  if (lacking)
    g_string_append_printf(
        reading,
        "; rows without correct responses, so that their shares are of the errors alone: %d",
        lacking);
  return make_shares(path, labels, n, values);
}

static double *both_orders_averaged(const double *values, size_t n, double sign) {
  double *means = g_malloc_n(n * n, sizeof *means);
  for (size_t a = 0; a < n; a++)
    for (size_t b = 0; b < n; b++) {
      const double pair[] = {values[a * n + b], values[b * n + a]};
      means[a * n + b] = a == b ? NAN : sign * spread_of(pair, 2, 1).mean;
    }
  return means;
}

Status human_matrix_parse(const char *path, const char *text, const char *kind,
                          const char *const *labels, bool common_only, HumanMatrix **parsed) {
  HumanMatrix *self = g_new0(HumanMatrix, 1);
  *parsed = self;
  const size_t n = g_strv_length((char **)labels);
  REQUIRE(!kind || text_listed("dissimilarity similarity confusion", kind),
          "--matrix-kind must be dissimilarity, similarity or confusion, not '%s'", kind);
  REQUIRE(n <= MOST_ITEMS, "a matrix of %zu items is over the limit of %d", n, MOST_ITEMS);
  g_autofree double *values = NULL;
  g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(written, (int)n + 1);
  TRY(matrix_table_parse(path, text, (int)n, find_letter, &(Finder){labels, common_only, written},
                         &values));
  for (size_t a = 0; a < n; a++) {
    REQUIRE(has_item(values, n, a) || common_only,
            "%s: missing letter '%s'; --common-letters compares the rest", path, labels[a]);
    if (!written->pdata[a]) written->pdata[a] = g_strdup("");
  }
  const char *evidence = "as --matrix-kind says";
  if (!kind) TRY(tell_kind(path, text, shape_of(values, n), &kind, &evidence));
  const bool confusions = g_str_equal(kind, "confusion");
  g_autoptr(GString) reading = g_string_new(evidence);
  if (confusions) TRY(settle_confusions(path, labels, n, values, reading));
  self->kind = kind;
  self->letter_case = text_case_of((const char *const *)written->pdata);
  self->reading =
      g_strdup_printf("Human matrix %s: read as a %s matrix, %s.", path, kind, reading->str);
  self->dissimilarities =
      both_orders_averaged(values, n, g_str_equal(kind, "dissimilarity") ? 1 : -1);
  if (confusions) self->shares = g_steal_pointer(&values);
  return PERCEPT_OK;
}

void human_matrix_destroy(HumanMatrix *self) {
  if (!self) return;
  g_free(self->reading);
  g_free(self->dissimilarities);
  g_free(self->shares);
  g_free(self);
}
