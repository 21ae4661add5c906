/* A program binary of docs/reference/binary-format.md, checked so that its tables can be used
 * freely. */
#ifndef HEDDLE_PROGRAM_BINARY_H
#define HEDDLE_PROGRAM_BINARY_H

#include "host/base/files.h"
#include "hw/abi/binary.h"
#include "hw/config.h"

#include <stdatomic.h>

/* X(element type, name, section) */
#define HD_BINARY_TABLES(X)                                                                        \
    X(char, source, HD_SECTION_SOURCE)                                                             \
    X(uint8_t, ir, HD_SECTION_IR)                                                                  \
    X(uint8_t, code, HD_SECTION_CODE)                                                              \
    X(uint8_t, data, HD_SECTION_DATA)                                                              \
    X(char, strings, HD_SECTION_STRINGS)                                                           \
    X(struct hd_binary_kernel, kernels, HD_SECTION_KERNELS)                                        \
    X(struct hd_binary_argument, arguments, HD_SECTION_ARGUMENTS)                                  \
    X(struct hd_binary_literal, literals, HD_SECTION_LITERALS)                                     \
    X(struct hd_binary_uniform, uniforms, HD_SECTION_UNIFORMS)                                     \
    X(uint32_t, relocations, HD_SECTION_RELOCATIONS)                                               \
    X(struct hd_binary_line, lines, HD_SECTION_LINES)                                              \
    X(struct hd_binary_format, formats, HD_SECTION_FORMATS)                                        \
    X(struct hd_binary_value, values, HD_SECTION_VALUES)                                           \
    X(struct hd_binary_checks, checks, HD_SECTION_CHECKS)                                          \
    X(struct hd_binary_label, labels, HD_SECTION_LABELS)

/* The tables are empty unless the format's version is this runtime's. Zeros follow each one. */
struct hd_binary {
    atomic_uint holds;
    struct hd_bytes file;
    uint64_t hash;
    struct hd_binary_program program;
    uint32_t data_alignment;
    size_t code_offset;                /* In the file */
    struct hd_binary *_Atomic looping; /* A copy that the driver has rewritten, or NULL */
#define HD_TABLE_MEMBERS(type, name, section)                                                      \
    type *name;                                                                                    \
    size_t name##_count;
    HD_BINARY_TABLES(HD_TABLE_MEMBERS)
#undef HD_TABLE_MEMBERS
};

/* Copies the bytes. The result has one hold; any thread may add and drop holds. */
struct hd_binary *hd_binary_parse(const void *bytes, size_t size, struct hd_error *error);
void hd_binary_hold(const struct hd_binary *binary);
void hd_binary_drop(const struct hd_binary *binary);

/* Whether it is an executable that needs no recompiling for this device. */
bool hd_binary_runs_on(const struct hd_binary *binary, const struct hd_config *config);

static inline bool hd_binary_is_checked(const struct hd_binary *binary) {
    return binary->program.flags & HD_PROGRAM_CHECKED;
}

/* The empty string for an offset outside the table. */
const char *hd_binary_string(const struct hd_binary *binary, uint32_t offset);

const struct hd_binary_kernel *hd_binary_find_kernel(const struct hd_binary *binary,
                                                     const char *name);

/* A copy of the ELF file with the kernel's DWARF, which the caller frees. False if it has none. */
bool hd_binary_debug_file(const struct hd_binary *binary, const struct hd_binary_kernel *kernel,
                          struct hd_bytes *file);

#endif
