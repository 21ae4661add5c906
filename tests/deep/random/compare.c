/* Runs random kernels on devices and compares their results with PoCL's. */
#include "tests/deep/random/answers.h"
#include "tests/support/capture.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

static const char usage[] =
    "usage: compare [OPTION]... [DEVICE]...\n"
    "A DEVICE is a value of HEDDLE_DEVICE, or platform:NAME for another OpenCL driver.\n"
    "With no DEVICE, only PoCL's answers are computed.\n"
    "  --seeds N[-M]   the kernels to run, from 0 to 999999999 (0-4999)\n"
    "  --optimised     build only with optimisation\n"
    "  --unoptimised   build only with -cl-opt-disable\n"
    "  --together      run eight kernels in one launch, a group each\n"
    "  --folder PATH   where answers and failing kernels are kept (build/random)\n"
    "  --print         print the kernels and run nothing\n";

enum { MAX_SEED = 999999999 };

struct settings {
    uint32_t first_seed, last_seed;
    int optimised, unoptimised, together, print;
    const char *folder;
};

/* One device with one set of build options. */
struct trial {
    const struct settings *settings;
    const char *device;
    struct gpu gpu;
    enum width width;
    bool optimised;
    uint64_t cycles;
};

static void report_failure(const struct trial *trial, const struct batch *batch, uint32_t index) {
    uint32_t seed = batch->first_seed + index;
    struct batch alone = batch_generate(seed, seed);
    char *source = batch_source(&alone, false);
    char *path = check_format("%s/seed-%u.cl", trial->settings->folder, seed);
    write_text_file(path, source);
    printf("  saved as %s; group of %zu; alone: compare --seeds %u --%soptimised %s\n", path,
           batch->group_size[trial->width], seed, trial->optimised ? "" : "un", trial->device);
    free(path);
    free(source);
    batch_free(&alone);
}

/* PoCL 6 miscompiles a few kernels with each of its work-group methods, but not the same ones. */
static bool other_method_agrees(const struct trial *trial, const struct batch *batch,
                                uint32_t index, const uint32_t *output) {
    char *folder = check_format("%s/cbs", trial->settings->folder);
    char *seed = check_format("--seeds=%u", batch->first_seed + index);
    char *command[] = {
        "env", "POCL_WORK_GROUP_METHOD=cbs", program_invocation_name, seed, "--folder", folder,
        NULL};
    pid_t child;
    struct answer answer;
    bool agrees = posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0 &&
                  waitpid(child, NULL, 0) == child && answer_load(folder, batch, index, &answer) &&
                  memcmp(output, answer.output[trial->width], OUTPUT_WORDS * sizeof *output) == 0;
    if (agrees)
        printf("  seed %u: PoCL's two methods differ, and `cbs` agrees\n",
               batch->first_seed + index);
    free(seed);
    free(folder);
    return agrees;
}

static bool matches_answer(const struct trial *trial, const struct batch *batch, uint32_t index,
                           const uint32_t *output) {
    struct answer answer;
    if (!CHECK_THAT(answer_load(trial->settings->folder, batch, index, &answer),
                    "PoCL gave no answer"))
        return false;
    const uint32_t *expected = answer.output[trial->width];
    if (memcmp(output, expected, OUTPUT_WORDS * sizeof *output) != 0 &&
        other_method_agrees(trial, batch, index, output))
        return true;
    return CHECK_ARRAY(output, expected, OUTPUT_WORDS);
}

static void compare_batch(struct trial *trial, const struct batch *batch) {
    bool together = trial->settings->together;
    char *source = batch_source(batch, together);
    cl_program program;
    cl_int built = gpu_try_build(&trial->gpu, source,
                                 trial->optimised ? "-w" : "-w -cl-opt-disable", &program);
    char *log = gpu_build_log(&trial->gpu, program);
    uint32_t outputs[BATCH_SIZE][OUTPUT_WORDS];
    cl_int ran = CL_SUCCESS;
    if (built == CL_SUCCESS && together)
        ran = batch_run_together(&trial->gpu, program, batch, trial->width, (uint32_t *)outputs,
                                 &trial->cycles);

    for (uint32_t i = 0; i < batch->count; i++) {
        if (!check_case("seed %u %soptimised on %s", batch->first_seed + i,
                        trial->optimised ? "" : "un", trial->device))
            continue;
        if (built == CL_SUCCESS && !together)
            ran = batch_run_one(&trial->gpu, program, batch, i, trial->width, outputs[i],
                                &trial->cycles);
        if (!CHECK_THAT(built == CL_SUCCESS, "its batch did not build: %.400s", log) ||
            !CHECK_THAT(ran == CL_SUCCESS, "the launch gave OpenCL error %d", ran) ||
            !matches_answer(trial, batch, i, outputs[i]))
            report_failure(trial, batch, i);
    }
    REQUIRE_CL(clReleaseProgram(program));
    free(log);
    free(source);
}

