/* What the analyses know of the letters model. */
#include "model/items.h"

#include "letters/letters.h"

const Items LETTERS_ITEMS = {.axis = "letter"};
