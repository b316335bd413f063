#pragma once

#include "model/model.h"

extern const Model LETTERS_MODEL;
extern const Key LETTERS_KEYS[];
extern const Key LETTERS_TEST_KEYS[];
extern const Output LETTERS_OUTPUTS[];
extern const Items LETTERS_ITEMS;
