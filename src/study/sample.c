#include "study/sample.h"

#include <gsl/gsl_qrng.h>
#include <math.h>

#include "base/text.h"

/* GSL's sequence has 40 dimensions. */
enum { MOST_AXES = 40, DIGITS = 4, POINTS_FOR_EACH = 16, SPARE_POINTS = 4096 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_qrng, gsl_qrng_free)

SampleAxis *sample_axis_create(const Key *key, const char *origin, const char *folder) {
  SampleAxis *axis = g_new(SampleAxis, 1);
  *axis = (SampleAxis){.key = key,
                       .choices = study_new_levels(),
                       .origin = g_strdup(origin),
                       .folder = g_strdup(folder)};
  return axis;
}

void sample_axis_destroy(SampleAxis *axis) {
  if (!axis) return;
  g_ptr_array_unref(axis->choices);
  g_free(axis->origin);
  g_free(axis->folder);
  g_free(axis);
}

static Status parse_end(const Key *key, const char *text, double *number) {
  g_autoptr(Value) value = NULL;
  TRY(value_parse(key, text, NULL, NULL, &value));
  *number = value->number;
  REQUIRE(!isnan(*number),
          "a range of %s runs between numbers, not from or to '%s'; list its choices as [a, b]",
          key->name, text);
  return PERCEPT_OK;
}

Status sample_axis_set_range(SampleAxis *axis, const char *from, const char *to,
                             const char *scale) {
  const char *name = axis->key->name;
  REQUIRE(from && to, "the range of %s needs 'from' and 'to'", name);
  TRY(parse_end(axis->key, from, &axis->from));
  TRY(parse_end(axis->key, to, &axis->to));
  REQUIRE(axis->from < axis->to, "the range of %s must rise, but runs from %s to %s", name, from,
          to);
  axis->logarithmic = scale && g_ascii_strcasecmp(scale, "log") == 0;
  REQUIRE(!scale || axis->logarithmic || g_ascii_strcasecmp(scale, "linear") == 0,
          "the scale of %s must be linear or log, not '%s'", name, scale);
  REQUIRE(!axis->logarithmic || axis->from > 0, "a log scale for %s must start above 0", name);
  return PERCEPT_OK;
}

/* Reals are rounded to about a ten-thousandth of their range, so that they read well and are the
   same on any machine. Each whole number has the stretch from itself to the next. */
static char *text_at(const SampleAxis *axis, double share) {
  if (axis->choices->len)
    return g_strdup(((Value *)axis->choices->pdata[(guint)(share * axis->choices->len)])->text);
  const bool whole = axis->key->type == KEY_INTEGER;
  const double from = axis->from, to = axis->to + whole;
  const double value =
      axis->logarithmic ? from * pow(to / from, share) : from + share * (to - from);
  if (whole) return text_from_number(MIN(floor(value * (1 + 1e-15)), axis->to));
  const double range = axis->logarithmic ? MIN(value, to - from) : to - from;
  const int exponent = (int)MAX(floor(log10(range)) + 1 - DIGITS, -300);
  g_autofree char *rounded = g_strdup_printf("%.0fe%d", value / pow(10, exponent), exponent);
  return text_from_number(CLAMP(g_ascii_strtod(rounded, NULL), from, to));
}

static int by_name(const void *one, const void *other, void *context) {
  const SampleAxis *const *axes = context;
  return strcmp(axes[*(const int *)one]->key->name, axes[*(const int *)other]->key->name);
}

Status sample_draw(const SampleAxis *const *axes, int axis_count, int samples,
                   GPtrArray **columns) {
  /* In the order of their names, so that the order of a study's lines does not matter. */
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
  for (int a = 0; a < axis_count; a++) {
    if (!axes[a]) continue;
    g_array_append_val(order, a);
    columns[a] = study_new_levels();
  }
  REQUIRE(order->len <= MOST_AXES, "a sample has at most %d keys", MOST_AXES);
  g_array_sort_with_data(order, by_name, (void *)axes);
  const int *used = (const int *)order->data;
  g_autoptr(gsl_qrng) sequence = gsl_qrng_alloc(gsl_qrng_sobol, order->len);
  g_autoptr(TextIndex) seen = text_index_create();
  for (int points = 0;
       text_index_count(seen) < samples && points < POINTS_FOR_EACH * samples + SPARE_POINTS;
       points++) {
    double point[MOST_AXES];
    gsl_qrng_get(sequence, point);
    g_auto(GStrv) texts = g_new0(char *, order->len + 1);
    for (guint d = 0; d < order->len; d++) texts[d] = text_at(axes[used[d]], point[d]);
    g_autofree char *setting = g_strjoinv("\n", texts);
    if (text_index_find(seen, setting) >= 0) continue;
    text_index_add(seen, setting);
    for (guint d = 0; d < order->len; d++) {
      const SampleAxis *axis = axes[used[d]];
      TRY(study_add_level(columns[used[d]], axis->key, texts[d],
                          (Source){axis->origin, axis->folder}));
    }
  }
  return PERCEPT_OK;
}
