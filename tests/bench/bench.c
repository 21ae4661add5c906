/* Runs the benchmarks on one simulator, and on the soft CPU if asked to. */
#include "tests/bench/report.h"
#include "tests/bench/untuned/job.h"
#include "tests/support/capture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char usage_text[] =
    "usage: bench [-o RESULTS.json] [-p PEER_FOLDER] [-e RTL.json] [-a | -u] [-c | -s] "
    "[BENCHMARK]...\n"
    "  -a  Run the untuned kernels too, on a board with a cache\n"
    "  -u  Run the untuned kernels alone\n"
    "  -p  Run the soft CPU too\n"
    "  -e  On a model, compare its estimates with the RTL's results or with " CYCLES_PATH "\n"
    "  -c  Fail when a benchmark's cycles are not within 2% of " CYCLES_PATH "\n"
    "  -s  Fail when ten times the problem takes over 5% more cycles for each operation\n"
    "The benchmarks are:";

enum { SCALE = 10 };

/* A small problem has a larger share of its output in the final write-back, which never waits for
 * the SDRAM to turn between reading and writing. */
#define SCALE_SLACK 1.05

struct options {
    const char *results_path, *peer_folder, *rtl_path;
    bool checks_cycles, checks_scaling, runs_tuned, runs_untuned;
};

static struct hd_config config_of(const char *device) {
    const char *name = strchr(device, ':');
    REQUIRE(name, "HEDDLE_DEVICE is %s, but it must name a configuration, as rtl:ulx3s does",
            device);
    char *path = strstr(name, ".ini") ? check_format("%s", name + 1)
                                      : check_format("hw/configs/%s.ini", name + 1);
    struct hd_config config;
    char error[512];
    REQUIRE(hd_config_read(&config, path, error, sizeof error), "%s", error);
    free(path);
    return config;
}

static void discard(struct problem *problem) {
    for (size_t n = 0; n < problem->array_count; n++)
        free(problem->arrays[n].data);
}

/* A gain must be recorded too, or it could be lost again unseen. */
static void check_cycles(const struct report *report, const char *name, uint64_t cycles) {
    double recorded = recorded_cycles(report, name);
    CHECK_THAT(fabs((double)cycles / recorded - 1) < 0.02,
               "%.0f cycles, where %s has %.0f; if that is intended, run make bench-record",
               (double)cycles, CYCLES_PATH, recorded);
}

/* In 128 KiB the problems have no room to grow. */
static uint64_t scaled_cycles(const struct gpu *gpu, const struct benchmark *benchmark,
                              struct shape shape, uint64_t cycles) {
    REQUIRE(!shape.is_small, "the larger problems need a board with SDRAM");
    struct problem problem = {0};
    shape.scale = SCALE;
    benchmark->pose(&problem, shape);
    uint64_t scaled = run_on_heddle(gpu, benchmark, &problem, shape).cycles;
    CHECK_THAT((double)scaled <= SCALE_SLACK * SCALE * (double)cycles,
               "%s takes %.3f times the cycles", problem.size, (double)scaled / (double)cycles);
    discard(&problem);
    return scaled;
}

/* In software, the full float problems take a billion cycles. So the CPU solves the small ones,
 * which stay in its cache, and its cycles are scaled by the operations. */
static struct measurement on_peer(const char *folder, const struct benchmark *benchmark,
                                  const struct problem *problem) {
    if (benchmark->kind != FLOAT)
        return run_on_peer(folder, benchmark, problem);
    struct problem small = {0};
    benchmark->pose(&small, (struct shape){16, 4, true, 1});
    struct measurement measurement = run_on_peer(folder, benchmark, &small);
    measurement.cycles =
        (uint64_t)((double)measurement.cycles * problem->operations / small.operations);
    discard(&small);
    return measurement;
}

