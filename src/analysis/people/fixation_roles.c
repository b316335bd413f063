#include "analysis/people/fixation_roles.h"

#include "base/text.h"

#define NO_PICTURE_NAMES "0 outside none nothing other elsewhere nonaoi"
#define OTHER_COLUMN_NAMES "timebin bin binindex *rt *acc accuracy correct age block item sd* se* -"

/* An area that the table has. */
typedef struct {
  char *name;
  const char *written;
  int column;     /* -1 unless the table is wide */
  uint32_t roles; /* a bit for each role of the trials that it serves */
} Offer;

typedef struct {
  const Table *table;
  const GPtrArray *roles;
  GArray *offers;
  int *offer_of_row;
  bool settled[MOST_ROLES]; /* it has an area, or the user said that it has none */
} Matcher;

static void matcher_clear(Matcher *self) {
  for (guint i = 0; i < self->offers->len; i++) g_free(g_array_index(self->offers, Offer, i).name);
  g_array_unref(self->offers);
  g_free(self->offer_of_row);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matcher, matcher_clear)

static Offer *offer_at(const Matcher *self, guint i) {
  return &g_array_index(self->offers, Offer, i);
}

static bool has_a_role(const Table *table, int column) {
  for (int role = 0; role < GAZE_COLUMNS; role++)
    if (table->column_of[role] == column) return true;
  return false;
}

static void offer_columns(Matcher *self) {
  const Table *table = self->table;
  for (int c = 0; table->header && c < table->columns; c++) {
    if (has_a_role(table, c) || !column_holds_looks(table, c)) continue;
    const Offer offer = {area_name(table->header[c]), table->header[c], c, 0};
    g_array_append_val(self->offers, offer);
  }
}

static void offer_labels(Matcher *self) {
  const Table *table = self->table;
  g_autoptr(TextIndex) labels = text_index_create();
  g_autoptr(TextIndex) names = text_index_create();
  self->offer_of_row = g_new(int, table->rows);
  for (int row = 0; row < table->rows; row++) {
    const char *label = table_text(table, row, GAZE_AREA);
    if (table_is_missing(label)) label = table_text(table, row, GAZE_OTHER_EYE);
    int place = text_index_find(labels, label);
    if (place < 0 && !table_is_missing(label)) {
      g_autofree char *name = area_name(label);
      place = text_index_add(names, name);
      text_index_set(labels, label, place);
      if (place == (int)self->offers->len)
        g_array_append_vals(self->offers, &(Offer){g_strdup(name), label, -1, 0}, 1);
    }
    self->offer_of_row[row] = place;
  }
}

/* Whether an area that no role has could be a picture all the same. */
static bool is_spare(const Matcher *self, const Offer *offer) {
  if (text_listed(NO_PICTURE_NAMES, offer->name)) return false;
  if (offer->column >= 0 && table_is_named(self->table, offer->column, OTHER_COLUMN_NAMES))
    return false;
  for (guint i = 0; offer->column >= 0 && i < self->offers->len; i++)
    if (offer_at(self, i)->roles && g_str_equal(offer_at(self, i)->name, offer->name)) return false;
  return !offer->roles;
}

static char *list_offers(const Matcher *self, bool only_spare) {
  enum { MOST_SHOWN = 30 };
  GString *list = g_string_new(NULL);
  int shown = 0;
  for (guint i = 0; i < self->offers->len && shown < MOST_SHOWN; i++)
    if (!only_spare || is_spare(self, offer_at(self, i)))
      g_string_append_printf(list, "%s%s", shown++ ? ", " : "", offer_at(self, i)->written);
  if (shown == MOST_SHOWN) g_string_append(list, ", ...");
  return g_string_free(list, FALSE);
}

/* Of several columns for one area, that which was typed comes first, then shares before counts,
   and the mean of the eyes before either eye. 0 if it is another area. */
static int preference(const Matcher *self, const Offer *offer, const char *typed,
                      const char *name) {
  if (g_ascii_strcasecmp(offer->written, typed) == 0) return 5;
  if (!g_str_equal(offer->name, name)) return 0;
  if (offer->column < 0) return 1;
  return 1 + 2 * !column_is_of_counts(self->table, offer->column) +
         table_is_named(self->table, offer->column, "average*");
}

static Status give_area(Matcher *self, int role, const char *typed, bool *found) {
  g_autofree char *name = area_name(typed);
  Offer *best = NULL, *rival = NULL;
  int highest = 0;
  for (guint i = 0; i < self->offers->len; i++) {
    const int rank = preference(self, offer_at(self, i), typed, name);
    if (!rank || rank < highest) continue;
    rival = rank == highest ? best : NULL;
    best = offer_at(self, i);
    highest = rank;
  }
  REQUIRE(!rival, "%s: '%s' and '%s' could both hold '%s'; choose one with --role %s=COLUMN",
          self->table->path, rival->written, best->written, typed,
          (char *)self->roles->pdata[role]);
  *found = best;
  if (best) best->roles |= 1U << role;
  self->settled[role] |= *found;
  return PERCEPT_OK;
}

