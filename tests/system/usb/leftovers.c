/* One program fills every memory of a board and is killed. The next looks for what it left. */
#include "host/driver/launch/internal_kernel.h"
#include "host/driver/memory/wipe.h"
#include "tests/support/gpu.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SECRET 0x5ec2e7a1U
enum { BUFFER_BYTES = 8192, REGISTERS = 20 };

static const char leaver[] =
    "kernel void leave(global uint *data, local uint *pool, uint words, uint secret) {\n"
    "    volatile uint stack[4] = {secret, secret, secret, secret};\n"
    "    uint held[REGISTERS];\n"
    "    for (uint i = get_local_id(0); i < words; i += get_local_size(0)) pool[i] = secret;\n"
    "    _Pragma(\"unroll\") for (int i = 0; i < REGISTERS; i++) held[i] = stack[i % 4];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    _Pragma(\"unroll\") for (int i = 0; i < REGISTERS; i++) stack[i % 4] = held[i];\n"
    "    data[get_global_id(0)] = pool[get_local_id(0)];\n"
    "    if (get_global_id(0) < 8) printf(\"%x\", secret);\n"
    "}\n";

static void leave_secrets(void) {
    struct gpu gpu = gpu_open(NULL);
    char *options = check_format("-w -DREGISTERS=%d", REGISTERS);
    cl_kernel kernel = gpu_kernel(gpu_build(&gpu, leaver, options), "leave");
    REQUIRE(freopen("/dev/null", "w", stdout), "cannot drop the output");
    gpu_set_buffer(kernel, 0, gpu_buffer(&gpu, NULL, BUFFER_BYTES));
    gpu_set_uint(kernel, 3, SECRET);
    /* First all of the local memory, and then all of the warps. */
    for (size_t share = 1; share <= 8; share *= 8) {
        REQUIRE_CL(clSetKernelArg(kernel, 1, gpu.local_bytes / share, NULL));
        gpu_set_uint(kernel, 2, gpu.local_bytes / share / 4);
        gpu_run(&gpu, kernel, (struct range){.global = {share == 1 ? 16 : 128}, .local = {16}});
    }
    raise(SIGKILL);
}

static struct hd_device device;
static struct hd_error error;

static void take(const char *name, const struct hd_device *found) {
    (void)name;
    device = *found;
}

static size_t secrets_at(uint32_t address, size_t count) {
    uint32_t *words = calloc(count, sizeof *words);
    REQUIRE(hd_link_read(device.link, address, words, count, &error), "%s", error.text);
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += words[i] == SECRET;
    free(words);
    return found;
}

/* Traps if a register or a word of local memory has the secret, and changes neither. */
static bool a_kernel_finds_the_secret(bool in_registers) {
    enum { FIRST_SEARCHED = 2, WORD = HD_INTERNAL_OFFSET + 1 };
    enum { WANTED, WINDOW };
    const struct hd_config *config = &device.config;
    uint32_t status[HD_STATUS_WORDS], code[3 * 32], length = 0;
    const uint32_t unless_secret =
        hd_encode_branch(HD_ENCODED_BNE, WORD, hd_free_constant(WANTED), 2);
    const uint32_t trap = hd_encode(HD_ENCODED_TRAP, 0, 0, HD_OPERAND_IMMEDIATE);
    const uint32_t body[] = {
        hd_encode(HD_ENCODED_ADD, WORD, HD_INTERNAL_OFFSET, hd_free_constant(WINDOW)),
        hd_encode(HD_ENCODED_LDW, WORD, WORD, 0), unless_secret, trap};
    struct hd_internal_kernel kernel = {
        body, COUNT_OF(body), config->local_bytes, 4, {SECRET, HD_WINDOW_LOCAL}};
    REQUIRE(hd_run_internal_kernel(&device, &kernel, status, &error), "%s", error.text);
    if (!in_registers)
        return hd_status_fault(status) == HD_FAULT_TRAP;
    for (uint32_t number = FIRST_SEARCHED; number < 32; number++) {
        code[length++] = hd_encode_branch(HD_ENCODED_BNE, number, hd_free_constant(WANTED), 2);
        code[length++] = trap;
    }
    code[length++] = hd_encode(HD_ENCODED_EXIT, 0, 0, 0);
    struct hd_bare_launch launch = {code, length, config->warps / config->groups * config->lanes,
                                    config->groups, 0};
    REQUIRE(hd_run_bare(&device, &launch, status, &error), "%s", error.text);
    return hd_status_fault(status) == HD_FAULT_TRAP;
}

static void check_every_memory(bool expected) {
    const struct hd_config *config = &device.config;
    CHECK_EQ(secrets_at(HD_CONTROL_BANK, HD_BANK_WORDS) > 0, expected);
    CHECK_EQ(secrets_at(HD_CONTROL_PRINTF, 2 * (size_t)config->printf_entries) > 0, expected);
    CHECK_EQ(secrets_at(HD_WINDOW_FIRST_MAPPED, 256) > 0, expected);
    CHECK_EQ(secrets_at(config->memory_bytes - 4096, 1024) > 0, expected);
    CHECK_EQ(a_kernel_finds_the_secret(false), expected);
    CHECK_EQ(a_kernel_finds_the_secret(true), expected);
}

static void a_killed_program_leaves_its_data(void) {
    check_every_memory(true);
}

static void the_next_finds_none_of_it(void) {
    REQUIRE(hd_wipe_board(&device, &error), "%s", error.text);
    check_every_memory(false);
}

/* A program of its own, to show that a first launch wipes. */
static void look_through_opencl(void) {
    struct gpu gpu = gpu_open(NULL);
    const char *source = "kernel void look(global uint *data, local uint *pool) {\n"
                         "    data[0] = data[16] | data[100] | pool[100];\n"
                         "}\n";
    cl_kernel kernel = gpu_kernel(gpu_build(&gpu, source, NULL), "look");
    cl_mem data = gpu_buffer(&gpu, NULL, 4);
    uint32_t found;
    gpu_set_buffer(kernel, 0, data);
    REQUIRE_CL(clSetKernelArg(kernel, 1, 512, NULL));
    gpu_run(&gpu, kernel, (struct range){.global = {1}});
    gpu_read(&gpu, data, &found, sizeof found);
    exit(found != 0);
}

static int status_of_child(void (*program)(void)) {
    int status;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        program();
    REQUIRE(waitpid(child, &status, 0) == child, "cannot run a child");
    return status;
}

static void a_first_launch_finds_nothing(void) {
    CHECK_EQ(status_of_child(leave_secrets), SIGKILL);
    CHECK_EQ(status_of_child(look_through_opencl), 0);
}

int main(void) {
    RUN(a_first_launch_finds_nothing);
    REQUIRE(status_of_child(leave_secrets) == SIGKILL, "the first program failed");
    REQUIRE(hd_find_devices(take) && hd_device_open(&device, &error), "%s", error.text);
    RUN(a_killed_program_leaves_its_data);
    RUN(the_next_finds_none_of_it);
    return check_finish();
}
