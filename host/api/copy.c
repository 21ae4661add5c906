/* The work behind every read, write, copy, fill and map: moving a box of bytes row by row. */
#include "host/api/memory.h"

struct copy {
    struct hd_work work;
    struct hd_box to, from;
    struct hd_buffer_object *bos[2];
    uint8_t pattern[HD_MAX_PATTERN_BYTES]; /* Stands in for `from` when it has a size */
    size_t pattern_size;
    uint8_t *snapshot; /* Stands in for the host's rows of `from`, and has no gaps */
    bool may_change;   /* The host may write those rows until the command runs. */
};

static size_t row_count(const struct hd_box *box) {
    return box->size[1] * box->size[2];
}

/* From the start of the buffer object, or of the host's memory. Rows lie in rising order. */
static size_t row_start(const struct hd_box *box, size_t row) {
    return (box->memory ? box->memory->offset : 0) + box->offset +
           row % box->size[1] * box->row_pitch + row / box->size[1] * box->slice_pitch;
}

struct hd_range hd_box_range(const struct hd_box *box) {
    uint64_t base = (uintptr_t)box->host;
    return (struct hd_range){.start = base + row_start(box, 0),
                             .end = base + row_start(box, row_count(box) - 1) + box->size[0]};
}

static bool copy_row(const struct copy *copy, size_t row, struct hd_device *device,
                     struct hd_error *error) {
    const struct hd_box *to = &copy->to, *from = &copy->from;
    size_t size = to->size[0], target = row_start(to, row);
    if (to->memory && from->memory)
        hd_marks_copy(to->memory->marks, target, from->memory->marks, row_start(from, row), size);
    else if (to->memory)
        hd_marks_fill(to->memory->marks, target, size, true);
    if (copy->pattern_size)
        return hd_bo_fill(to->memory->bo, target, size, copy->pattern, copy->pattern_size, error);
    size_t source = row_start(from, row);
    if (!to->memory)
        return hd_bo_read(from->memory->bo, source, to->host + target, size, error);
    if (!from->memory)
        return hd_bo_write(to->memory->bo, target,
                           copy->snapshot ? copy->snapshot + row * size : from->host + source, size,
                           error);
    return hd_bo_copy(device, to->memory->bo, target, from->memory->bo, source, size, error);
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

static void take_snapshot(struct copy *copy) {
    const struct hd_box *from = &copy->from;
    for (size_t row = 0; row < row_count(from); row++)
        memcpy(copy->snapshot + row * from->size[0], from->host + row_start(from, row),
               from->size[0]);
}

static bool run_copy(struct hd_work *work, struct hd_device *device, struct hd_error *error) {
    struct copy *copy = (struct copy *)work;
    if (copy->snapshot && copy->may_change) {
        /* An application that still has the object has its memory too. A release takes the lock. */
        struct hd_memory *owner = hd_owner_of(copy->to.memory);
        pthread_mutex_lock(&owner->lock);
        if (copy->to.memory->object.references || owner->object.references)
            take_snapshot(copy);
        pthread_mutex_unlock(&owner->lock);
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
    free(copy->snapshot);
    free(copy);
}

static struct hd_transfer transfer_of(const struct copy *copy) {
    return (struct hd_transfer){copy->pattern_size                     ? HD_FILL_ON_DEVICE
                                : copy->to.memory && copy->from.memory ? HD_COPY_ON_DEVICE
                                                                       : HD_OVER_THE_LINK,
                                row_count(&copy->to), copy->to.size[0]};
}

static cl_int submit(struct hd_command command, struct copy wanted) {
    struct copy *copy = malloc(sizeof *copy);
    if (!copy) {
        free(wanted.snapshot);
        return HD_OUT_OF_MEMORY;
    }
    *copy = wanted;
    /* On a board, each row may cost a round trip. */
    if (is_one_piece(&copy->to) && (copy->pattern_size || is_one_piece(&copy->from))) {
        join_rows(&copy->to);
        join_rows(&copy->from);
    }
    command.transfer = transfer_of(copy);
    if (!copy->to.memory)
        command.host_bytes = hd_box_range(&copy->to);
    copy->bos[0] = copy->to.memory ? copy->to.memory->bo : NULL;
    copy->bos[1] = copy->from.memory ? copy->from.memory->bo : NULL;
    copy->work = (struct hd_work){run_copy, dispose_copy, copy->bos, HD_COUNT(copy->bos)};
    hd_hold(copy->to.memory);
    hd_hold(copy->from.memory);
    return hd_submit(&command, &copy->work);
}

cl_int hd_submit_copy(const struct hd_command *command, struct hd_box to, struct hd_box from) {
    return submit(*command, (struct copy){.to = to, .from = from});
}

cl_int hd_submit_snapshot(const struct hd_command *command, struct hd_box to, struct hd_box from) {
    struct copy copy = {.to = to, .from = from, .may_change = command->awaits_host};
    if (!hd_will_write(hd_box_range(&from))) {
        if (!(copy.snapshot = malloc(row_count(&from) * from.size[0])))
            return HD_OUT_OF_MEMORY;
        take_snapshot(&copy);
    }
    return submit(*command, copy);
}

cl_int hd_submit_timed(const struct hd_command *command, uint64_t bytes) {
    struct hd_command timed = *command;
    timed.transfer = (struct hd_transfer){HD_OVER_THE_LINK, 1, bytes};
    return hd_submit(&timed, NULL);
}

bool hd_boxes_overlap(const struct hd_box *a, const struct hd_box *b) {
    if (!a->memory || !b->memory || a->memory->bo != b->memory->bo)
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
    cl_int status = !to.memory     ? hd_validate_host_access(from.memory, HD_HOST_READS)
                    : !from.memory ? hd_validate_host_access(to.memory, HD_HOST_WRITES)
                                   : CL_SUCCESS;
    return status ? status : hd_submit_copy(command, to, from);
}

cl_int hd_enqueue_fill(const struct hd_command *command, struct hd_box to, const void *pattern,
                       size_t pattern_size) {
    struct copy copy = {.to = to, .pattern_size = pattern_size};
    memcpy(copy.pattern, pattern, pattern_size);
    return submit(*command, copy);
}
