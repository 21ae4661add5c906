/* Turns cycles into rates and ratios, as JSON and as a table. docs/contributing/benchmarks.md lists
 * the keys. */
#ifndef HEDDLE_TESTS_BENCH_REPORT_H
#define HEDDLE_TESTS_BENCH_REPORT_H

#include <cjson/cJSON.h>

#include "tests/bench/benchmark.h"

#define CYCLES_PATH "tests/bench/cycles.json"
#define RELEASED_PATH "tests/bench/untuned/released.json"
#define ROUTED_PATH "tests/bench/routed.json"

struct report {
    struct hd_config config;
    cJSON *json;
};

/* What was not run has 0 cycles. */
struct outcome {
    struct measurement heddle, peer;
    uint64_t scaled_cycles;
};

struct report report_begin(const char *device, struct hd_config config);
void report_add(struct report *report, const struct benchmark *benchmark,
                const struct problem *problem, const struct outcome *outcome);
void report_add_untuned(struct report *report, const char *name, struct measurement measurement);

/* estimates.c: compares a model's results with the RTL's, in a results.json or in cycles.json. */
void judge_estimates(struct report *report, const char *rtl_path);
void print_estimates(const struct report *report);

/* Prints the table, and writes the JSON unless the path is NULL. */
void report_end(struct report *report, const char *path);

double recorded_cycles(const struct report *report, const char *benchmark);

#endif
