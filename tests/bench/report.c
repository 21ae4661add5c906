#include "tests/bench/report.h"
#include "heddle_hw.h"
#include "hw/abi/rates.h"
#include "tests/support/capture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RESULTS_VERSION = 1 };

#define RELEASED_DEVICE "rtl:ulx3s"

static double number(const cJSON *json, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(json, key));
}

static const char *text(const cJSON *json, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(json, key));
}

static double recorded(const struct report *report, const char *path, const char *key) {
    char *contents = read_text_file(path);
    cJSON *json = cJSON_Parse(contents);
    double value = number(cJSON_GetObjectItem(json, report->config.name), key);
    REQUIRE(value > 0, "%s has no %s for %s", path, key, report->config.name);
    cJSON_Delete(json);
    free(contents);
    return value;
}

double recorded_cycles(const struct report *report, const char *benchmark) {
    return recorded(report, CYCLES_PATH, benchmark);
}

struct report report_begin(const char *device, struct hd_config config) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "version", RESULTS_VERSION);
    cJSON_AddStringToObject(json, "device", device);
    cJSON_AddNumberToObject(json, "clock_mhz", config.clock_mhz);
    cJSON_AddArrayToObject(json, "benchmarks");
    cJSON_AddArrayToObject(json, "untuned");
    return (struct report){config, json};
}

static double bytes_as(const struct problem *problem, enum role role) {
    double bytes = 0;
    for (size_t n = 0; n < problem->array_count; n++)
        bytes += problem->arrays[n].roles & role ? (double)problem->arrays[n].bytes : 0;
    return bytes;
}

static double bytes_of(const struct problem *problem) {
    return bytes_as(problem, INPUT) + bytes_as(problem, OUTPUT);
}

/* Whichever of arithmetic and memory needs more cycles. Each unit does a multiply-add a cycle. */
static void add_roofline(cJSON *entry, const struct hd_config *config, enum kind kind,
                         const struct problem *problem, double cycles) {
    bool is_float = kind == FLOAT;
    double units = is_float && config->fma_units ? config->fma_units : config->lanes;
    units *= kind == BYTES && config->dot_product ? 4 : 1;
    double bandwidth = hd_memory_bytes_per_cycle(config);
    bool computes = problem->operations / (2 * units) > bytes_of(problem) / bandwidth;
    double work = computes ? problem->operations : bytes_of(problem);
    double peak = computes ? 2 * units : bandwidth;
    cJSON_AddStringToObject(entry, "unit", !computes ? "byte" : is_float ? "flop" : "op");
    cJSON_AddNumberToObject(entry, "work", work);
    cJSON_AddNumberToObject(entry, "work_per_cycle", work / cycles);
    cJSON_AddNumberToObject(entry, "peak_per_cycle", peak);
    cJSON_AddNumberToObject(entry, "percent_of_peak", 100 * work / cycles / peak);
}

static void add_peer(cJSON *entry, const struct report *report, struct measurement peer) {
    double ms = (double)peer.cycles / recorded(report, ROUTED_PATH, "peer_mhz") / 1000;
    double area =
        recorded(report, ROUTED_PATH, "luts") / recorded(report, ROUTED_PATH, "peer_luts");
    cJSON_AddBoolToObject(entry, "peer_correct", peer.correct);
    cJSON_AddNumberToObject(entry, "peer_cycles", (double)peer.cycles);
    cJSON_AddNumberToObject(entry, "peer_ms", ms);
    cJSON_AddNumberToObject(entry, "speedup", ms / number(entry, "ms"));
    cJSON_AddNumberToObject(entry, "speedup_per_lut", ms / number(entry, "ms") / area);
    cJSON_AddNumberToObject(entry, "speedup_with_usb", ms / number(entry, "ms_with_usb"));
}

void report_add(struct report *report, const struct benchmark *benchmark,
                const struct problem *problem, const struct outcome *outcome) {
    double cycles = (double)outcome->heddle.cycles, ms = cycles / report->config.clock_mhz / 1000;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_GetObjectItem(report->json, "benchmarks"), entry);
    cJSON_AddStringToObject(entry, "name", benchmark->name);
    cJSON_AddStringToObject(entry, "kind",
                            !problem->array_count      ? "launch"
                            : benchmark->kind == FLOAT ? "float"
                            : benchmark->kind == BYTES ? "8-bit"
                                                       : "integer");
    cJSON_AddStringToObject(entry, "size", problem->size);
    cJSON_AddBoolToObject(entry, "correct", outcome->heddle.correct);
    cJSON_AddNumberToObject(entry, "cycles", cycles);
    cJSON_AddNumberToObject(entry, "ms", ms);
    cJSON_AddNumberToObject(entry, "input_bytes", bytes_as(problem, INPUT));
    cJSON_AddNumberToObject(entry, "output_bytes", bytes_as(problem, OUTPUT));
    cJSON_AddNumberToObject(entry, "ms_with_usb",
                            ms + 1000 * bytes_of(problem) * HD_UART_BITS_PER_BYTE / HD_UART_FAST);
    add_roofline(entry, &report->config, benchmark->kind, problem, cycles);
    cJSON_AddNumberToObject(entry, "simulated_cycles_per_second",
                            cycles / outcome->heddle.host_seconds);
    if (outcome->peer.cycles && problem->array_count)
        add_peer(entry, report, outcome->peer);
    if (outcome->scaled_cycles)
        cJSON_AddNumberToObject(entry, "cycles_at_ten_times", (double)outcome->scaled_cycles);
}

