/* The list that heddle-cc --dependencies writes in front of a binary. */
#ifndef HEDDLE_PROGRAM_DEPENDENCIES_H
#define HEDDLE_PROGRAM_DEPENDENCIES_H

#include "host/base/files.h"

/* What follows the list. It lies within `output`. */
struct hd_bytes hd_after_dependencies(struct hd_bytes output);

/* Whether the compiler would find everything in the list as it did. */
bool hd_dependencies_hold(struct hd_bytes output);

#endif
