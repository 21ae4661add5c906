/* The link client against a simulator, over a line that damages, drops and invents bytes.
 * Arguments: the plug-in, the configuration, and the number of rounds. */
#include "host/base/child.h"
#include "host/driver/launch/launch.h"
#include "tests/support/rng.h"
#include "tests/unit/host/fixture.h"

#include <pty.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

static const char *plugin, *config_path;
static int rounds;
static struct hd_error error;

#define REQUIRE_DONE(call) REQUIRE(call, "%s: %s", #call, error.text)

/* It hides the simulator's memory, so that everything crosses the link. */
static struct line {
    struct hd_transport transport, *simulator;
    struct rng rng;
    uint32_t bytes_per_fault; /* 0 for a clean line */
    bool dead;
    size_t faults, sent;
    void (*before_receiving)(void);
} line;

static size_t disturb(uint8_t *bytes, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        bool hit = line.bytes_per_fault && rng_below(&line.rng, line.bytes_per_fault) == 0;
        uint32_t kind = hit ? rng_below(&line.rng, 3) : 3;
        line.faults += hit;
        if (kind != 0)
            bytes[kept++] = kind == 1   ? bytes[i] ^ 1 << rng_below(&line.rng, 8)
                            : kind == 2 ? HD_LINK_FLAG
                                        : bytes[i];
    }
    return kept;
}

static bool line_send(struct hd_transport *self, const uint8_t *bytes, size_t size,
                      struct hd_error *why) {
    (void)self;
    static uint8_t copy[1 << 15];
    memcpy(copy, bytes, size);
    line.sent += size;
    return line.dead || line.simulator->send(line.simulator, copy, disturb(copy, size), why);
}

static bool line_receive(struct hd_transport *self, uint8_t *bytes, size_t capacity, size_t *size,
                         struct hd_error *why) {
    (void)self;
    *size = 0;
    if (line.before_receiving)
        line.before_receiving();
    if (!line.dead && !line.simulator->receive(line.simulator, bytes, capacity, size, why))
        return false;
    *size = disturb(bytes, *size);
    return true;
}

/* The simulator outlives a link, as a board does. */
static void line_close(struct hd_transport *self) {
    (void)self;
}

static struct hd_link *connect_line(uint32_t bytes_per_fault) {
    struct hd_transport *simulator =
        line.simulator ? line.simulator : hd_simulator_open(plugin, config_path, &error);
    REQUIRE_DONE(simulator);
    line = (struct line){{line_send, line_receive, line_close, .memory = NULL},
                         simulator,
                         {bytes_per_fault},
                         .bytes_per_fault = bytes_per_fault};
    struct hd_link *link = hd_link_open(&line.transport, NULL, &error);
    REQUIRE_DONE(link);
    return link;
}

static void memory_crosses(uint32_t bytes_per_fault) {
    enum { BASE = 0x2000, SIZE = 2048 };
    struct hd_link *link = connect_line(bytes_per_fault);
    uint8_t expected[SIZE], got[SIZE];
    struct rng rng = {3};
    memcpy(expected, line.simulator->memory + BASE, SIZE);
    for (int round = 0; round < rounds; round++) {
        uint32_t size = 1 + rng_below(&rng, round % 2 ? 9 : SIZE - 1);
        uint32_t offset = rng_below(&rng, SIZE - size);
        rng_fill(&rng, expected + offset, size);
        REQUIRE_DONE(hd_link_store(link, BASE + offset, expected + offset, size, &error));
        offset = rng_below(&rng, SIZE - size);
        REQUIRE_DONE(hd_link_load(link, BASE + offset, got, size, &error));
        CHECK_ARRAY(got, expected + offset, size);
    }
    CHECK_ARRAY(line.simulator->memory + BASE, expected, SIZE);
    CHECK(!bytes_per_fault || line.faults > 0);
    hd_link_close(link);
}

static void memory_crosses_a_clean_line(void) {
    memory_crosses(0);
}

static void memory_crosses_a_noisy_line(void) {
    memory_crosses(700);
}

static const struct hd_binary *counting_kernel(void) {
    static char source[] = "kernel void count(global uint *n) {\n"
                           "    uint launch = ++*n;\n"
                           "    for (uint i = 0; launch == 2 && i < 400; i++) printf(\"%u \", i);\n"
                           "}";
    const struct hd_child_argument arguments[] = {{.text = "build/bin/heddle-cc"},
                                                  {.text = "--board"},
                                                  {.text = config_path},
                                                  {.text = "-o"},
                                                  {.text = "-"},
                                                  {.text = "-"}};
    static struct hd_child_result result;
    static const struct hd_binary *binary;
    if (!binary) {
        REQUIRE_DONE(hd_run_child(arguments, COUNT_OF(arguments),
                                  (struct hd_bytes){(uint8_t *)source, strlen(source)}, &result,
                                  &error));
        REQUIRE_DONE(binary = hd_binary_parse(result.output.data, result.output.size, &error));
    }
    return binary;
}

