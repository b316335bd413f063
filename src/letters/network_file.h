/* A trained letter network in a model file. */
#pragma once

#include "letters/network.h"
#include "model/model.h"

void network_save(const Network *network, const char *const *letters, Host *host);
/* `parameters` are those stored in the file. */
Status network_load(Dataset *file, const Parameters *parameters, Network **network);