static struct gpu open_device(const char *device) {
    static const char prefix[] = "platform:";
    if (strncmp(device, prefix, strlen(prefix)) == 0)
        return gpu_open(device + strlen(prefix));
    setenv("HEDDLE_DEVICE", device, 1);
    setenv("HEDDLE_WATCHDOG_MS", "500", 0); /* A miscompiled loop fails only its own case. */
    return gpu_open("Heddle");
}

static int compare_device(const struct settings *settings, const char *device) {
    struct trial trial = {.settings = settings, .device = device, .gpu = open_device(device)};
    trial.width = trial.gpu.max_group_size >= MAX_GROUP_SIZE ? WIDE : NARROW;
    for (uint32_t seed = settings->first_seed; seed <= settings->last_seed;) {
        struct batch batch = batch_generate(seed, settings->last_seed);
        trial.optimised = true;
        if (settings->optimised)
            compare_batch(&trial, &batch);
        trial.optimised = false;
        if (settings->unoptimised)
            compare_batch(&trial, &batch);
        seed += batch.count;
        batch_free(&batch);
    }
    gpu_close(&trial.gpu);
    int status = check_finish();
    printf("%s, seeds %u-%u: %s, %" PRIu64 " cycles\n", device, settings->first_seed,
           settings->last_seed, status == EXIT_SUCCESS ? "all agree" : "FAILED", trial.cycles);
    return status;
}

/* Drivers read their environment once, so each gets a process. A NULL device is the reference. */
static bool run_in_child(const struct settings *settings, const char *device) {
    fflush(stdout);
    pid_t child = fork();
    REQUIRE(child >= 0, "fork: %s", strerror(errno));
    if (child == 0) {
        if (!device)
            answers_compute(settings->folder, settings->first_seed, settings->last_seed);
        exit(device ? compare_device(settings, device) : EXIT_SUCCESS);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child, "waitpid: %s", strerror(errno));
    if (WIFSIGNALED(status))
        printf("FAIL %s: killed by signal %d\n", device ? device : "PoCL", WTERMSIG(status));
    return status == 0;
}

static void print_kernels(const struct settings *settings) {
    for (uint32_t seed = settings->first_seed; seed <= settings->last_seed;) {
        struct batch batch = batch_generate(seed, settings->last_seed);
        char *source = batch_source(&batch, settings->together);
        fputs(source, stdout);
        free(source);
        seed += batch.count;
        batch_free(&batch);
    }
}

static bool parse_seeds(const char *text, struct settings *settings) {
    char *end;
    long first = strtol(text, &end, 10);
    long last = *end == '-' && end[1] ? strtol(end + 1, &end, 10) : first;
    settings->first_seed = (uint32_t)first;
    settings->last_seed = (uint32_t)last;
    return *text && !*end && first >= 0 && first <= last && last <= MAX_SEED;
}

static bool parse_options(int argc, char **argv, struct settings *settings) {
    const struct option options[] = {
        {"seeds", required_argument, NULL, 's'},
        {"folder", required_argument, NULL, 'f'},
        {"optimised", no_argument, &settings->optimised, true},
        {"unoptimised", no_argument, &settings->unoptimised, true},
        {"together", no_argument, &settings->together, true},
        {"print", no_argument, &settings->print, true},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == '?' || (option == 's' && !parse_seeds(optarg, settings)))
            return false;
        if (option == 'f')
            settings->folder = optarg;
    }
    if (!settings->optimised && !settings->unoptimised)
        settings->optimised = settings->unoptimised = true;
    return true;
}

int main(int argc, char **argv) {
    struct settings settings = {.last_seed = 4999, .folder = "build/random"};
    if (!parse_options(argc, argv, &settings)) {
        fputs(usage, stderr);
        return 2;
    }
    if (settings.print) {
        print_kernels(&settings);
        return EXIT_SUCCESS;
    }
    REQUIRE(mkdir(settings.folder, 0777) == 0 || errno == EEXIST, "cannot create %s: %s",
            settings.folder, strerror(errno));
    if (!run_in_child(&settings, NULL))
        return EXIT_FAILURE;
    bool agree = true;
    for (int i = optind; i < argc; i++)
        agree &= run_in_child(&settings, argv[i]);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