/* Returns the bytes that the last launch sent. */
static size_t launches_run_once(uint32_t bytes_per_fault) {
    static struct hd_device devices[2]; /* A device lasts as long as its process. */
    struct hd_device *device = &devices[bytes_per_fault != 0];
    device->endpoint.backend = &hd_serial_backend;
    device->link = connect_line(bytes_per_fault);
    REQUIRE_DONE(hd_config_read(&device->config, config_path, error.text, sizeof error.text));
    uint32_t count = 0;
    struct hd_launch_argument counter = {.bo = hd_bo_create(4, &count, 4), .size = 4};
    const struct hd_binary *binary = counting_kernel();
    struct hd_launch launch = {binary, binary->kernels, &counter, 1, {1, 1, 1}, .local = {1, 1, 1}};

    struct capture capture = capture_begin(STDOUT_FILENO);
    bool ran = true;
    for (device->sequence = 1; ran && device->sequence <= (uint64_t)rounds; device->sequence++) {
        line.sent = 0;
        ran = hd_run_launch(device, &launch, &error);
    }
    size_t sent = line.sent;
    char *text = capture_end(capture), expected[2000], *end = expected;
    REQUIRE_DONE(ran);
    for (int i = 0; i < 400; i++)
        end += sprintf(end, "%d ", i);
    CHECK_TEXT(text, expected);
    free(text);
    REQUIRE_DONE(hd_bo_read(counter.bo, 0, &count, 4, &error));
    CHECK_EQ(count, rounds);
    hd_link_close(device->link);
    return sent;
}

/* The grid, the start command and a wait: three frames of 12 bytes, 25 words, and a few escapes. */
static void a_repeated_launch_sends_little(void) {
    size_t sent = launches_run_once(0);
    CHECK_THAT(sent <= 3 * 12 + 25 * 4 + 4, "it sent %zu bytes", sent);
}

static void noise_neither_repeats_nor_loses_a_launch(void) {
    launches_run_once(400);
    CHECK(line.faults > 0);
}

static void a_dead_line_is_an_error(void) {
    struct hd_link *link = connect_line(0);
    uint32_t word;
    line.dead = true;
    CHECK(!hd_link_read(link, HD_CONTROL_IDENTITY, &word, 1, &error));
    CHECK_TEXT(error.text, "the device did not answer in 32 attempts");
    hd_link_close(link);
}

static void release_in_a_child(void) {
    line.before_receiving = NULL;
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        hd_bo_free(hd_bo_create(4, NULL, 0));
        _exit(EXIT_SUCCESS);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* The second buffer drives the first off the device. */
static void a_child_forked_during_an_eviction_can_release(void) {
    static struct hd_device device = {.config.memory_bytes = HD_WINDOW_FIRST_MAPPED + 128};
    device.link = connect_line(0);
    line.before_receiving = release_in_a_child;
    for (device.sequence = 1; device.sequence <= 2; device.sequence++) {
        static struct hd_claim claims[2];
        struct hd_claim *claim = &claims[device.sequence - 1];
        *claim = (struct hd_claim){.bo = hd_bo_create(128, NULL, 0), .size = 128};
        REQUIRE_DONE(hd_claim_memory(&device, claim, 1, &error));
    }
    hd_link_close(device.link);
}

enum { MAX_TICKS = 1000 };
static volatile sig_atomic_t ticks;

static void tick(int number) {
    if (++ticks == MAX_TICKS)
        signal(number, SIG_IGN);
}

static void a_timer_does_not_keep_a_silent_port_waiting(void) {
    int master, slave;
    REQUIRE(openpty(&master, &slave, NULL, NULL, NULL) == 0, "no pseudo-terminal");
    struct hd_transport *port = hd_serial_open(ttyname(slave), &error);
    REQUIRE_DONE(port);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    uint8_t byte;
    size_t size;
    CHECK(port->receive(port, &byte, 1, &size, &error) && size == 0);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    CHECK(ticks < MAX_TICKS);
    port->close(port);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 4, "usage: link PLUGIN CONFIG ROUNDS");
    plugin = argv[1];
    config_path = argv[2];
    rounds = (int)strtol(argv[3], NULL, 10);
    RUN(memory_crosses_a_clean_line);
    RUN(memory_crosses_a_noisy_line);
    RUN(a_repeated_launch_sends_little);
    RUN(noise_neither_repeats_nor_loses_a_launch);
    RUN(a_dead_line_is_an_error);
    RUN(a_child_forked_during_an_eviction_can_release);
    RUN(a_timer_does_not_keep_a_silent_port_waiting);
    return check_finish();
}
