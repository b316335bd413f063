/* libpercept: run studies of letter perception and spoken-word recognition, test their networks,
   and read their results. */
#ifndef PERCEPT_PERCEPT_H
#define PERCEPT_PERCEPT_H

#include "percept/library.h"
#include "percept/models.h"
#include "percept/results.h"
#include "percept/study.h"

#endif
