/* Programs and kernels. */
#ifndef HEDDLE_API_PROGRAM_H
#define HEDDLE_API_PROGRAM_H

#include "host/api/context.h"
#include "host/api/variants.h"
#include "host/driver/launch/launch.h"

#include <pthread.h>

/* A program's state for one device. */
struct hd_build {
    cl_build_status status;
    char *options, *log;
    struct hd_binary *binary;
};

enum hd_origin { HD_FROM_SOURCE, HD_FROM_BINARY, HD_FROM_LINK };

struct hd_program {
    struct hd_object object;
    enum hd_origin origin;
    struct hd_bytes source;
    uint64_t source_hash;
    cl_uint device_count;
    cl_device_id devices[HD_MAX_DEVICES];

    /* Guards the rest. A program with kernels cannot be built, so they use its binaries freely. */
    pthread_mutex_t lock;
    struct hd_build builds[HD_MAX_DEVICES];
    unsigned kernel_count;
    bool building;

    struct hd_variants variants;
};

/* What clSetKernelArg was last given. OpenCL forbids holding the memory object. */
struct hd_binding {
    bool is_set;
    cl_mem memory;
    uint64_t number; /* A sampler's bits, or a size of local memory */
    size_t value_offset;
};

struct hd_kernel {
    struct hd_object object;
    struct hd_program *program;

    /* One built version, for what all have in common. */
    const struct hd_binary *binary;
    const struct hd_binary_kernel *entry;

    char *identity; /* The same for each kernel of this name and source, whatever the options */
    struct hd_binding *bindings;
    struct hd_bytes values;
};

/* For the given devices of the context, or for all when there are none. */
cl_int hd_create_program(cl_context handle, enum hd_origin origin, cl_uint device_count,
                         const cl_device_id *devices, struct hd_program **result);

/* The binary that runs on the program's device of this index, or NULL. */
const struct hd_binary *hd_executable(struct hd_program *program, cl_uint index);

/* The first such binary. Needs the lock. */
cl_int hd_any_executable(struct hd_program *program, const struct hd_binary **binary);

/* Finds a kernel that has an argument of this index. */
cl_int hd_find_kernel_with(cl_kernel handle, cl_uint index, struct hd_kernel **kernel);

static inline const struct hd_binary_argument *hd_kernel_argument(struct hd_kernel *kernel,
                                                                  size_t index) {
    return &kernel->binary->arguments[kernel->entry->arguments.first + index];
}

/* Fills in the binary and kernel of a launch. Returns false if it is not built for the device. */
bool hd_kernel_on(struct hd_kernel *kernel, cl_device_id device, struct hd_launch *launch);

#endif
