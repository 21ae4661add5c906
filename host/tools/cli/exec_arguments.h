/* Matches the NAME=VALUE words of `heddle exec` with a kernel's arguments. */
#ifndef HEDDLE_TOOLS_CLI_EXEC_ARGUMENTS_H
#define HEDDLE_TOOLS_CLI_EXEC_ARGUMENTS_H

#include "host/base/opencl.h"
#include "host/program/binary.h"
#include "host/tools/data/formats.h"

struct hd_exec_argument {
    const struct hd_binary_argument *declared;
    const char *name, *type_name;
    bool is_given;
    struct hd_array array; /* No data for a null pointer, nor for local memory, which has a size */
    struct hd_data_file file; /* Without a path unless the value is one */
    cl_mem_flags access;
    cl_mem buffer;
};

struct hd_exec_arguments {
    size_t count;
    struct hd_exec_argument *each;
};

/* `limit` is the size of the largest buffer. The caller frees the result, even after a failure. */
bool hd_read_arguments(struct hd_exec_arguments *arguments, const struct hd_binary *binary,
                       const struct hd_binary_kernel *kernel, char **words, size_t word_count,
                       size_t limit, struct hd_error *error);
void hd_free_arguments(struct hd_exec_arguments *arguments);

/* By the text before any equals sign. */
struct hd_exec_argument *hd_find_argument(const struct hd_exec_arguments *arguments,
                                          const char *word, struct hd_error *error);

static inline bool hd_is_buffer(const struct hd_exec_argument *argument) {
    return argument->declared->kind == HD_ARGUMENT_GLOBAL ||
           argument->declared->kind == HD_ARGUMENT_CONSTANT;
}

#endif
