/* The work behind every read, write, copy, fill and map: moving a box of bytes row by row. */
#include "host/api/memory.h"

struct copy {
    struct hd_work work;
    struct hd_box to, from;
    struct hd_storage *storages[2];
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

static bool copy_row(const struct copy *copy, size_t row, struct hd_device *device,
                     struct hd_error *error) {
    const struct hd_box *to = &copy->to, *from = &copy->from;
    size_t size = to->size[0], target = row_start(to, row);
    if (copy->pattern_size)
        return hd_storage_fill(to->memory->storage, target, size, copy->pattern, copy->pattern_size,
                               error);
    size_t source = row_start(from, row);
    if (!to->memory)
        return hd_storage_read(from->memory->storage, source, to->host + target, size, error);
    if (!from->memory)
        return hd_storage_write(to->memory->storage, target, from->host + source, size, error);
    return hd_storage_copy(device, to->memory->storage, target, from->memory->storage, source, size,
                           error);
}

/* Whether each row starts where the one before it ends. */
static bool is_one_piece(const struct hd_box *box) {
    return (box->size[1] == 1 || box->row_pitch == box->size[0]) &&
           (box->size[2] == 1 || box->slice_pitch == box->size[0] * box->size[1]);
}

static void join_rows(struct hd_box *box) {
    box->size[0] *= row_count(box);
    box->size[1] = box->size[2] = 1;
}

static bool run_copy(struct hd_work *work, struct hd_device *device, struct hd_error *error) {
    struct copy *copy = (struct copy *)work;
    /* On a board, each row may cost a round trip. */
    if (is_one_piece(&copy->to) && (copy->pattern_size || is_one_piece(&copy->from))) {
        join_rows(&copy->to);
        join_rows(&copy->from);
    }
    for (size_t row = 0; row < row_count(&copy->to); row++)
        if (!copy_row(copy, row, device, error))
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
    copy->storages[0] = copy->to.memory ? copy->to.memory->storage : NULL;
    copy->storages[1] = copy->from.memory ? copy->from.memory->storage : NULL;
    copy->work = (struct hd_work){run_copy, dispose_copy, copy->storages, HD_COUNT(copy->storages)};
    hd_hold(copy->to.memory);
    hd_hold(copy->from.memory);
    return hd_submit(command, &copy->work);
}

cl_int hd_submit_copy(const struct hd_command *command, struct hd_box to, struct hd_box from) {
    return submit(command, (struct copy){.to = to, .from = from});
}

bool hd_boxes_overlap(const struct hd_box *a, const struct hd_box *b) {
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
    if (hd_boxes_overlap(&to, &from))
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
