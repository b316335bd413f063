#include "analysis/people/human_matrix.h"

#include <math.h>

#include "base/text.h"
#include "stats/correlation.h"
#include "tables/matrix_table.h"

enum { MOST_ITEMS = 4096 };
/* Totals within the first share of each other are equal but for rounding; past the second, not. */
static const double EQUAL_TOTALS = 0.02, UNEQUAL_TOTALS = 0.05;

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

/* A pair with an empty cell does not count against it. */
static bool is_symmetric(const double *values, size_t n) {
  for (size_t a = 0; a < n; a++)
    for (size_t b = 0; b < a; b++)
      if (fabs(values[a * n + b] - values[b * n + a]) > 1e-6) return false;
  return true;
}

/* Whether the values are whole numbers, or shares of trials of which some had no response. */
static bool could_count_trials(const double *values, size_t n) {
  bool whole = true, shares = true;
  for (size_t a = 0; a < n; a++) {
    const Spread row = spread_of(values + a * n, (int)n, 1);
    shares &= !(row.mean * row.n > 1 + EQUAL_TOTALS);
    for (size_t b = 0; b < n; b++) whole &= !(fmod(values[a * n + b], 1) > 0);
  }
  return whole || shares;
}

typedef struct {
  const char *kind; /* NULL if the values leave it open */
  const char *reason;
  bool large_diagonal;
} Evidence;

static Evidence evidence_of_values(const double *values, size_t n) {
  double least = INFINITY, most = -INFINITY, least_pair = INFINITY;
  for (size_t a = 0; a < n; a++) {
    least = fmin(least, values[a * n + a]);
    most = fmax(most, values[a * n + a]);
    for (size_t b = 0; b < n; b++)
      if (a != b) least_pair = fmin(least_pair, values[a * n + b]);
  }
  const double diagonal = spread_of(values, (int)n, n + 1).mean;
  const bool symmetric = is_symmetric(values, n);
  if (symmetric && diagonal <= least_pair)
    return (Evidence){"dissimilarity", "it is symmetric and least on the diagonal"};
  if (!(diagonal > spread_of(values, (int)(n * n), 1).mean))
    return (Evidence){NULL, "its diagonal is blank, or could be a filler"};
  if (fmin(unevenness(values, n, true), unevenness(values, n, false)) < EQUAL_TOTALS)
    return (Evidence){"confusion", "its diagonal is large and its totals are equal", true};
  if (symmetric && least == most)
    return (Evidence){"similarity", "it is symmetric with one large value on the diagonal", true};
  if (!symmetric && least < most && could_count_trials(values, n))
    return (Evidence){"confusion", "it has counts or shares that are large on the diagonal", true};
  return (Evidence){NULL, "with unequal totals it could hold ratings or confusions", true};
}

/* Values that could be confusions may well be similarities, such as the shares of "same" answers.
 */
static bool contradicts(Evidence evidence, const char *stated) {
  if (g_str_equal(stated, "dissimilarity")) return evidence.large_diagonal;
  return evidence.kind && !g_str_equal(evidence.kind, stated) &&
         !g_str_equal(evidence.kind, "confusion");
}