void report_add_untuned(struct report *report, const char *name, struct measurement measurement) {
    double cycles = (double)measurement.cycles, ms = cycles / report->config.clock_mhz / 1000;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_GetObjectItem(report->json, "untuned"), entry);
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddBoolToObject(entry, "correct", measurement.correct);
    cJSON_AddNumberToObject(entry, "cycles", cycles);
    cJSON_AddNumberToObject(entry, "ms", ms);
    cJSON_AddNumberToObject(entry, "simulated_cycles_per_second",
                            cycles / measurement.host_seconds);
    if (strcmp(text(report->json, "device"), RELEASED_DEVICE) != 0)
        return;
    double released_ms =
        recorded(report, RELEASED_PATH, name) / recorded(report, RELEASED_PATH, "clock_mhz") / 1000;
    cJSON_AddNumberToObject(entry, "released_ms", released_ms);
    cJSON_AddNumberToObject(entry, "gain", released_ms / ms);
}

static void print_untuned(struct report *report) {
    printf("\n%-31s%9s%10s%13s%8s\n", "Untuned kernels", "Cycles", "ms", "Released, ms", "Gain");
    double logarithms = 0, compared = 0;
    const cJSON *entry;
    cJSON_ArrayForEach(entry, cJSON_GetObjectItem(report->json, "untuned")) {
        printf("%-31s%9.0f%10.3f", text(entry, "name"), number(entry, "cycles"),
               number(entry, "ms"));
        if (cJSON_HasObjectItem(entry, "gain")) {
            printf("%13.3f%8.2f", number(entry, "released_ms"), number(entry, "gain"));
            logarithms += log(number(entry, "gain"));
            compared++;
        }
        putchar('\n');
    }
    if (!compared)
        return;
    cJSON_AddNumberToObject(report->json, "untuned_gain", exp(logarithms / compared));
    printf("%-63s%8.2f\n", "Geometric mean", number(report->json, "untuned_gain"));
}

static void print_kind(struct report *report, const char *kind) {
    static const char *const ratios[] = {"speedup", "speedup_per_lut", "speedup_with_usb"};
    double logarithms[COUNT_OF(ratios)] = {0}, compared = 0;
    const cJSON *entry;
    cJSON_ArrayForEach(entry, cJSON_GetObjectItem(report->json, "benchmarks")) {
        if (strcmp(text(entry, "kind"), kind) != 0)
            continue;
        printf("%-11s%-20s%9.0f%7.0f M%-4s%7.0f%%%10.0f", text(entry, "name"), text(entry, "size"),
               number(entry, "cycles"), number(entry, "work_per_cycle") * report->config.clock_mhz,
               text(entry, "unit"), number(entry, "percent_of_peak"),
               number(entry, "simulated_cycles_per_second"));
        bool has_peer = cJSON_HasObjectItem(entry, "speedup");
        for (size_t n = 0; has_peer && n < COUNT_OF(ratios); n++) {
            printf("%10.2f", number(entry, ratios[n]));
            logarithms[n] += log(number(entry, ratios[n]));
        }
        compared += has_peer;
        putchar('\n');
    }
    if (!compared)
        return;
    cJSON *means = cJSON_AddObjectToObject(report->json, kind);
    printf("Geometric mean of the %-49s",
           kind[0] == 'i' ? "integer kernels" : "float kernels (the CPU has no FPU)");
    for (size_t n = 0; n < COUNT_OF(ratios); n++) {
        cJSON_AddNumberToObject(means, ratios[n], exp(logarithms[n] / compared));
        printf("%10.2f", number(means, ratios[n]));
    }
    puts("\n");
}

static void print_benchmarks(struct report *report) {
    printf("%-31s%9s%13s%8s%10s%10s%10s%10s\n", "", "Cycles", "Each second", "Of roof", "Sim. Hz",
           "Speedup", "Each LUT", "With USB");
    print_kind(report, "integer");
    print_kind(report, "float");
    print_kind(report, "8-bit");
    print_kind(report, "launch");
}

void report_end(struct report *report, const char *path) {
    const char *device = text(report->json, "device");
    printf("\n%s at %u MHz%s\n", device, report->config.clock_mhz,
           strncmp(device, "model:", strlen("model:")) ? "" : "; its times are estimates");
    bool is_judged = cJSON_HasObjectItem(report->json, "mean_error");
    if (is_judged)
        print_estimates(report);
    if (!is_judged && cJSON_GetArraySize(cJSON_GetObjectItem(report->json, "benchmarks")))
        print_benchmarks(report);
    if (!is_judged && cJSON_GetArraySize(cJSON_GetObjectItem(report->json, "untuned")))
        print_untuned(report);
    char *json = cJSON_Print(report->json);
    REQUIRE(json, "no memory for the results");
    if (path)
        write_text_file(path, json);
    cJSON_free(json);
    cJSON_Delete(report->json);
}
