/* Buffers, images and samplers, and the copies that all their commands come down to. */
#ifndef HEDDLE_API_MEMORY_H
#define HEDDLE_API_MEMORY_H

#include "host/api/command.h"
#include "host/driver/check/marks.h"
#include "host/driver/memory/memory.h"
#include "hw/abi/binary.h"

#include <pthread.h>

enum {
    HD_BUFFER_ALIGNMENT = HD_LIMIT_ALIGNMENT,
    HD_IMAGE_MAX_2D = 16384,
    HD_IMAGE_MAX_3D = 2048,
    HD_IMAGE_MAX_LAYERS = 2048,
    HD_IMAGE_MAX_BUFFER = 1 << 20,
    HD_MAX_PATTERN_BYTES = 128,
};

#define HD_KERNEL_ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

struct hd_memory {
    struct hd_object object;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    struct hd_bytes properties;
    struct hd_image_descriptor image; /* All but the address */

    /* A sub-buffer or buffer image shares those of its parent. */
    struct hd_memory *parent;
    struct hd_buffer_object *bo;
    struct hd_marks *marks; /* NULL unless it was made while checking */
    size_t offset;          /* In the buffer object */
    uint8_t *window;        /* Where maps appear: the application's memory, or the runtime's */
    void *window_allocation;

    /* The lock of the object that owns the bytes guards the rest. */
    pthread_mutex_t lock;
    struct hd_range *mappings;
    size_t mapping_count;
    /* An owner's: of all objects that share its bytes */
    struct hd_range *writable_mappings, *read_only_mappings;
};

struct hd_sampler {
    struct hd_object object;
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    struct hd_bytes properties;
};

static inline struct hd_memory *hd_owner_of(struct hd_memory *memory) {
    while (memory->parent)
        memory = memory->parent;
    return memory;
}

/* Checks the context, properties, flags and host pointer, and makes an object with no bytes yet. */
cl_int hd_create_memory(cl_context handle, const cl_mem_properties *properties,
                        cl_mem_object_type type, cl_mem_flags flags, const void *host_ptr,
                        struct hd_memory **result);
cl_int hd_validate_memory_flags(cl_mem_flags flags);

/* Gives it `size` bytes of its own, the first `host_size` from `host_ptr`, or a part of a parent.
 */
cl_int hd_allocate_memory(struct hd_memory *memory, size_t size, void *host_ptr, size_t host_size);
cl_int hd_share_memory(struct hd_memory *memory, struct hd_memory *parent, size_t offset,
                       size_t size);

/* The device of the context that takes the largest object. */
const struct hd_config *hd_roomiest(const struct hd_context *context);
cl_int hd_validate_image_support(cl_context handle);
uint32_t hd_sampler_bits(struct hd_sampler *sampler);

static inline cl_int hd_refuse_images(struct hd_context *context, cl_device_id device) {
    return HD_REFUSE(context, "", CL_INVALID_OPERATION,
                     "%s has no images or samplers, since it has no FPU; use buffers, or a "
                     "configuration with fma_units above 0",
                     device->driver.config.name);
}

static inline bool hd_is_image_array(cl_mem_object_type type) {
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static inline bool hd_has_slices(cl_mem_object_type type) {
    return hd_is_image_array(type) || type == CL_MEM_OBJECT_IMAGE3D;
}

static inline bool hd_is_image_type(cl_mem_object_type type) {
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

/* Packs a colour of clEnqueueFillImage into one pixel. */
void hd_pack_color(const struct hd_image_descriptor *image, const void *color, uint8_t *pixel);

/* 0 for a format that OpenCL does not have. */
size_t hd_pixel_bytes(const cl_image_format *format);
bool hd_supports_format(const cl_image_format *format);

/* A box of bytes: `size` is in bytes, rows and slices. */
struct hd_box {
    struct hd_memory *memory; /* Or NULL for `host` */
    uint8_t *host;
    size_t offset, row_pitch, slice_pitch;
    size_t size[3];
};

enum hd_host_access { HD_HOST_NONE = 0, HD_HOST_READS = 1, HD_HOST_WRITES = 2 };

cl_int hd_validate_host_access(struct hd_memory *memory, unsigned access);

/* Each checks the object and the region against a checked command. */
cl_int hd_buffer_box(const struct hd_command *command, cl_mem handle, size_t offset, size_t size,
                     struct hd_box *box);
cl_int hd_image_box(const struct hd_command *command, cl_mem handle, const size_t *origin,
                    const size_t *region, struct hd_box *box);

/* From its first byte to its last: offsets in the buffer object, or the host's addresses. */
struct hd_range hd_box_range(const struct hd_box *box);
bool hd_boxes_overlap(const struct hd_box *a, const struct hd_box *b);

/* The boxes have as many rows, of one size. Only the second checks pointers, access and overlap. */
cl_int hd_submit_copy(const struct hd_command *command, struct hd_box to, struct hd_box from);
cl_int hd_enqueue_copy(const struct hd_command *command, struct hd_box to, struct hd_box from);
cl_int hd_enqueue_fill(const struct hd_command *command, struct hd_box to, const void *pattern,
                       size_t pattern_size);

/* A copy that reads the host's memory now, unless an unfinished command has yet to write it. */
cl_int hd_submit_snapshot(const struct hd_command *command, struct hd_box to, struct hd_box from);

/* A command that has nothing to do, but takes the time of so many bytes on a board's link. */
cl_int hd_submit_timed(const struct hd_command *command, uint64_t bytes);

/* A command after which no byte of the objects counts as set. The handles have been checked. */
cl_int hd_submit_discard(const struct hd_command *command, const cl_mem *handles, cl_uint count);

/* Whether some of its bytes are mapped, through any object that shares them. */
enum hd_mapped hd_how_mapped(struct hd_memory *memory);
size_t hd_count_mappings(struct hd_memory *memory);
void hd_forget_mappings(struct hd_memory *memory);

#endif
