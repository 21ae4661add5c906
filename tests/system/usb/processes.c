/* Programs that share a board, die or lose it. Each is a child that starts OpenCL by itself. */
#include "tests/support/capture.h"
#include "tests/support/gpu.h"
#include "tests/system/usb/emulator.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

static const char source[] =
    "kernel void work(global volatile uint *p, uint kind) {\n"
    "    while (kind == 1 || kind == 2) if (kind == 2) printf(\"%u\", *p);\n"
    "    if (kind == 3) p = 0;\n"
    "    p[get_global_id(0)] += get_global_id(0);\n"
    "}";
enum kind { ENDS, SPINS, PRINTS, FAULTS };

/* Returns the exit status: whether the kernel ran and gave its result. */
static int work(enum kind kind, uint64_t *cycles) {
    enum { ITEMS = 512 };
    uint32_t values[ITEMS];
    cl_platform_id platform;
    cl_uint devices;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &devices) != CL_SUCCESS)
        return EXIT_FAILURE;
    struct gpu gpu = gpu_open(NULL);
    cl_kernel kernel = gpu_kernel(gpu_build(&gpu, source, NULL), "work");
    cl_mem buffer = gpu_buffer(&gpu, NULL, sizeof values);
    gpu_set_buffer(kernel, 0, buffer);
    gpu_set_uint(kernel, 1, kind);
    if (gpu_try_run(&gpu, kernel, (struct range){.global = {ITEMS}}, cycles) != CL_SUCCESS)
        return EXIT_FAILURE;
    gpu_read(&gpu, buffer, values, sizeof values);
    for (uint32_t i = 0; i < ITEMS; i++)
        if (values[i] != i)
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}

static uint64_t *cycles; /* Shared with the children */

static pid_t start(const char *device, enum kind kind) {
    fflush(stdout);
    pid_t child = fork();
    REQUIRE(child >= 0, "cannot fork");
    if (child == 0)
        exit(freopen("/dev/null", "w", stdout) && setenv("HEDDLE_DEVICE", device, 1) == 0
                 ? work(kind, cycles)
                 : EXIT_FAILURE);
    return child;
}

static int finish(pid_t child) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child, "cannot wait");
    return status;
}

/* Returns once the kernel has run for longer than one of the host's waits. The driver's own
 * launches, which come before it, are all shorter. */
static pid_t start_endless(enum kind kind) {
    struct hd_emulator_counts began = board_counts();
    pid_t child = start("usb", kind);
    for (;; usleep(10000)) {
        REQUIRE(waitpid(child, NULL, WNOHANG) == 0, "the program ended");
        struct hd_emulator_counts now = board_counts();
        if (now.launches != began.launches || !(now.leds & HD_LED_BUSY))
            began = now;
        else if (now.time_us - began.time_us >= 40000)
            return child;
    }
}

static void check_failure(pid_t child, struct capture capture, const char *message) {
    int status = finish(child);
    char *said = capture_end(capture);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE);
    CHECK_CONTAINS(said, message);
    free(said);
}

static const char *simulator;

static void a_board_takes_the_cycles_of_its_simulator(void) {
    CHECK_EQ(finish(start(simulator, ENDS)), 0);
    uint64_t expected = *cycles;
    *cycles = 0;
    CHECK_EQ(finish(start("usb", ENDS)), 0);
    CHECK_EQ(*cycles, expected);
    CHECK(board_counts().has_serial_driver);
}

static void a_fault_is_reported_and_lights_its_led(void) {
    struct capture capture = capture_begin(STDERR_FILENO);
    check_failure(start("usb", FAULTS), capture, "null pointer");
    CHECK_EQ(board_counts().leds & (HD_LED_FAULT | HD_LED_BUSY), HD_LED_FAULT);
}

static void check_next_program_works(pid_t child) {
    kill(child, SIGKILL);
    finish(child);
    CHECK(board_counts().leds & HD_LED_BUSY);
    CHECK_EQ(finish(start("usb", ENDS)), 0);
    CHECK_EQ(board_counts().leds & (HD_LED_FAULT | HD_LED_BUSY), 0);
    CHECK(board_counts().has_serial_driver);
}

static void a_board_is_busy_until_its_program_is_killed(void) {
    pid_t child = start_endless(SPINS);
    struct capture capture = capture_begin(STDERR_FILENO);
    check_failure(start("usb", ENDS), capture, "busy: another program has the board");
    check_next_program_works(child);
}

static void a_program_may_be_killed_while_it_prints(void) {
    check_next_program_works(start_endless(PRINTS));
}

static void an_unplug_fails_the_kernel(void) {
    struct capture capture = capture_begin(STDERR_FILENO);
    pid_t child = start_endless(SPINS);
    DISTURB(.unplug_in_ms = 1);
    check_failure(child, capture, "the board was unplugged");
    capture = capture_begin(STDERR_FILENO);
    check_failure(start("usb", ENDS), capture, "absent: no ULX3S or iCEBreaker");
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "usage: processes rtl:CONFIG");
    simulator = argv[1];
    cycles = mmap(NULL, sizeof *cycles, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(cycles != MAP_FAILED, "no memory");
    RUN(a_board_takes_the_cycles_of_its_simulator);
    RUN(a_fault_is_reported_and_lights_its_led);
    RUN(a_board_is_busy_until_its_program_is_killed);
    RUN(a_program_may_be_killed_while_it_prints);
    RUN(an_unplug_fails_the_kernel);
    return check_finish();
}
