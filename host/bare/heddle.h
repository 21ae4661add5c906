/* Launches kernels from a CPU that shares the core's memory. It needs no operating system and no
 * heap. docs/guide/litex.md has an example.
 *
 * A function that returns false has put the reason in `error`. One thread at a time uses a core. */
#ifndef HEDDLE_BARE_HEDDLE_H
#define HEDDLE_BARE_HEDDLE_H

#include "hw/abi/binary.h"

#include <stddef.h>

/* What `heddle embed` makes of a program binary. */
struct heddle_program {
    const struct hd_binary_program *target;
    uint32_t data_alignment;
    size_t kernels_count, strings_count;
    const struct hd_binary_kernel *kernels;
    const char *strings;
    const uint8_t *code, *data;
    const struct hd_binary_argument *arguments;
    const struct hd_binary_literal *literals;
    const struct hd_binary_uniform *uniforms;
    const uint32_t *relocations;
    const struct hd_binary_line *lines;
    const struct hd_binary_format *formats;
    const struct hd_binary_value *values;
};

/* How the CPU reaches the core. heddle_litex.h has that for a LiteX SoC. */
struct heddle_soc {
    /* A word of the control space, at an offset in bytes. */
    uint32_t (*read)(uint32_t offset);
    void (*write)(uint32_t offset, uint32_t word);
    /* Writes the CPU's caches back, and empties them. */
    void (*flush)(void);
    /* Where the CPU sees the core's address 0, and how much memory there is. */
    void *memory;
    size_t memory_bytes;
};

/* A buffer that kernels write must start and end at multiples of this. It then shares no cache line
 * with anything else, and a store that leaves it is a fault. */
#define HEDDLE_ALIGNMENT HD_LIMIT_ALIGNMENT
#define HEDDLE_ALIGNED __attribute__((aligned(HEDDLE_ALIGNMENT)))

struct heddle_argument {
    enum { HEDDLE_AS_VALUE, HEDDLE_AS_INPUT, HEDDLE_AS_OUTPUT, HEDDLE_AS_LOCAL } kind;
    const void *bytes; /* NULL for local memory, or a null pointer */
    size_t size;
};

#define HEDDLE_VALUE(type, ...) {HEDDLE_AS_VALUE, &(type){__VA_ARGS__}, sizeof(type)}
#define HEDDLE_INPUT(pointer, size) {HEDDLE_AS_INPUT, pointer, size}
#define HEDDLE_OUTPUT(pointer, size) {HEDDLE_AS_OUTPUT, pointer, size} /* May be read too */
#define HEDDLE_LOCAL(size) {HEDDLE_AS_LOCAL, NULL, size}

struct heddle_launch {
    const struct heddle_program *program;
    const char *kernel;
    /* The dimensions are the leading global sizes that are not 0. Without a local size, a group is
     * as long in x as fits. */
    uint32_t global[3], local[3], offset[3];
    const struct heddle_argument *arguments;
    size_t argument_count;
    uint32_t cycle_limit; /* After about this many, the kernel faults; 0 for no limit */
};

#define HEDDLE_ARGUMENTS(...)                                                                      \
    .arguments = (const struct heddle_argument[]){__VA_ARGS__},                                    \
    .argument_count =                                                                              \
        sizeof((const struct heddle_argument[]){__VA_ARGS__}) / sizeof(struct heddle_argument)

struct heddle {
    char error[384];
    uint64_t cycles; /* Of the last launch */
    uint32_t identity[HD_IDENTITY_WORDS];

    /* The rest is the library's own. */
    struct heddle_soc soc;
    uint8_t *workspace;
    size_t workspace_bytes;
    volatile enum { HEDDLE_IDLE, HEDDLE_RUNNING, HEDDLE_ENDED } state;
    uint32_t status[HD_STATUS_WORDS];

    const struct heddle_program *program;
    const struct hd_binary_kernel *kernel;
    uint32_t dimensions, global[3], local[3], offset[3], slot_items, data_pointer;
    uint32_t *records; /* For each resident work-item, a count and then its printf's words so far */
    uint32_t record_words, items, printf_tail;
};

/* The workspace holds a launch's code, constants, stacks and unfinished printf calls. It must lie
 * in the shared memory, and be aligned as an output is. This stops any kernel that is still
 * running. */
bool heddle_open(struct heddle *gpu, struct heddle_soc soc, void *workspace, size_t size);

/* Leave the launch's buffers alone until heddle_finish has returned. */
bool heddle_start(struct heddle *gpu, const struct heddle_launch *launch);

/* Prints the kernel's output so far on stdout, and returns whether it is still running. That clears
 * the core's interrupt. */
bool heddle_poll(struct heddle *gpu);

/* Waits for the kernel's end, and makes its results visible to the CPU. A fault is an error. */
bool heddle_finish(struct heddle *gpu);

static inline bool heddle_run(struct heddle *gpu, const struct heddle_launch *launch) {
    return heddle_start(gpu, launch) && heddle_finish(gpu);
}

#endif
