/* What the files of the library share. */
#ifndef HEDDLE_BARE_INTERNAL_H
#define HEDDLE_BARE_INTERNAL_H

#include "host/bare/heddle.h"

#include <stdio.h>

/* uint32_t is a long on some small CPUs, so numbers are printed through this. */
#define U(number) ((unsigned long)(number))
#define REFUSE(gpu, ...) (snprintf((gpu)->error, sizeof(gpu)->error, __VA_ARGS__), false)

static inline uint32_t read_word(const struct heddle *gpu, uint32_t base, uint32_t index) {
    return gpu->soc.read(base - HD_CONTROL_IDENTITY + 4 * index);
}

static inline void write_word(const struct heddle *gpu, uint32_t base, uint32_t index,
                              uint32_t word) {
    gpu->soc.write(base - HD_CONTROL_IDENTITY + 4 * index, word);
}

static inline const char *string_of(const struct heddle *gpu, uint32_t offset) {
    return offset < gpu->program->strings_count ? gpu->program->strings + offset : "";
}

static inline const char *kernel_name(const struct heddle *gpu) {
    return string_of(gpu, gpu->kernel->name);
}

/* The core's address for one of the CPU's. */
static inline uintptr_t address_of(const struct heddle *gpu, const void *bytes) {
    return (uintptr_t)bytes - (uintptr_t)gpu->soc.memory;
}

/* arguments.c: the segments, the constant bank and the argument block. */
struct heddle_tables {
    uint32_t segments[HD_SEGMENT_COUNT][HD_SEGMENT_WORDS], segment_count;
    uint32_t bank[HD_BANK_WORDS];
    bool is_set[HD_BANK_WORDS];
    uint8_t *block;
    uint32_t block_pointer;
    uint64_t local_bytes;
};

/* Gives memory the next segments, and returns the kernel's pointer to it, or 0 if none are left. */
uint32_t heddle_map(const struct heddle *gpu, struct heddle_tables *tables,
                    const struct heddle_argument *buffer);

/* `what` names the buffer in the error. */
bool heddle_check_buffer(struct heddle *gpu, const struct heddle_argument *buffer,
                         const char *what);

bool heddle_pass_arguments(struct heddle *gpu, const struct heddle_launch *launch,
                           struct heddle_tables *tables);

/* `values` has room for the kernel's uniforms. */
void heddle_fill_bank(const struct heddle *gpu, const struct heddle_launch *launch,
                      struct heddle_tables *tables, uint64_t *values);

#endif
