/* Why a simulation cannot go on. The first reason stays, since later ones follow from it. */
#ifndef HEDDLE_SIM_FAILURE_H
#define HEDDLE_SIM_FAILURE_H

#include <stdbool.h>

struct hd_failure {
    char text[512];
};

__attribute__((format(printf, 2, 3))) void hd_fail(struct hd_failure *failure, const char *format,
                                                   ...);

static inline bool hd_failed(const struct hd_failure *failure) {
    return failure->text[0] != '\0';
}

#endif
