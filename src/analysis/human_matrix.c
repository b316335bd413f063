#include "analysis/human_matrix.h"

#include <math.h>

#include "base/matrix_table.h"
#include "base/text.h"
#include "stats/correlation.h"

bool is_item_matrix(const char *path, const char *const *labels) {
  g_autoptr(Table) table = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
      table_read(path, HEADER_ALWAYS, &table) != PERCEPT_OK)
    return false;
  int letters = 0;
  for (int c = 1; c < table->columns; c++) letters += text_find(table->header[c], labels) >= 0;
  return letters >= FEWEST_ITEMS && 2 * letters > table->columns;
}

typedef struct {
  const char *const *labels;
  bool common_only;
} Finder;

static Status find_letter(const char *label, const void *context, int *index) {
  const Finder *finder = context;
  *index = text_find(label, finder->labels);
  REQUIRE(*index >= 0 || finder->common_only,
          "unknown letter '%s'; --common-letters leaves such letters out", label);
  return PERCEPT_OK;
}

Status human_dissimilarities(const char *path, const char *kind, const char *const *labels,
                             bool common_only, double **values) {
  const size_t n = g_strv_length((char **)labels);
  g_autofree char *text = NULL;
  REQUIRE(!kind || text_listed("dissimilarity similarity confusion", kind),
          "--matrix-kind must be dissimilarity, similarity or confusion, not '%s'", kind);
  REQUIRE(n <= 4096, "a matrix of %zu items is over the limit of 4096", n);
  TRY(text_read(path, &text));
  TRY(matrix_table_parse(path, text, (int)n, find_letter, &(Finder){labels, common_only}, values));
  double *m = *values;
  if (!kind)
    kind = spread_of(m, (int)n, n + 1).mean > spread_of(m, (int)(n * n), 1).mean ? "confusion"
                                                                                 : "dissimilarity";
  for (size_t a = 0; a < n; a++) {
    const Spread row = spread_of(m + a * n, (int)n, 1);
    REQUIRE(row.n || spread_of(m + a, (int)n, n).n || common_only,
            "%s: missing letter '%s'; --common-letters compares the rest", path, labels[a]);
  }
  for (size_t a = 0; a < n && !g_str_equal(kind, "dissimilarity"); a++) {
    const Spread row = spread_of(m + a * n, (int)n, 1);
    for (size_t b = 0; b < n; b++)
      m[a * n + b] /= g_str_equal(kind, "confusion") ? -row.mean * row.n : -1;
  }
  for (size_t a = 0; a < n; a++)
    for (size_t b = 0; b <= a; b++)
      m[a * n + b] = m[b * n + a] =
          a == b ? NAN : spread_of((double[]){m[a * n + b], m[b * n + a]}, 2, 1).mean;
  return PERCEPT_OK;
}
