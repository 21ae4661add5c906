/* A map copies a box to the object's window on the host, and the unmap copies it back. */
#include "host/api/memory.h"

struct hd_mapping {
    struct hd_box box;
    bool writable;
    struct hd_range in_object, in_owner; /* In `mappings`, and in a set of the owner's */
};

static struct hd_box in_window(struct hd_box box) {
    box.host = box.memory->window;
    box.memory = NULL;
    return box;
}

static bool share_bytes(const void *a, const void *b) {
    return hd_boxes_overlap(&((const struct hd_mapping *)a)->box,
                            &((const struct hd_mapping *)b)->box);
}

static struct hd_range **owners_set(const struct hd_mapping *mapping) {
    struct hd_memory *owner = hd_owner_of(mapping->box.memory);
    return mapping->writable ? &owner->writable_mappings : &owner->read_only_mappings;
}

/* Fails if it and another would both write some byte. */
static bool add_mapping(struct hd_mapping *mapping) {
    struct hd_memory *memory = mapping->box.memory, *owner = hd_owner_of(memory);
    mapping->in_object = hd_box_range(&mapping->box);
    mapping->in_object.owner = mapping;
    mapping->in_owner = mapping->in_object;
    pthread_mutex_lock(&owner->lock);
    bool allowed = !mapping->writable ||
                   !hd_any_overlap(owner->writable_mappings, &mapping->in_owner, share_bytes);
    if (allowed) {
        hd_add_range(&memory->mappings, &mapping->in_object);
        memory->mapping_count++;
        hd_add_range(owners_set(mapping), &mapping->in_owner);
    }
    pthread_mutex_unlock(&owner->lock);
    return allowed;
}

/* Needs the owner's lock. */
static void remove_mapping(struct hd_mapping *mapping) {
    struct hd_memory *memory = mapping->box.memory;
    hd_remove_range(&memory->mappings, &mapping->in_object);
    memory->mapping_count--;
    hd_remove_range(owners_set(mapping), &mapping->in_owner);
}

/* Takes the newest mapping that starts at the pointer. */
static struct hd_mapping *take_mapping(struct hd_memory *memory, const void *pointer) {
    struct hd_memory *owner = hd_owner_of(memory);
    pthread_mutex_lock(&owner->lock);
    struct hd_mapping *mapping =
        hd_range_at(memory->mappings, (uintptr_t)pointer - (uintptr_t)owner->window);
    if (mapping)
        remove_mapping(mapping);
    pthread_mutex_unlock(&owner->lock);
    return mapping;
}

enum hd_mapped hd_how_mapped(struct hd_memory *memory) {
    struct hd_memory *owner = hd_owner_of(memory);
    struct hd_range bytes = {.start = memory->offset, .end = memory->offset + memory->size};
    pthread_mutex_lock(&owner->lock);
    enum hd_mapped mapped = HD_NOT_MAPPED;
    if (hd_any_overlap(owner->writable_mappings, &bytes, NULL))
        mapped = HD_MAPPED_FOR_WRITING;
    else if (hd_any_overlap(owner->read_only_mappings, &bytes, NULL))
        mapped = HD_MAPPED_FOR_READING;
    pthread_mutex_unlock(&owner->lock);
    return mapped;
}

size_t hd_count_mappings(struct hd_memory *memory) {
    struct hd_memory *owner = hd_owner_of(memory);
    pthread_mutex_lock(&owner->lock);
    size_t count = memory->mapping_count;
    pthread_mutex_unlock(&owner->lock);
    return count;
}

void hd_forget_mappings(struct hd_memory *memory) {
    struct hd_memory *owner = hd_owner_of(memory);
    pthread_mutex_lock(&owner->lock);
    for (struct hd_mapping *mapping; (mapping = hd_some_range(memory->mappings));) {
        remove_mapping(mapping);
        free(mapping);
    }
    pthread_mutex_unlock(&owner->lock);
}

static void *map(const struct hd_command *command, struct hd_box box, cl_map_flags flags,
                 cl_int *errcode_ret) {
    bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
    if (!discards && flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE))
        return hd_result(NULL, HD_FAIL(CL_INVALID_VALUE, "map flags 0x%lx are wrong", (long)flags),
                         errcode_ret);
    cl_int status = hd_validate_host_access(
        box.memory, (flags & CL_MAP_READ ? HD_HOST_READS : HD_HOST_NONE) |
                        (flags & ~(cl_map_flags)CL_MAP_READ ? HD_HOST_WRITES : HD_HOST_NONE));
    struct hd_mapping *mapping = status ? NULL : malloc(sizeof *mapping);
    if (!mapping)
        return hd_result(NULL, status ? status : HD_OUT_OF_MEMORY, errcode_ret);
    *mapping = (struct hd_mapping){.box = box, .writable = flags != CL_MAP_READ};
    if (!add_mapping(mapping)) {
        free(mapping);
        return hd_result(
            NULL,
            HD_FAIL(CL_INVALID_OPERATION, "some of these bytes are mapped for writing already"),
            errcode_ret);
    }
    void *pointer = box.memory->window + box.offset;
    status = discards ? hd_submit_timed(command, 0) : hd_submit_copy(command, in_window(box), box);
    if (status)
        free(take_mapping(box.memory, pointer));
    return hd_result(pointer, status, errcode_ret);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(MAP_BUFFER, blocking_map);
    struct hd_box box;
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_buffer_box(&command, buffer, offset, size, &box)))
        return hd_result(NULL, status, errcode_ret);
    if (!size)
        return hd_result(NULL, HD_FAIL(CL_INVALID_VALUE, "the map has no bytes"), errcode_ret);
    return map(&command, box, map_flags, errcode_ret);
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                        cl_event *event, cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(MAP_IMAGE, blocking_map);
    struct hd_box box;
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_image_box(&command, image, origin, region, &box)))
        return hd_result(NULL, status, errcode_ret);
    if (!image_row_pitch || (!image_slice_pitch && hd_has_slices(box.memory->type)))
        return hd_result(NULL, HD_FAIL(CL_INVALID_VALUE, "there is nowhere to put a pitch"),
                         errcode_ret);
    *image_row_pitch = box.row_pitch;
    if (image_slice_pitch)
        *image_slice_pitch = hd_has_slices(box.memory->type) ? box.slice_pitch : 0;
    return map(&command, box, map_flags, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(UNMAP_MEM_OBJECT, false);
    struct hd_memory *memory;
    cl_int status = hd_validate_command(&command);
    if (status || (status = HD_FIND_IN(memory, memobj, HD_MEMORY, command.queue->object.context)))
        return status;
    struct hd_mapping *mapping = take_mapping(memory, mapped_ptr);
    if (!mapping)
        return HD_FAIL(CL_INVALID_VALUE, "%p is not a mapping of this object", mapped_ptr);
    /* Programs free their own memory after this call, without waiting for the command. */
    if (!mapping->writable)
        status = hd_submit_timed(&command, 0);
    else if (memory->flags & CL_MEM_USE_HOST_PTR)
        status = hd_submit_snapshot(&command, mapping->box, in_window(mapping->box));
    else
        status = hd_submit_copy(&command, mapping->box, in_window(mapping->box));
    if (!status || !add_mapping(mapping))
        free(mapping);
    return status;
}
