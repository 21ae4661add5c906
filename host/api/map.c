/* A map copies a box to the object's window on the host, and the unmap copies it back. */
#include "host/api/memory.h"

struct hd_mapping {
    struct hd_mapping *next;
    struct hd_box box;
    bool writable;
};

static struct hd_box in_window(struct hd_box box) {
    box.host = box.memory->window;
    box.memory = NULL;
    return box;
}

/* Objects that share bytes keep their mappings in one list, so that overlaps can be found. */
static cl_mem owner_of(cl_mem memory) {
    while (memory->parent)
        memory = memory->parent;
    return memory;
}

/* Fails if it and another would both write some byte. */
static bool add_mapping(struct hd_mapping *mapping) {
    cl_mem owner = owner_of(mapping->box.memory);
    pthread_mutex_lock(&owner->lock);
    const struct hd_mapping *rival = mapping->writable ? owner->mappings : NULL;
    while (rival && !(rival->writable && hd_boxes_overlap(&rival->box, &mapping->box)))
        rival = rival->next;
    if (!rival) {
        mapping->next = owner->mappings;
        owner->mappings = mapping;
    }
    pthread_mutex_unlock(&owner->lock);
    return !rival;
}

static bool starts_at(const struct hd_mapping *mapping, cl_mem memory, const void *pointer) {
    return mapping->box.memory == memory && memory->window + mapping->box.offset == pointer;
}

/* Takes the newest mapping that starts at the pointer. */
static struct hd_mapping *take_mapping(cl_mem memory, const void *pointer) {
    cl_mem owner = owner_of(memory);
    pthread_mutex_lock(&owner->lock);
    struct hd_mapping **place = &owner->mappings;
    while (*place && !starts_at(*place, memory, pointer))
        place = &(*place)->next;
    struct hd_mapping *mapping = *place;
    if (mapping)
        *place = mapping->next;
    pthread_mutex_unlock(&owner->lock);
    return mapping;
}

size_t hd_count_mappings(cl_mem memory) {
    cl_mem owner = owner_of(memory);
    size_t count = 0;
    pthread_mutex_lock(&owner->lock);
    for (const struct hd_mapping *mapping = owner->mappings; mapping; mapping = mapping->next)
        count += mapping->box.memory == memory;
    pthread_mutex_unlock(&owner->lock);
    return count;
}

void hd_forget_mappings(cl_mem memory) {
    cl_mem owner = owner_of(memory);
    pthread_mutex_lock(&owner->lock);
    for (struct hd_mapping **place = &owner->mappings, *mapping; (mapping = *place);) {
        if (mapping->box.memory == memory) {
            *place = mapping->next;
            free(mapping);
        } else {
            place = &mapping->next;
        }
    }
    pthread_mutex_unlock(&owner->lock);
}

static void *map(const struct hd_command *command, struct hd_box box, cl_map_flags flags,
                 cl_int *errcode_ret) {
    bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
    if (!discards && flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE))
        return hd_result(NULL, HD_FAIL(CL_INVALID_VALUE, "map flags 0x%lx are wrong", (long)flags),
                         errcode_ret);
    cl_int status = hd_check_host_access(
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
    status = discards ? hd_submit(command, NULL) : hd_submit_copy(command, in_window(box), box);
    if (status)
        free(take_mapping(box.memory, pointer));
    return hd_result(pointer, status, errcode_ret);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret) {
    struct hd_command command = HD_COMMAND(MAP_BUFFER, blocking_map);
    struct hd_box box;
    cl_int status = hd_check_command(&command);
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
    struct hd_command command = HD_COMMAND(MAP_IMAGE, blocking_map);
    struct hd_box box;
    cl_int status = hd_check_command(&command);
    if (status || (status = hd_image_box(&command, image, origin, region, &box)))
        return hd_result(NULL, status, errcode_ret);
    if (!image_row_pitch || (!image_slice_pitch && hd_has_slices(image->type)))
        return hd_result(NULL, HD_FAIL(CL_INVALID_VALUE, "there is nowhere to put a pitch"),
                         errcode_ret);
    *image_row_pitch = box.row_pitch;
    if (image_slice_pitch)
        *image_slice_pitch = hd_has_slices(image->type) ? box.slice_pitch : 0;
    return map(&command, box, map_flags, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
    struct hd_command command = HD_COMMAND(UNMAP_MEM_OBJECT, false);
    cl_int status = hd_check_command(&command);
    if (status || (status = hd_check_in(memobj, HD_MEMORY, command_queue->object.context)))
        return status;
    struct hd_mapping *mapping = take_mapping(memobj, mapped_ptr);
    if (!mapping)
        return HD_FAIL(CL_INVALID_VALUE, "%p is not a mapping of this object", mapped_ptr);
    status = mapping->writable ? hd_submit_copy(&command, mapping->box, in_window(mapping->box))
                               : hd_submit(&command, NULL);
    if (!status || !add_mapping(mapping))
        free(mapping);
    return status;
}
