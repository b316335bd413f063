/* Hands arrays, such as a network's activations, to the program that has loaded it. */
#pragma once

#include "base/dataset.h"
#include "percept/models.h"

typedef PerceptReceiver Receiver;

/* A whole variable of floats or of texts. */
void receiver_give(const Receiver *receiver, Block block);
/* Fails if so many floats for each of the trials are more than one call may give. */
Status receiver_check_size(int trials, double floats_each);
