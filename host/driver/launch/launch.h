/* One run of a kernel: planned on the caller's thread, and run by its device's. */
#ifndef HEDDLE_DRIVER_LAUNCH_LAUNCH_H
#define HEDDLE_DRIVER_LAUNCH_LAUNCH_H

#include "host/driver/memory/memory.h"
#include "host/program/binary.h"

#include <string.h>

enum hd_mapped { HD_NOT_MAPPED, HD_MAPPED_FOR_READING, HD_MAPPED_FOR_WRITING };

struct hd_launch_argument {
    const uint8_t *bytes;        /* A value */
    struct hd_buffer_object *bo; /* A buffer or image; NULL for a null pointer */
    uint64_t
        number; /* The offset in the buffer object, a sampler's bits, or a size of local memory */
    const struct hd_image_descriptor *image;
    size_t size; /* Of a buffer, which may be a part of its buffer object */
    bool read_only, write_only;

    /* For checking */
    struct hd_marks *marks; /* Of the whole buffer object */
    enum hd_mapped mapped;
};

/* How a launch lies on the core. A kernel sees only the program's own groups. */
struct hd_shape {
    uint32_t group[3]; /* The core's groups, which may overhang the range */
    uint32_t order[3]; /* The dimensions, from the one that changes from lane to lane */
    uint32_t slots;    /* Resident groups */
    uint32_t loops;    /* 1 if each lane loops along x, as shape/loop.h explains */
};

struct hd_launch {
    const struct hd_binary *binary;
    const struct hd_binary_kernel *kernel;
    struct hd_launch_argument *arguments;
    uint32_t dimensions;
    uint32_t global[3], local[3], offset[3]; /* 1, 1 and 0 in an unused dimension */
    struct hd_shape shape;                   /* Chosen when it runs */

    /* A range that its groups do not divide runs in parts, each with groups of one size. A part
     * is like a launch of such groups, without those before `first_group`. */
    const struct hd_launch *whole; /* NULL unless this is a part */
    uint32_t first_group[3];
};

/* The kernel's memory apart from buffers and stacks, in bytes. */
struct hd_footprint {
    uint64_t data_offset, code;         /* Code, then constant data */
    uint64_t descriptors_offset, block; /* The argument block, then image descriptors */
    uint64_t shadow;                    /* What a checked kernel knows of its local memory */
};

/* Where a launch's things are. All but `stacks` are pointers, as the kernel sees them. */
struct hd_placement {
    uint32_t block, shadow, data;
    uint32_t *arguments; /* Of each buffer, image's pixels and local array */
    uint32_t stacks;     /* An address in the device's memory */
};

enum hd_fit_error { HD_FITS, HD_KERNEL_TOO_LARGE, HD_BUFFERS_TOO_LARGE };

static inline const char *hd_kernel_name(const struct hd_launch *launch) {
    return hd_binary_string(launch->binary, launch->kernel->name);
}

static inline const struct hd_binary_argument *hd_declared_argument(const struct hd_launch *launch,
                                                                    size_t index) {
    return &launch->binary->arguments[launch->kernel->arguments.first + index];
}

/* NULL unless the kernel is checked. */
static inline const struct hd_binary_checks *hd_kernel_checks(const struct hd_launch *launch) {
    const struct hd_binary *binary = launch->binary;
    return binary->checks_count ? &binary->checks[launch->kernel - binary->kernels] : NULL;
}

/* Needs only the binary and the kernel. Past the code is the illegal word 0. */
static inline uint32_t hd_word_at(const struct hd_launch *launch, uint32_t pc) {
    uint32_t word = 0;
    if ((uint64_t)pc + sizeof word <= launch->kernel->code.count)
        memcpy(&word, launch->binary->code + launch->kernel->code.first + pc, sizeof word);
    return word;
}

static inline uint32_t hd_group_size(const struct hd_launch *launch) {
    return launch->local[0] * launch->local[1] * launch->local[2];
}

/* With the registers that the kernel has as it is. */
uint32_t hd_max_group_size(const struct hd_config *config, const struct hd_binary_kernel *kernel);
uint32_t hd_group_warps(const struct hd_config *config, uint32_t group_size);

static inline uint32_t hd_shape_items(const struct hd_shape *shape) {
    return shape->group[0] * shape->group[1] * shape->group[2];
}

static inline uint32_t hd_shape_warps(const struct hd_config *config,
                                      const struct hd_shape *shape) {
    return hd_group_warps(config, hd_shape_items(shape));
}

/* Where a lane lies in the core's group. The lanes count on from warp to warp. */
static inline void hd_shape_ids(const struct hd_shape *shape, uint32_t lane, uint32_t ids[3]) {
    for (int i = 0; i < 3; i++) {
        ids[shape->order[i]] = lane % shape->group[shape->order[i]];
        lane /= shape->group[shape->order[i]];
    }
}

/* A group's local memory in bytes, with the first `count` arguments. */
uint64_t hd_local_bytes(const struct hd_launch *launch, size_t count);
uint32_t hd_local_shift(const struct hd_config *config, const struct hd_launch *launch);

struct hd_footprint hd_footprint(const struct hd_launch *launch);
uint64_t hd_buffer_bytes(const struct hd_launch *launch);

/* Needs no group size. The functions below it need a launch that fits. */
enum hd_fit_error hd_validate_fit(const struct hd_config *config, const struct hd_launch *launch,
                                  struct hd_error *error);

/* The memory that is left for stacks, and then for the marks of buffers. */
uint64_t hd_spare_bytes(const struct hd_config *config, const struct hd_launch *launch);

/* How many groups of this size can be resident. */
uint32_t hd_group_slots(const struct hd_config *config, const struct hd_launch *launch,
                        const uint32_t group[3]);
void hd_choose_group_size(const struct hd_config *config, struct hd_launch *launch);

/* A warp's stack has a row for each private word, with a word in it for each lane. */
static inline uint64_t hd_warp_stack_bytes(const struct hd_config *config,
                                           const struct hd_launch *launch) {
    return (uint64_t)launch->kernel->private_bytes * config->lanes;
}

/* The address in memory of a private word of the work-item at warp * lanes + lane. */
static inline uint32_t hd_private_address(const struct hd_config *config,
                                          const struct hd_launch *launch,
                                          const struct hd_placement *placement, uint32_t item,
                                          uint32_t word) {
    return placement->stacks + item / config->lanes * hd_warp_stack_bytes(config, launch) +
           4 * (word * config->lanes + item % config->lanes);
}

/* Blocks until the kernel has ended and its output is flushed. A fault is an error. */
bool hd_run_launch(struct hd_device *device, const struct hd_launch *launch,
                   struct hd_error *error);

/* Puts the report of the fault that the status words show in `error`. */
void hd_describe_fault(struct hd_device *device, const struct hd_launch *launch,
                       const struct hd_placement *placement, const uint32_t status[HD_STATUS_WORDS],
                       struct hd_error *error);

#endif
