#include "letters/stimuli/picture_set.h"

#include "base/files.h"

static const double MOST_INK = 0.7;

PictureRules test_picture_rules(const Parameters *parameters) {
  return (PictureRules){.grey = (GreyRule)parameter_choice(parameters, "test_grey"),
                        .ink = (InkRule)parameter_choice(parameters, "ink")};
}

/* A file that cannot be read has no say. It is refused when its turn comes. */
void picture_set_survey(PictureSet *set, const char *path) {
  g_autoptr(GBytes) png = NULL;
  g_auto(Picture) picture = {0};
  if (set->rules.ink != INK_AUTO || file_read(path, &png) != PERCEPT_OK) return;
  if (picture_decode(path, png, (PictureRules){GREY_KEPT, INK_DARK}, &picture) == PERCEPT_OK)
    set->lean += picture.lean;
}

static InkRule settled_ink(const PictureSet *set) {
  if (set->rules.ink != INK_AUTO) return set->rules.ink;
  return set->lean >= 0 ? INK_DARK : INK_LIGHT;
}

static void suspect(Suspects *suspects, const char *path) {
  if (suspects->count++) return;
  g_autofree char *valid = g_utf8_make_valid(path, -1);
  suspects->first = g_intern_string(valid);
}

Status picture_set_read(PictureSet *set, const char *path, GBytes *png, Picture *picture) {
  const InkRule ink = settled_ink(set);
  TRY(picture_decode(path, png, (PictureRules){set->rules.grey, ink}, picture));
  set->count++;
  set->grey += picture->grey;
  if (set->rules.ink == INK_AUTO && picture->lean == (ink == INK_DARK ? -1 : 1))
    suspect(&set->reversed, path);
  return PERCEPT_OK;
}

void picture_set_review(PictureSet *set, const char *path, const uint8_t *pixels, int side) {
  double ink = 0;
  for (int i = 0; i < side * side; i++) ink += pixels[i];
  if (ink < FULL_INK) suspect(&set->blank, path);
  if (ink > MOST_INK * FULL_INK * side * side) suspect(&set->filled, path);
}

static void warn_of(const PictureSet *set, Suspects suspects, const char *name, const char *fault,
                    Assets *assets) {
  if (suspects.count)
    assets_warn(assets, "%s: %d of %d pictures, first %s, %s.", name, suspects.count, set->count,
                suspects.first, fault);
}

void picture_set_report(const PictureSet *set, const char *name, Assets *assets) {
  static const char *const greys[] = {[GREY_KEPT] = "sampled as chances of ink",
                                      [GREY_CUT] = "cut at half",
                                      [GREY_VALUE] = "passed on as they are"};
  if (set->rules.ink == INK_AUTO)
    assets_note(assets, "%s: the ink is taken to be %s than the ground.", name,
                settled_ink(set) == INK_DARK ? "darker" : "lighter");
  if (set->grey)
    assets_note(assets, "%s: %d of %d pictures have greys, which are %s.", name, set->grey,
                set->count, greys[set->rules.grey]);
  warn_of(set, set->reversed, name, "seem to have the other polarity; state the key ink", assets);
  warn_of(set, set->blank, name, "are blank as the network sees them", assets);
  warn_of(set, set->filled, name, "are nearly all ink", assets);
}
