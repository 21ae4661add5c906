#include "tests/bench/benchmark.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int plain_is_fused;

bool is_close(const float *got, const float *expected, size_t count, float tolerance) {
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(expected[i]));
    for (size_t i = 0; i < count; i++)
        if (!CHECK_THAT(fabsf(got[i] - expected[i]) <= tolerance * largest,
                        "result %zu is %g, not %g", i, got[i], expected[i]))
            return false;
    return true;
}

bool is_answer(const struct benchmark *benchmark, const struct problem *problem, bool is_fused,
               void *const *results) {
    void *answers[MAX_ARRAYS];
    for (size_t n = 0; n < problem->array_count; n++) {
        const struct array *array = &problem->arrays[n];
        answers[n] = memcpy(check_calloc(array->bytes, 1), array->data, array->bytes);
    }
    plain_is_fused = is_fused;
    benchmark->plain(answers, problem->numbers);

    bool correct = true;
    for (size_t n = 0; n < problem->array_count; n++) {
        const uint32_t *got = results[n];
        size_t count = problem->arrays[n].bytes / sizeof *got;
        if (problem->arrays[n].roles & OUTPUT)
            correct &= problem->tolerance
                           ? is_close(results[n], answers[n], count, problem->tolerance)
                           : CHECK_ARRAY(got, answers[n], count);
        free(answers[n]);
    }
    return correct;
}
