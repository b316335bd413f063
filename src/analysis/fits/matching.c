#include "analysis/fits/matching.h"

#include "base/text.h"

/* As text_find, but quick for a label that is there as written. */
static int find(const char *label, const TextIndex *index, const char *const *labels) {
  const int exact = text_index_find(index, label);
  return exact >= 0 ? exact : text_find(label, labels);
}

static Matching matching_create(int rows) {
  return (Matching){.rows = rows,
                    .item_of_row = g_new0(int, rows + 1),
                    .matches = g_array_new(FALSE, FALSE, sizeof(Match))};
}

static Matching match_letters(const Ensemble *ensemble, const Cell *cell,
                              const GroupTimes *people) {
  Matching self = matching_create(item_count(ensemble));
  g_autoptr(TextIndex) index = text_index_of(group_labels(people));
  for (int row = 0; row < self.rows; row++) {
    self.item_of_row[row] = find(cell_item_form(ensemble, cell, row), index, group_labels(people));
    self.matched += self.item_of_row[row] >= 0;
    g_array_append_vals(self.matches, &(Match){row, row}, 1);
  }
  return self;
}

/* Each item as written, and then the first with each caseless form. */
static TextIndex *index_spellings(const GroupTimes *people) {
  TextIndex *index = text_index_of(group_labels(people));
  for (int i = 0; i < people->item_count; i++) {
    g_autofree char *folded = text_fold(group_labels(people)[i]);
    if (text_index_find(index, folded) < 0) text_index_set(index, folded, i);
  }
  return index;
}

static int find_spelling(const TextIndex *index, const char *spelling) {
  const int exact = text_index_find(index, spelling);
  g_autofree char *folded = exact < 0 ? text_fold(spelling) : NULL;
  return folded ? text_index_find(index, folded) : exact;
}

static Matching match_words(const Ensemble *ensemble, const Cell *cell, const GroupTimes *people) {
  Matching self = matching_create(people->item_count);
  g_autoptr(TextIndex) index = index_spellings(people);
  g_autofree bool *counted = g_new0(bool, self.rows + 1);
  for (int row = 0; row < self.rows; row++) self.item_of_row[row] = row;
  for (int item = 0; item < item_count(ensemble); item++) {
    if (!cell_showings(ensemble, cell, item)) continue;
    const char *const label[] = {item_labels(ensemble)[item], NULL};
    const char *const *names = cell_item_names(cell, item);
    for (const char *const *name = names ? names : label; *name; name++) {
      const Match match = {item, find_spelling(index, *name)};
      if (match.row < 0) continue;
      g_array_append_val(self.matches, match);
      self.matched += !counted[match.row];
      counted[match.row] = true;
    }
  }
  return self;
}

Matching match_items(const Ensemble *ensemble, const Cell *cell, const GroupTimes *people) {
  return ensemble->items->label ? match_words(ensemble, cell, people)
                                : match_letters(ensemble, cell, people);
}

void matching_clear(Matching *self) {
  g_free(self->item_of_row);
  g_array_unref(self->matches);
}

static Status check_known(const Ensemble *ensemble, const GroupTimes *people, const char *path,
                          bool common_only) {
  const char *noun = item_noun(ensemble), *const *labels = group_labels(people);
  g_autoptr(TextIndex) index = text_index_of(labels);
  int other_case = 0, twice = -1;
  for (int i = 0; i < people->item_count; i++) {
    const int item = find(labels[i], ensemble->item_of, item_labels(ensemble));
    REQUIRE(item >= 0 || common_only,
            "%s:%d: unknown %s '%s'; --common-letters leaves such %ss out", path, people->lines[i],
            noun, labels[i], noun);
    if (item < 0 || find(item_labels(ensemble)[item], index, labels) == i) continue;
    other_case++;
    twice = i;
  }
  /* A whole second alphabet is another condition, but a few letters in both cases are slips. */
  REQUIRE(twice < 0 || 4 * other_case > people->item_count,
          "%s:%d: the %s '%s' is duplicated, in another case", path, people->lines[twice], noun,
          labels[twice]);
  return PERCEPT_OK;
}

Status check_every_item(const Ensemble *ensemble, const GroupTimes *people, const char *path,
                        bool common_only) {
  enum { LONGEST_LIST = 300 };
  const char *noun = item_noun(ensemble);
  REQUIRE(!people->repeated,
          "%s:%d: the %s '%s' is duplicated; trials need a participant column "
          "(--participant-column), and conditions --group-column or a filter (--where)",
          path, people->repeated_line, noun, people->repeated);
  TRY(check_known(ensemble, people, path, common_only));
  g_auto(Matching) matching = match_letters(ensemble, cell_at(ensemble, 0), people);
  g_autoptr(GString) missing = g_string_new(NULL);
  for (int item = 0; item < item_count(ensemble) && missing->len < LONGEST_LIST; item++)
    if (matching.item_of_row[item] < 0)
      g_string_append_printf(missing, " '%s'", item_labels(ensemble)[item]);
  REQUIRE(!missing->len || common_only, "%s: missing %s%s%s; --common-letters compares the rest",
          path, noun, missing->str, missing->len < LONGEST_LIST ? "" : " ...");
  return PERCEPT_OK;
}
