/* The work behind every read, write, copy, fill and map: moving a box of bytes row by row. */
#include "host/api/memory.h"

enum { CHUNK_BYTES = 1 << 14 };

struct copy {
    struct hd_work work;
    struct hd_box to, from;
    uint8_t pattern[HD_MAX_PATTERN_BYTES]; /* Stands in for `from` when it has a size */
    size_t pattern_size;
};

static size_t row_count(const struct hd_box *box) {
    return box->size[1] * box->size[2];
}

/* From the start of the storage, or of the host's memory. Rows lie in rising order. */
static size_t row_start(const struct hd_box *box, size_t row) {
    return (box->memory ? box->memory->offset : 0) + box->offset +
           row % box->size[1] * box->row_pitch + row / box->size[1] * box->slice_pitch;
}

static bool copy_row(const struct copy *copy, size_t row, uint8_t chunk[CHUNK_BYTES],
                     struct hd_error *error) {
    const struct hd_box *to = &copy->to, *from = &copy->from;
    size_t size = to->size[0], target = row_start(to, row);
    size_t source = copy->pattern_size ? 0 : row_start(from, row);
    if (!to->memory)
        return hd_storage_read(from->memory->storage, source, to->host + target, size, error);
    if (from->host)
        return hd_storage_write(to->memory->storage, target, from->host + source, size, error);
    for (size_t done = 0; done < size; done += CHUNK_BYTES) {
        size_t part = hd_min(size - done, CHUNK_BYTES);
        if ((from->memory &&
             !hd_storage_read(from->memory->storage, source + done, chunk, part, error)) ||
            !hd_storage_write(to->memory->storage, target + done, chunk, part, error))
            return false;
    }
    return true;
}

static bool run_copy(struct hd_work *work, struct hd_device *device, struct hd_error *error) {
    (void)device;
    const struct copy *copy = (const struct copy *)work;
    uint8_t chunk[CHUNK_BYTES];
    /* A pattern's size is a power of two, so every chunk starts at its start. */
    for (size_t i = 0; copy->pattern_size && i < hd_min(CHUNK_BYTES, copy->to.size[0]); i++)
        chunk[i] = copy->pattern[i & (copy->pattern_size - 1)];
    for (size_t row = 0; row < row_count(&copy->to); row++)
        if (!copy_row(copy, row, chunk, error))
            return false;
    return true;
}

static void dispose_copy(struct hd_work *work) {
    struct copy *copy = (struct copy *)work;
    hd_drop(copy->to.memory);
    hd_drop(copy->from.memory);
    free(copy);
}

static cl_int submit(const struct hd_command *command, struct copy wanted) {
    struct copy *copy = malloc(sizeof *copy);
    if (!copy)
        return HD_OUT_OF_MEMORY;
    *copy = wanted;
    copy->work = (struct hd_work){run_copy, dispose_copy};
    hd_hold(copy->to.memory);
    hd_hold(copy->from.memory);
    return hd_submit(command, &copy->work);
}

cl_int hd_submit_copy(const struct hd_command *command, struct hd_box to, struct hd_box from) {
    return submit(command, (struct copy){.to = to, .from = from});
}

static bool overlap(const struct hd_box *a, const struct hd_box *b) {
    if (!a->memory || !b->memory || a->memory->storage != b->memory->storage)
        return false;
    for (size_t i = 0, j = 0; i < row_count(a) && j < row_count(b);) {
        if (row_start(a, i) + a->size[0] <= row_start(b, j))
            i++;
        else if (row_start(b, j) + b->size[0] <= row_start(a, i))
            j++;
        else
            return true;
    }
    return false;
}

cl_int hd_enqueue_copy(const struct hd_command *command, struct hd_box to, struct hd_box from) {
    if ((!to.memory && !to.host) || (!from.memory && !from.host))
        return HD_FAIL(CL_INVALID_VALUE, "the host pointer is NULL");
    if (overlap(&to, &from))
        return HD_FAIL(CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
    cl_int status = !to.memory     ? hd_check_host_access(from.memory, HD_HOST_READS)
                    : !from.memory ? hd_check_host_access(to.memory, HD_HOST_WRITES)
                                   : CL_SUCCESS;
    return status ? status : hd_submit_copy(command, to, from);
}

cl_int hd_enqueue_fill(const struct hd_command *command, struct hd_box to, const void *pattern,
                       size_t pattern_size) {
    struct copy copy = {.to = to, .pattern_size = pattern_size};
    memcpy(copy.pattern, pattern, pattern_size);
    return submit(command, copy);
}