static Status tell_kind(const char *path, const char *text, Evidence evidence, const char **kind,
                        GString *reading) {
  const char *stated = stated_kind(path, text);
  *kind = stated ? stated : evidence.kind;
  REQUIRE(*kind, "%s: its kind cannot be told, since %s; " ASK_FOR_KIND, path, evidence.reason);
  REQUIRE(!stated || !contradicts(evidence, stated),
          "%s: its name or heading says %s, but %s; " ASK_FOR_KIND, path, stated,
          evidence.large_diagonal && g_str_equal(stated, "dissimilarity") ? "its diagonal is large"
                                                                          : evidence.reason);
  if (stated)
    g_string_append(reading, "as its name or heading says");
  else
    g_string_append_printf(reading, "since %s", evidence.reason);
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

/* As in "response,stimulus,count", or in the corner of a square, where it could name either side.
 */
static bool begins_with_responses(const char *path, const char *text) {
  g_autoptr(Table) table = NULL;
  if (table_parse(path, text, HEADER_ALWAYS, &table) != PERCEPT_OK) return false;
  return g_regex_match_simple("^(resp|answer|report|said|perceived)", table->header[0],
                              G_REGEX_CASELESS, 0);
}

/* If each stimulus is shown equally often, or its responses are shares, its totals are equal. The
   manual puts the stimuli in rows, which holds unless something speaks against it. */
static Status tell_stimuli(const char *path, const char *text, const double *values, size_t n,
                           const char **side, GString *reading) {
  const double rows = unevenness(values, n, true), columns = unevenness(values, n, false);
  if (fmin(rows, columns) < EQUAL_TOTALS && fmax(rows, columns) > UNEQUAL_TOTALS) {
    *side = rows < columns ? "rows" : "columns";
    g_string_append_printf(reading, "; the stimuli are its %s, whose totals are alike", *side);
    return PERCEPT_OK;
  }
  const bool by_totals = 2 * columns < rows && rows > 1e-6;
  REQUIRE(
      !by_totals && !begins_with_responses(path, text),
      "%s: its rows could be the responses, since %s; give --matrix-stimuli rows or columns (in "
      "a list of pairs, rows are the first letter)",
      path,
      by_totals ? "their totals differ more than the columns' do" : "its header begins with those");
  *side = "rows";
  g_string_append(reading, "; the stimuli are taken to be its rows (see --matrix-stimuli)");
  return PERCEPT_OK;
}

static void transpose(double *values, size_t n) {
  for (size_t a = 0; a < n; a++)
    for (size_t b = 0; b < a; b++) {
      const double below = values[a * n + b];
      values[a * n + b] = values[b * n + a];
      values[b * n + a] = below;
    }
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
static Status settle_confusions(const char *path, const char *text, const char *const *labels,
                                const char *stimuli, HumanMatrix *self, GString *reading) {
  const size_t n = g_strv_length((char **)labels);
  double *values = self->values;
  if (g_strcmp0(stimuli, "columns") == 0) transpose(values, n);
  self->directed = !is_symmetric(values, n);
  fill_empty_cells(values, n, reading);
  if (!self->directed) {
    g_string_append(reading, "; no pair has two different values, so it gives no asymmetries");
  } else if (stimuli) {
    g_string_append_printf(reading, "; the stimuli are its %s, as --matrix-stimuli says", stimuli);
  } else {
    TRY(tell_stimuli(path, text, values, n, &stimuli, reading));
    if (g_str_equal(stimuli, "columns")) transpose(values, n);
  }
  /* A diagonal of zeros is a filler. */
  const bool errors_alone = !(spread_of(values, (int)n, n + 1).mean > 0);
  int lacking = 0;
  for (size_t a = 0; a < n; a++) {
    if (errors_alone) values[a * n + a] = NAN;
    lacking += has_row(values, n, a) && isnan(values[a * n + a]);
  }
  if (lacking)
    g_string_append_printf(reading,
                           "; rows without correct responses, which give no asymmetries and whose "
                           "shares are of the errors alone: %d",
                           lacking);
  return make_shares(path, labels, n, values);
}

Status human_matrix_parse(const char *path, const char *text, const char *const *labels,
                          MatrixOptions options, HumanMatrix **parsed) {
  HumanMatrix *self = g_new0(HumanMatrix, 1);
  *parsed = self;
  const size_t n = g_strv_length((char **)labels);
  REQUIRE(!options.kind || text_listed("dissimilarity similarity confusion", options.kind),
          "--matrix-kind must be dissimilarity, similarity or confusion, not '%s'", options.kind);
  REQUIRE(!options.stimuli || text_listed("rows columns", options.stimuli),
          "--matrix-stimuli must be rows or columns, not '%s'", options.stimuli);
  REQUIRE(n <= MOST_ITEMS, "a matrix of %zu items is over the limit of %d", n, MOST_ITEMS);
  g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(written, (int)n + 1);
  TRY(matrix_table_parse(path, text, (int)n, find_letter,
                         &(Finder){labels, options.common_only, written}, &self->values));
  for (size_t a = 0; a < n; a++) {
    REQUIRE(has_item(self->values, n, a) || options.common_only,
            "%s: missing letter '%s'; --common-letters compares the rest", path, labels[a]);
    if (!written->pdata[a]) written->pdata[a] = g_strdup("");
  }
  g_autoptr(GString) reading = g_string_new(options.kind ? "as --matrix-kind says" : "");
  self->kind = options.kind;
  if (!self->kind)
    TRY(tell_kind(path, text, evidence_of_values(self->values, n), &self->kind, reading));
  self->are_confusions = g_str_equal(self->kind, "confusion");
  if (self->are_confusions)
    TRY(settle_confusions(path, text, labels, options.stimuli, self, reading));
  self->letter_case = text_case_of((const char *const *)written->pdata);
  self->reading =
      g_strdup_printf("Human matrix %s: read as a %s matrix, %s.", path, self->kind, reading->str);
  return PERCEPT_OK;
}

void human_matrix_destroy(HumanMatrix *self) {
  if (!self) return;
  g_free(self->reading);
  g_free(self->values);
  g_free(self);
}
