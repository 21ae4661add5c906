/* A migration that leaves the contents undefined. The bytes stay, but checking forgets them. */
#include "host/api/memory.h"

struct discard {
    struct hd_work work;
    struct hd_buffer_object **bos;
    struct hd_memory *memories[]; /* Held; NULL for one that another thread has released */
};

static bool run_discard(struct hd_work *work, struct hd_device *device, struct hd_error *error) {
    (void)device;
    (void)error;
    for (size_t i = 0; i < work->bo_count; i++) {
        const struct hd_memory *memory = ((struct discard *)work)->memories[i];
        if (memory)
            hd_marks_fill(memory->marks, memory->offset, memory->size, false);
    }
    return true;
}

static void dispose_discard(struct hd_work *work) {
    struct discard *discard = (struct discard *)work;
    for (size_t i = 0; i < work->bo_count; i++)
        hd_drop(discard->memories[i]);
    free((void *)discard->bos);
    free(discard);
}

cl_int hd_submit_discard(const struct hd_command *command, const cl_mem *handles, cl_uint count) {
    struct discard *discard = malloc(sizeof *discard + count * sizeof(struct hd_memory *));
    struct hd_buffer_object **bos = (struct hd_buffer_object **)calloc(count, sizeof *bos);
    if (!discard || !bos) {
        free(discard);
        free((void *)bos);
        return HD_OUT_OF_MEMORY;
    }
    discard->work = (struct hd_work){run_discard, dispose_discard, bos, count};
    discard->bos = bos;
    for (cl_uint i = 0; i < count; i++) {
        struct hd_memory *memory = discard->memories[i] = hd_hold(hd_lookup(handles[i], HD_MEMORY));
        bos[i] = memory ? memory->bo : NULL;
    }
    struct hd_command timed = *command;
    timed.transfer = (struct hd_transfer){HD_OVER_THE_LINK, .rows = 1};
    return hd_submit(&timed, &discard->work);
}
