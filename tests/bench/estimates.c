/* How far the model's times are from the RTL's. */
#include "tests/bench/report.h"
#include "tests/support/capture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What the manual promises. */
#define MEAN_ERROR 0.2
#define WORST_FACTOR 2

static const char *const lists[] = {"benchmarks", "untuned"};

static double number(const cJSON *json, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(json, key));
}

static const char *name_of(const cJSON *entry) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(entry, "name"));
}

static double host_seconds(const cJSON *entry) {
    return number(entry, "cycles") / number(entry, "simulated_cycles_per_second");
}

static void compare(const struct report *report, cJSON *entry, const cJSON *rtl, const char *list) {
    double cycles = number(cJSON_GetObjectItem(rtl, report->config.name), name_of(entry));
    const cJSON *measured;
    cJSON_ArrayForEach(measured, cJSON_GetObjectItem(rtl, list)) {
        if (strcmp(name_of(measured), name_of(entry)) != 0)
            continue;
        cycles = number(measured, "cycles");
        cJSON_AddNumberToObject(entry, "rtl_host_seconds", host_seconds(measured));
    }
    REQUIRE(cycles > 0, "the RTL's results have no %s", name_of(entry));
    cJSON_AddNumberToObject(entry, "rtl_cycles", cycles);
    cJSON_AddNumberToObject(entry, "error", number(entry, "cycles") / cycles - 1);
}

void judge_estimates(struct report *report, const char *rtl_path) {
    char *contents = read_text_file(rtl_path);
    cJSON *rtl = cJSON_Parse(contents), *entry;
    double errors = 0, count = 0;
    bool checks = check_case("the estimates of model:%s", report->config.name);
    for (size_t n = 0; n < COUNT_OF(lists); n++) {
        cJSON_ArrayForEach(entry, cJSON_GetObjectItem(report->json, lists[n])) {
            compare(report, entry, rtl, lists[n]);
            double factor = 1 + number(entry, "error");
            if (checks) {
                CHECK_THAT(fmax(factor, 1 / factor) <= WORST_FACTOR,
                           "%s takes %.2f times the RTL's cycles", name_of(entry), factor);
                CHECK_THAT(!(number(entry, "percent_of_peak") > 100), "%s is above the peak",
                           name_of(entry));
            }
            errors += fabs(factor - 1);
            count++;
        }
    }
    /* One kernel, chosen by its name, is no average. */
    if (checks && count > 1)
        CHECK_THAT(errors / count <= MEAN_ERROR, "the mean error is %.0f%%", 100 * errors / count);
    cJSON_AddNumberToObject(report->json, "mean_error", errors / count);
    cJSON_Delete(rtl);
    free(contents);
}

void print_estimates(const struct report *report) {
    printf("%-20s%12s%12s%10s%16s\n", "", "RTL", "Estimate", "Error", "Times as fast");
    double model_seconds = 0, rtl_seconds = 0;
    const cJSON *entry;
    for (size_t n = 0; n < COUNT_OF(lists); n++) {
        cJSON_ArrayForEach(entry, cJSON_GetObjectItem(report->json, lists[n])) {
            printf("%-20s%12.0f%12.0f%+9.1f%%", name_of(entry), number(entry, "rtl_cycles"),
                   number(entry, "cycles"), 100 * number(entry, "error"));
            if (cJSON_HasObjectItem(entry, "rtl_host_seconds")) {
                printf("%16.0f", number(entry, "rtl_host_seconds") / host_seconds(entry));
                rtl_seconds += number(entry, "rtl_host_seconds");
                model_seconds += host_seconds(entry);
            }
            putchar('\n');
        }
    }
    printf("%-44s%9.1f%%", "Mean size of the error", 100 * number(report->json, "mean_error"));
    if (rtl_seconds > 0)
        printf("%16.0f in all", rtl_seconds / model_seconds);
    putchar('\n');
}
