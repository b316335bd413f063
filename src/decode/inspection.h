/* What a loaded network can tell without being tested. */
#pragma once

#include "store/loaded_model.h"

/* As percept_model_describe and percept_model_draw. */
void loaded_model_describe(const LoadedModel *loaded, const Receiver *receiver);
Status loaded_model_draw(const LoadedModel *loaded, const PerceptDrawing *drawing,
                         const Receiver *receiver);
