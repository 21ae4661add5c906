/* The driver's own small kernels, which need no compiler. One group strides over a range of memory.
 * An internal kernel takes no device time and no block, so a board's addresses and cycles stay
 * those of its simulator. */
#ifndef HEDDLE_DRIVER_LAUNCH_INTERNAL_KERNEL_H
#define HEDDLE_DRIVER_LAUNCH_INTERNAL_KERNEL_H

#include "host/driver/device.h"
#include "hw/abi/encode.h"

/* The body finds its byte offset in this register, and may use the others. */
enum {
    HD_INTERNAL_OFFSET = 0,
    HD_MAX_INTERNAL_BODY = 16,
    HD_MAX_INTERNAL_BYTES = 4 * (HD_MAX_INTERNAL_BODY + 5)
};

/* Runs the body once for each unit of `size` bytes, and at least once in every work-item. */
struct hd_internal_kernel {
    const uint32_t *body;
    size_t length;
    uint32_t size, unit;   /* The unit is 1 or 4. */
    uint32_t constants[3]; /* For hd_free_constant */
};

/* Code with no binary, arguments or stack. All its groups are resident at once, and share out the
 * local memory. It may store anywhere. */
struct hd_bare_launch {
    const uint32_t *code;
    size_t length;
    uint32_t group_size, groups;
    uint64_t max_cycles; /* Beyond what any short code needs */
};

/* These two drop what is printed, and leave the status words, with any fault, in `status`. */
bool hd_run_bare(struct hd_device *device, const struct hd_bare_launch *launch,
                 uint32_t status[HD_STATUS_WORDS], struct hd_error *error);
bool hd_run_internal_kernel(struct hd_device *device, const struct hd_internal_kernel *kernel,
                            uint32_t status[HD_STATUS_WORDS], struct hd_error *error);

/* For these, a fault is an error. */
bool hd_ended_well(const uint32_t status[HD_STATUS_WORDS], struct hd_error *error);
bool hd_complete_internal_kernel(struct hd_device *device, const struct hd_internal_kernel *kernel,
                                 struct hd_error *error);

#endif
