/* The pictures that `images` or `test_folder` names. That is a folder with a folder of PNG files
   for each letter, or with train/ and test/ of that kind; or a table with the columns `item` and
   `image`, and perhaps `split`. */
#pragma once

#include "model/assets.h"

typedef struct {
  char *path;
  char *relative; /* as the folder or the table has it */
  char *item;     /* the name of its letter; NULL for a file that is no letter's picture */
} ListedPicture;

typedef struct {
  char *root;
  bool is_table, divided;
  GArray *pictures;
} PictureListing;

/* If the pictures are divided, it lists those of `division`. `letters` may be empty. */
Status picture_listing_read(const Value *value, Encoding encoding, const char *const *letters,
                            const char *division, Assets *assets, PictureListing *listing);
void picture_listing_clear(PictureListing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PictureListing, picture_listing_clear)

static inline const ListedPicture *listed_picture(const PictureListing *listing, guint index) {
  return &g_array_index(listing->pictures, ListedPicture, index);
}

/* The letters of `images`, as an alphabet; NULL if there are not two. */
char *alphabet_of_images(const Parameters *parameters);
