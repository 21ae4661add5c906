/* Runs the benchmarks and shows each beside the limit of the chip. */
#include "hw/config.h"
#include "tests/bench/benchmark.h"
#include "tests/support/capture.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct benchmark *const benchmarks[] = {&gemm_benchmark, &copy_benchmark,
                                                     &saxpy_benchmark};

enum { RESULTS_VERSION = 1, SDRAM_BYTES_PER_CYCLE = 2, FLOPS_PER_FMA = 2 };

static const char *const work_units[] = {[FMA_LIMIT] = "flop", [SDRAM_LIMIT] = "byte"};

static double peak_per_cycle(enum limit limit, const struct hd_config *config) {
    return limit == FMA_LIMIT ? FLOPS_PER_FMA * config->fma_units : SDRAM_BYTES_PER_CYCLE;
}

static struct hd_config config_of(const char *device) {
    const char *name = strchr(device, ':');
    REQUIRE(name, "HEDDLE_DEVICE is %s, but it must name a configuration, as rtl:ulx3s does",
            device);
    char *path = strstr(name, ".ini") ? check_format("%s", name + 1)
                                      : check_format("hw/configs/%s.ini", name + 1);
    struct hd_config config;
    char error[512];
    REQUIRE(hd_config_read(&config, path, error, sizeof error), "%s", error);
    REQUIRE(config.fma_units && config.cache_bytes,
            "the benchmarks need an FPU and SDRAM; %s lacks one", config.name);
    free(path);
    return config;
}

static cJSON *report(const struct benchmark *benchmark, const struct measurement *measurement,
                     const struct hd_config *config) {
    const char *unit = work_units[benchmark->limit];
    double cycles = (double)measurement->cycles, rate = measurement->work / cycles;
    double peak = peak_per_cycle(benchmark->limit, config);
    printf("%-6s %-16s %8" PRIu64 " cycles  %5.2f of %2.0f %ss a cycle (%4.1f%%)  %4.0f M%s/s  "
           "simulated at %.0f cycles/s\n",
           benchmark->name, measurement->size, measurement->cycles, rate, peak, unit,
           100 * rate / peak, rate * config->clock_mhz, unit, cycles / measurement->host_seconds);

    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", benchmark->name);
    cJSON_AddStringToObject(entry, "size", measurement->size);
    cJSON_AddBoolToObject(entry, "correct", measurement->correct);
    cJSON_AddNumberToObject(entry, "cycles", cycles);
    cJSON_AddStringToObject(entry, "unit", unit);
    cJSON_AddNumberToObject(entry, "work", measurement->work);
    cJSON_AddNumberToObject(entry, "work_per_cycle", rate);
    cJSON_AddNumberToObject(entry, "peak_per_cycle", peak);
    cJSON_AddNumberToObject(entry, "percent_of_peak", 100 * rate / peak);
    cJSON_AddNumberToObject(entry, "simulated_cycles_per_second",
                            cycles / measurement->host_seconds);
    return entry;
}

static cJSON *run(const struct gpu *gpu, const struct benchmark *benchmark,
                  const struct hd_config *config) {
    char *source = read_text_file(benchmark->source_path);
    cl_program program = gpu_build(gpu, source, NULL);
    struct measurement measurement = {0};
    benchmark->run(gpu, program, &measurement);
    REQUIRE_CL(clReleaseProgram(program));
    free(source);
    return report(benchmark, &measurement, config);
}

static const struct benchmark *find_benchmark(const char *name) {
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        if (strcasecmp(benchmarks[i]->name, name) == 0)
            return benchmarks[i];
    return NULL;
}

static int usage(void) {
    fputs("usage: bench [-o RESULTS.json] [BENCHMARK]...\nThe benchmarks are:", stderr);
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        fprintf(stderr, " %s", benchmarks[i]->name);
    fputc('\n', stderr);
    return 2;
}

int main(int argc, char **argv) {
    const char *results_path = NULL;
    for (int option; (option = getopt(argc, argv, "o:")) != -1; results_path = optarg)
        if (option != 'o')
            return usage();
    for (int i = optind; i < argc; i++)
        if (!find_benchmark(argv[i]))
            return usage();

    const char *chosen = getenv("HEDDLE_DEVICE"), *device = chosen ? chosen : "rtl:ulx3s";
    setenv("HEDDLE_DEVICE", device, 0);
    struct hd_config config = config_of(device);
    struct gpu gpu = gpu_open(NULL);
    printf("%s at %u MHz\n", gpu.name, config.clock_mhz);

    cJSON *results = cJSON_CreateObject();
    cJSON_AddNumberToObject(results, "version", RESULTS_VERSION);
    cJSON_AddStringToObject(results, "device", device);
    cJSON_AddNumberToObject(results, "clock_mhz", config.clock_mhz);
    cJSON *entries = cJSON_AddArrayToObject(results, "benchmarks");
    size_t named = (size_t)(argc - optind);
    for (size_t i = 0; i < (named ? named : COUNT_OF(benchmarks)); i++) {
        const struct benchmark *benchmark =
            named ? find_benchmark(argv[optind + i]) : benchmarks[i];
        if (check_case("%s has the right results", benchmark->name))
            cJSON_AddItemToArray(entries, run(&gpu, benchmark, &config));
    }
    int status = check_finish();
    gpu_close(&gpu);

    char *text = cJSON_Print(results);
    REQUIRE(text, "no memory for the results");
    if (results_path)
        write_text_file(results_path, text);
    cJSON_free(text);
    cJSON_Delete(results);
    return status;
}
