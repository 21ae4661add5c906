#include "host/base/clock.h"
#include "host/base/numbers.h"
#include "host/driver/memory/memory_test.h"
#include "host/tools/cli/commands.h"
#include "host/tools/cli/ethernet.h"
#include "host/tools/cli/list.h"
#include "host/tools/cli/selftest_kernel.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct test {
    const char *name;
    struct hd_device device;
    struct hd_error error;
    bool has_bad_ethernet;
};

static uint64_t memory_limit = UINT64_MAX;

/* Through the constant bank, so that faulty memory does not pass for a faulty link. */
static bool echo_every_byte(struct test *test, bool by_serial_line) {
    enum { ADDRESS = HD_CONTROL_BANK + 4 * HD_BANK_GROUP_WORDS, WORDS = 256 / 4, ROUNDS = 4 };
    struct hd_link *link = test->device.link;
    struct hd_error *error = &test->error;
    for (unsigned round = 0; round < ROUNDS; round++) {
        uint8_t sent[4 * WORDS], got[4 * WORDS];
        for (size_t i = 0; i < sizeof sent; i++)
            sent[i] = (uint8_t)(i * (2 * round + 1) + round);
        if (!(by_serial_line ? hd_link_write_frames : hd_link_write)(link, ADDRESS, sent, WORDS,
                                                                     error) ||
            !(by_serial_line ? hd_link_fetch_frames(link, HD_LINK_READ, ADDRESS, got, WORDS, error)
                             : hd_link_read(link, ADDRESS, got, WORDS, error)))
            return false;
        if (memcmp(sent, got, sizeof got) != 0)
            return HD_ERROR(error, "the constant bank does not return what it was sent");
    }
    return true;
}

static bool test_link(struct test *test) {
    if (!hd_device_open(&test->device, &test->error) || !echo_every_byte(test, true))
        return false;
    printf("ok, every value of a byte comes back\n");
    return true;
}

/* The other steps work without it, so they go on. */
static bool test_ethernet(struct test *test) {
    const struct hd_ethernet_health *health = hd_link_ethernet(test->device.link);
    if (health->state == HD_ETHERNET_IN_USE && !echo_every_byte(test, false))
        return false;
    test->has_bad_ethernet = !hd_explain_ethernet(health);
    return true;
}

static bool test_memory(struct test *test) {
    uint32_t all = test->device.config.memory_bytes, size = hd_min(all, memory_limit);
    if (hd_test_memory(&test->device, size, &test->error)) {
        printf("ok, %u of %u KiB\n", size / 1024, all / 1024);
        return true;
    }
    if (test->device.config.cache_bytes && strstr(test->error.text, "word at"))
        hd_error_append(&test->error, "\n  For SDRAM, try a bitstream made with SDRAM=safe.");
    return false;
}

static bool test_speed(struct test *test) {
    enum { MAX_WORDS = 4096 };
    static uint32_t sent[MAX_WORDS], got[MAX_WORDS];
    struct hd_link *link = test->device.link;
    /* Clear of the note of what the last program used, without which all memory is wiped. */
    const uint32_t at = HD_WINDOW_FIRST_MAPPED;
    size_t count =
        hd_min(MAX_WORDS, (hd_min(test->device.config.memory_bytes, memory_limit) - at) / 4);
    for (size_t i = 0; i < count; i++)
        sent[i] = (uint32_t)mrand48();
    /* The writes have ended once a read has its answer. */
    double start = hd_now_ms();
    bool fine = hd_link_write(link, at, sent, count, &test->error) &&
                hd_link_read(link, at, got, 1, &test->error);
    double written = hd_now_ms();
    fine = fine && hd_link_read(link, at, got, count, &test->error);
    double read = hd_now_ms();
    if (!fine || !hd_link_read(link, at, got, 1, &test->error))
        return false;
    double round_trip = hd_now_ms() - read, bytes = 4 * (double)count;
    if (memcmp(sent, got, 4 * count) != 0)
        return HD_ERROR(&test->error, "memory does not return what it was sent");
    printf("ok, writes %.0f kB/s, reads %.0f kB/s, round trip %.1f ms", bytes / (written - start),
           bytes / (read - written), round_trip);
    struct hd_link_health health = hd_link_health(link);
    uint64_t retries = health.retries + health.ethernet.retries;
    if (health.ethernet.state == HD_ETHERNET_IN_USE)
        printf(", Ethernet");
    else if (health.baud)
        printf(", %u baud", health.baud);
    if (health.baud)
        printf(", %" PRIu64 " retries%s", retries,
               retries ? "\n  A sound line needs none; try another cable or port." : "");
    test->has_bad_ethernet |= health.ethernet.state == HD_ETHERNET_LOST;
    putchar('\n');
    return true;
}

static bool test_kernel(struct test *test) {
    hd_link_close(test->device.link);
    if (!hd_compare_with_model(test->name, &test->device.config, &test->error))
        return false;
    printf("ok, equal to the model\n");
    return true;
}

static bool run_steps(struct test *test) {
    static const struct {
        const char *name;
        bool (*run)(struct test *);
    } steps[] = {{"link", test_link},
                 {"network", test_ethernet},
                 {"memory", test_memory},
                 {"speed", test_speed},
                 {"kernel", test_kernel}};
    for (size_t i = 0; i < HD_COUNT(steps); i++) {
        if (steps[i].run == test_ethernet &&
            hd_link_ethernet(test->device.link)->state == HD_ETHERNET_ABSENT)
            continue;
        printf("  %-8s", steps[i].name);
        fflush(stdout);
        if (!steps[i].run(test)) {
            printf("FAILED: %s\n", test->error.text);
            return false;
        }
    }
    return !test->has_bad_ethernet;
}

/* OpenCL reads its devices once, so each test is a process. */
static void test_device(const char *name, const struct hd_device *device,
                        const struct hd_error *error, void *context) {
    bool *passed = context;
    if (error) {
        printf("%s: %s\n", name, error->text);
        return;
    }
    hd_print_device(name, device);
    fflush(stdout);
    int status = 0;
    pid_t child = fork();
    if (child == 0)
        exit(run_steps(&(struct test){.name = name, .device = *device}) ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        *passed = hd_complain(false, "cannot run the test: %s", strerror(errno));
    else if (WIFSIGNALED(status))
        hd_complain(0, "the test was ended by a signal: %s", strsignal(WTERMSIG(status)));
    *passed &= status == 0;
}

static bool take_memory_limit(const char *text) {
    char *end;
    uint64_t kib = strtoull(text, &end, 10);
    memory_limit = hd_multiply_add(kib, 1024, 0);
    return (!*end && *text != '-' && memory_limit >= HD_MIN_TESTED_BYTES) ||
           hd_complain(false, "--memory is `%s`; give a number of KiB, at least %d", text,
                       HD_MIN_TESTED_BYTES / 1024);
}

static int selftest(int count, char **arguments) {
    (void)count, (void)arguments;
    bool passed = true;
    bool found = hd_visit_devices(hd_named_devices("usb"), test_device, &passed);
    puts(found && passed ? "The self-test passed." : "The self-test failed.");
    return found && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

HD_SUBCOMMAND(selftest, .purpose = "Test a board's link and memory, and a kernel against the model",
              .details = HD_BOARDS_BY_DEFAULT, .run = selftest,
              .options = HD_OPTIONS(HD_DEVICE_OPTION,
                                    {"memory", "KIB", "Test only this much; for slow simulators",
                                     .take = take_memory_limit}));