static char *list_open_roles(const Matcher *self) {
  GString *list = g_string_new(NULL);
  for (guint role = 0; role < self->roles->len; role++)
    if (!self->settled[role])
      g_string_append_printf(list, "%s%s", list->len ? ", " : "", (char *)self->roles->pdata[role]);
  return g_string_free(list, FALSE);
}

static Status apply_option(Matcher *self, const char *option) {
  g_autofree char *name = NULL;
  int role = 0;
  TRY(role_option_read(option, self->roles, &role, &name));
  self->settled[role] = true;
  if (g_str_equal(name, "none")) return PERCEPT_OK;
  bool found = false;
  TRY(give_area(self, role, name, &found));
  g_autofree char *offered = list_offers(self, false);
  REQUIRE(found, "--role %s: %s has no fixations to '%s'; it has %s", option, self->table->path,
          name, offered);
  return PERCEPT_OK;
}

/* A role without an area, beside an area without a role, may be the same under two names. */
static Status check_match(const Matcher *self, int matched) {
  g_autofree char *outline = table_outline(self->table);
  g_autofree char *offered = list_offers(self, false);
  g_autofree char *spare = list_offers(self, true);
  g_autofree char *open = list_open_roles(self);
  const int first = (int)strcspn(open, ",");
  REQUIRE(matched || spare[0],
          "%s holds no fixations to a picture: they need a column for each role, such as target, "
          "or one that names the role or interest area of each row (--role-column); %s",
          self->table->path, outline);
  REQUIRE(!open[0] || !spare[0],
          "%s has no fixations for the trials' role%s '%s'; it has %s. Give the table's name with "
          "--role %.*s=NAME, or leave the role out with --role %.*s=none",
          self->table->path, open[first] ? "s" : "", open, offered, first, open, first, open);
  REQUIRE(matched, "--role leaves no role to fit");
  return PERCEPT_OK;
}

int role_called(const SharedRoles *roles, const char *name) {
  for (int role = 0; role < roles->count; role++)
    if (g_str_equal(roles->names[role], name)) return role;
  return -1;
}

static void add_area(Areas *self, const Matcher *matcher, const Offer *offer) {
  SharedRoles *roles = &self->roles;
  for (guint in_trials = 0; in_trials < matcher->roles->len; in_trials++) {
    if (!(offer->roles >> in_trials & 1)) continue;
    const char *name = matcher->roles->pdata[in_trials];
    if (role_called(roles, name) < 0) {
      roles->names[roles->count] = name;
      roles->in_trials[roles->count++] = (int)in_trials;
    }
    self->serves[role_called(roles, name)][self->count] = true;
  }
  self->columns[self->count++] =
      offer->column >= 0 ? offer->column : matcher->table->column_of[GAZE_SHARE];
}

static Status keep_used(Areas *self, const Matcher *matcher) {
  const Table *table = matcher->table;
  g_autofree int *area_of = g_new(int, matcher->offers->len + 1);
  for (guint i = 0; i < matcher->offers->len; i++) {
    area_of[i] = offer_at(matcher, i)->roles ? self->count : -1;
    REQUIRE(area_of[i] < MOST_AREAS, "%s: more than the limit of %d areas", table->path,
            MOST_AREAS);
    if (area_of[i] >= 0) add_area(self, matcher, offer_at(matcher, i));
  }
  if (!matcher->offer_of_row) return PERCEPT_OK;
  self->of_row = g_new(int, table->rows);
  for (int row = 0; row < table->rows; row++)
    self->of_row[row] = matcher->offer_of_row[row] < 0 ? -1 : area_of[matcher->offer_of_row[row]];
  return PERCEPT_OK;
}

Status areas_find(const Table *table, const HumanOptions *options, const GPtrArray *trial_roles,
                  Areas *self) {
  g_auto(Matcher) matcher = {
      .table = table, .roles = trial_roles, .offers = g_array_new(FALSE, FALSE, sizeof(Offer))};
  (gaze_layout(table) == LAYOUT_WIDE ? offer_columns : offer_labels)(&matcher);
  for (char **option = options->roles; option && *option; option++)
    TRY(apply_option(&matcher, *option));
  bool found = false;
  for (guint role = 0; role < trial_roles->len; role++)
    if (!matcher.settled[role])
      TRY(give_area(&matcher, (int)role, trial_roles->pdata[role], &found));
  TRY(keep_used(self, &matcher));
  TRY(check_match(&matcher, self->count));
  g_autofree char *open = list_open_roles(&matcher);
  g_autofree char *spare = list_offers(&matcher, true);
  self->remarks = g_string_new(NULL);
  if (open[0]) g_string_append_printf(self->remarks, "; it has none to %s", open);
  if (spare[0] && self->of_row) g_string_append_printf(self->remarks, "; not fitted: %s", spare);
  return PERCEPT_OK;
}

void areas_clear(Areas *self) {
  g_free(self->of_row);
  if (self->remarks) g_string_free(self->remarks, TRUE);
}