static void run(const struct gpu *gpu, const struct benchmark *benchmark,
                const struct options *options, struct report *report) {
    uint32_t side = gpu->max_group_size >= 256 ? 16 : 4;
    struct shape shape = {side * side, side, report->config.cache_bytes == 0, 1};
    struct problem problem = {0};
    benchmark->pose(&problem, shape);

    struct outcome outcome = {.heddle = run_on_heddle(gpu, benchmark, &problem, shape)};
    if (options->peer_folder && benchmark->kind != BYTES)
        outcome.peer = on_peer(options->peer_folder, benchmark, &problem);
    if (options->checks_cycles)
        check_cycles(report, benchmark->name, outcome.heddle.cycles);
    if (options->checks_scaling)
        outcome.scaled_cycles = scaled_cycles(gpu, benchmark, shape, outcome.heddle.cycles);
    report_add(report, benchmark, &problem, &outcome);
    discard(&problem);
}

static const struct benchmark *find_benchmark(const char *name) {
    for (size_t i = 0; i < benchmark_count; i++)
        if (strcasecmp(benchmarks[i].name, name) == 0)
            return &benchmarks[i];
    return NULL;
}

static void run_beside_release(const struct gpu *gpu, const struct untuned *untuned,
                               const struct options *options, struct report *report) {
    struct measurement measurement = run_untuned(gpu, untuned);
    if (options->checks_cycles)
        check_cycles(report, untuned->name, measurement.cycles);
    report_add_untuned(report, untuned->name, measurement);
}

static const struct untuned *find_untuned(const char *name) {
    for (size_t i = 0; i < untuned_count; i++)
        if (strcasecmp(untuned_kernels[i].name, name) == 0)
            return &untuned_kernels[i];
    return NULL;
}

static void run_named(const struct gpu *gpu, const char *name, const struct options *options,
                      struct report *report) {
    const struct benchmark *benchmark = find_benchmark(name);
    const struct untuned *untuned = find_untuned(name);
    const char *device = getenv("HEDDLE_DEVICE");
    if (benchmark && check_case("%s on %s", benchmark->name, device))
        run(gpu, benchmark, options, report);
    if (untuned && report->config.cache_bytes && check_case("%s on %s", untuned->name, device))
        run_beside_release(gpu, untuned, options, report);
}

static int usage(void) {
    fputs(usage_text, stderr);
    for (size_t i = 0; i < benchmark_count; i++)
        fprintf(stderr, " %s", benchmarks[i].name);
    fputs("\nThe untuned kernels are:", stderr);
    for (size_t i = 0; i < untuned_count; i++)
        fprintf(stderr, " %s", untuned_kernels[i].name);
    fputc('\n', stderr);
    return 2;
}

int main(int argc, char **argv) {
    struct options options = {.runs_tuned = true};
    for (int option; (option = getopt(argc, argv, "o:p:e:aucs")) != -1;)
        switch (option) {
        case 'o':
            options.results_path = optarg;
            break;
        case 'p':
            options.peer_folder = optarg;
            break;
        case 'e':
            options.rtl_path = optarg;
            break;
        case 'a':
        case 'u':
            options.runs_untuned = true;
            options.runs_tuned = option == 'a';
            break;
        case 'c':
            options.checks_cycles = true;
            break;
        case 's':
            options.checks_scaling = true;
            break;
        default:
            return usage();
        }
    for (int i = optind; i < argc; i++)
        if (!find_benchmark(argv[i]) && !find_untuned(argv[i]))
            return usage();

    const char *chosen = getenv("HEDDLE_DEVICE"), *device = chosen ? chosen : "rtl:ulx3s";
    setenv("HEDDLE_DEVICE", device, 0);
    struct report report = report_begin(device, config_of(device));
    struct gpu gpu = gpu_open(NULL);
    for (int i = optind; i < argc; i++)
        run_named(&gpu, argv[i], &options, &report);
    for (size_t i = 0; optind == argc && options.runs_tuned && i < benchmark_count; i++)
        run_named(&gpu, benchmarks[i].name, &options, &report);
    for (size_t i = 0; optind == argc && options.runs_untuned && i < untuned_count; i++)
        run_named(&gpu, untuned_kernels[i].name, &options, &report);
    if (options.rtl_path)
        judge_estimates(&report, options.rtl_path);
    int status = check_finish();
    gpu_close(&gpu);
    report_end(&report, options.results_path);
    return status;
}
