#include "letters/stimuli/picture_folder.h"

#include "base/text.h"
#include "letters/stimuli/picture_listing.h"
#include "letters/stimuli/picture_set.h"

typedef struct {
  DrawingSet *set;
  const Value *value;
  const PictureListing *listing;
  PictureSet *pictures;
} Drawer;

static char *label_of(const Drawer *self, const ListedPicture *listed) {
  return g_build_filename(self->value->text, listed->relative, NULL);
}

static Status draw_file(const Drawer *self, const ListedPicture *listed, int letter) {
  DrawingSet *set = self->set;
  const size_t area = (size_t)set->side * set->side;
  g_autofree char *label = label_of(self, listed);
  g_auto(Picture) picture = {0};
  uint64_t shape = NO_SHAPE; /* by which copies of training files are known */
  TRY(picture_set_read(self->pictures, listed->path, label, &picture, &shape));
  g_autofree uint8_t *pixels = g_malloc0(area * set->pose_count);
  for (int p = 0; p < set->pose_count; p++)
    picture_fit(&picture, set->poses[p], set->side, pixels + p * area);
  const char *name = self->listing->is_table ? listed->relative : label;
  TRY_AT(drawing_set_add(set, letter, shape, name, pixels, set->pose_count), "%s: ", listed->path);
  picture_set_review(self->pictures, listed->path, pixels + set->pose_count / 2 * area);
  set->sixteen_bit |= picture.sixteen_bit;
  return PERCEPT_OK;
}

/* Each picture's letter, or -1 if it is left out. */
static int *survey(const Drawer *self) {
  int *letters = g_new0(int, self->listing->pictures->len + 1);
  for (guint i = 0; i < self->listing->pictures->len; i++) {
    const ListedPicture *listed = listed_picture(self->listing, i);
    g_autofree char *label = label_of(self, listed);
    letters[i] =
        listed->item ? text_find(listed->item, (const char *const *)self->set->letters) : -1;
    if (letters[i] >= 0) picture_set_survey(self->pictures, listed->path, label);
  }
  return letters;
}

static Status refuse_absence(const PictureListing *listing, const char *division,
                             const char *letter) {
  const char *part = listing->divided ? division : "";
  REQUIRE(!listing->is_table, "%s has no picture of '%s'%s%s", listing->root, letter,
          listing->divided ? " whose split is " : "", part);
  return BAD_INPUT("there is no PNG image in %s%s%s/%s", listing->root, listing->divided ? "/" : "",
                   part, letter);
}

Status draw_from_folder(DrawingSet *set, const Value *value, const char *division,
                        PictureRules rules) {
  g_auto(PictureListing) listing = {0};
  TRY(picture_listing_read(value, parameter_encoding(set->parameters),
                           (const char *const *)set->letters, division, set->assets, &listing));
  g_auto(PictureSet) pictures = picture_set_create(set->parameters, set->assets, rules);
  const Drawer self = {set, value, &listing, &pictures};
  g_autofree int *letters = survey(&self);
  g_autofree bool *drawn = g_new0(bool, g_strv_length(set->letters));
  g_autoptr(GString) files = g_string_new(NULL);
  for (guint i = 0; i < listing.pictures->len; i++) {
    if (letters[i] < 0) continue;
    TRY(draw_file(&self, listed_picture(&listing, i), letters[i]));
    g_string_append_printf(files, "%s\n", listed_picture(&listing, i)->relative);
    drawn[letters[i]] = true;
  }
  for (int letter = 0; set->letters[letter]; letter++)
    if (!drawn[letter]) return refuse_absence(&listing, division, set->letters[letter]);
  set->divided = listing.divided;
  g_autofree char *name =
      listing.divided ? g_build_filename(value->text, division, NULL) : g_strdup(value->text);
  if (!listing.is_table) assets_record(set->assets, name, files->str, files->len);
  assets_note(set->assets, "Images %s: %d read; %d other %s left out.", name, pictures.count,
              (int)listing.pictures->len - pictures.count, listing.is_table ? "rows" : "files");
  g_autofree char *subject = g_strconcat("Images ", name, NULL);
  picture_set_report(&pictures, subject);
  return PERCEPT_OK;
}
