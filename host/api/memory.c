/* Memory objects in general, and buffers. */
#include "host/api/memory.h"

#include "host/base/settings.h"

#define HOST_ACCESS_FLAGS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define HOST_POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

static void destroy_memory(void *object) {
    struct hd_memory *memory = object;
    if (!memory->parent)
        free(memory->marks);
    if (memory->bo && !memory->parent)
        hd_bo_free(memory->bo);
    hd_forget_mappings(memory);
    pthread_mutex_destroy(&memory->lock);
    free(memory->window_allocation);
    free(memory->properties.data);
}

cl_int hd_validate_memory_flags(cl_mem_flags flags) {
    if (flags & ~(cl_mem_flags)(HD_KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS | HOST_POINTER_FLAGS) ||
        __builtin_popcountll(flags & HD_KERNEL_ACCESS_FLAGS) > 1 ||
        __builtin_popcountll(flags & HOST_ACCESS_FLAGS) > 1 ||
        (flags & CL_MEM_USE_HOST_PTR && (flags & HOST_POINTER_FLAGS) != CL_MEM_USE_HOST_PTR))
        return HD_FAIL(CL_INVALID_VALUE, "memory flags 0x%lx are unknown, or exclude each other",
                       (long)flags);
    return CL_SUCCESS;
}

cl_int hd_create_memory(cl_context handle, const cl_mem_properties *properties,
                        cl_mem_object_type type, cl_mem_flags flags, const void *host_ptr,
                        struct hd_memory **result) {
    struct hd_context *context;
    cl_int status = HD_FIND(context, handle, HD_CONTEXT);
    if (status || (status = hd_validate_memory_flags(flags)))
        return status;
    if (properties && properties[0])
        return HD_FAIL(CL_INVALID_PROPERTY, "memory objects have no properties");
    if (!host_ptr != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return HD_FAIL(CL_INVALID_HOST_PTR, "a host pointer goes with CL_MEM_USE_HOST_PTR or "
                                            "CL_MEM_COPY_HOST_PTR, and only with those");
    struct hd_memory *memory = *result =
        hd_create(sizeof *memory, HD_MEMORY, context, destroy_memory);
    if (!memory)
        return HD_OUT_OF_MEMORY;
    pthread_mutex_init(&memory->lock, NULL);
    memory->type = type;
    memory->flags = flags;
    return hd_keep_properties(&memory->properties, properties, 0, sizeof *properties);
}

const struct hd_config *hd_roomiest(const struct hd_context *context) {
    const struct hd_config *best = &context->devices[0]->driver.config;
    for (cl_uint i = 1; i < context->device_count; i++)
        if (hd_max_allocation(&context->devices[i]->driver.config) > hd_max_allocation(best))
            best = &context->devices[i]->driver.config;
    return best;
}

cl_int hd_allocate_memory(struct hd_memory *memory, size_t size, void *host_ptr, size_t host_size) {
    if (!memory->flags)
        memory->flags = CL_MEM_READ_WRITE;
    memory->size = size;
    memory->bo = hd_bo_create(size, host_ptr, host_size);
    if (hd_checking() && !(memory->marks = hd_marks_create(size)))
        return HD_OUT_OF_MEMORY;
    hd_marks_fill(memory->marks, 0, host_ptr ? size : 0, true);
    /* The window's pages cost nothing until a map touches them. */
    memory->window = memory->flags & CL_MEM_USE_HOST_PTR
                         ? host_ptr
                         : (memory->window_allocation = aligned_alloc(
                                HD_BUFFER_ALIGNMENT, hd_round_up(size, HD_BUFFER_ALIGNMENT)));
    return memory->bo && memory->window ? CL_SUCCESS : HD_OUT_OF_MEMORY;
}

cl_int hd_share_memory(struct hd_memory *memory, struct hd_memory *parent, size_t offset,
                       size_t size) {
    cl_mem_flags kernel = memory->flags & HD_KERNEL_ACCESS_FLAGS;
    cl_mem_flags host = memory->flags & HOST_ACCESS_FLAGS;
    cl_mem_flags parent_kernel = parent->flags & HD_KERNEL_ACCESS_FLAGS;
    cl_mem_flags parent_host = parent->flags & HOST_ACCESS_FLAGS;
    if (memory->flags & HOST_POINTER_FLAGS ||
        (kernel && parent_kernel && parent_kernel != CL_MEM_READ_WRITE &&
         kernel != parent_kernel) ||
        (host && parent_host && host != CL_MEM_HOST_NO_ACCESS && host != parent_host))
        return HD_FAIL(CL_INVALID_VALUE, "flags 0x%lx ask for more than the buffer's, 0x%lx",
                       (long)memory->flags, (long)parent->flags);
    if (!hd_set_parent(memory, parent))
        return hd_invalid(hd_handle(parent), HD_MEMORY);
    memory->flags = (kernel ? kernel : parent_kernel) | (host ? host : parent_host) |
                    (parent->flags & HOST_POINTER_FLAGS);
    memory->parent = parent;
    memory->bo = parent->bo;
    memory->marks = parent->marks;
    memory->offset = parent->offset + offset;
    memory->window = parent->window + offset;
    memory->size = size;
    return CL_SUCCESS;
}

static cl_int validate_size(struct hd_context *context, size_t size) {
    const struct hd_config *config = hd_roomiest(context);
    if (!size)
        return HD_FAIL(CL_INVALID_BUFFER_SIZE, "the buffer has no bytes");
    if (size > hd_max_allocation(config))
        return HD_REFUSE(context, "", CL_INVALID_BUFFER_SIZE,
                         "the buffer has %zu bytes, and %s takes at most %zu "
                         "(CL_DEVICE_MAX_MEM_ALLOC_SIZE); work on the data in smaller pieces%s",
                         size, config->name, hd_max_allocation(config), hd_offer_large(size));
    return CL_SUCCESS;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_memory *buffer = NULL;
    cl_int status =
        hd_create_memory(context, properties, CL_MEM_OBJECT_BUFFER, flags, host_ptr, &buffer);
    if (!status && !(status = validate_size(buffer->object.context, size)))
        status = hd_allocate_memory(buffer, size, host_ptr, size);
    return hd_finish(buffer, status, errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    HD_ENTER();
    return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode_ret);
}

static cl_int create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type,
                                const cl_buffer_region *region, struct hd_memory **result) {
    struct hd_memory *parent;
    cl_int status = HD_FIND(parent, handle, HD_MEMORY);
    if (status)
        return status;
    if (parent->type != CL_MEM_OBJECT_BUFFER || parent->parent)
        return HD_FAIL(CL_INVALID_MEM_OBJECT, "the parent of a sub-buffer must be a plain buffer");
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region || flags & HOST_POINTER_FLAGS)
        return HD_FAIL(CL_INVALID_VALUE, "a sub-buffer takes a region, and no host pointer flags");
    status = hd_create_memory(hd_handle(parent->object.context), NULL, CL_MEM_OBJECT_BUFFER, flags,
                              NULL, result);
    if (status)
        return status;
    if (!hd_within(region->origin, region->size, parent->size))
        return HD_FAIL(CL_INVALID_VALUE, "%zu bytes at offset %zu overrun a %zu-byte buffer",
                       region->size, region->origin, parent->size);
    if (!region->size)
        return HD_FAIL(CL_INVALID_BUFFER_SIZE, "the sub-buffer has no bytes");
    status = hd_share_memory(*result, parent, region->origin, region->size);
    if (!status && region->origin % HD_BUFFER_ALIGNMENT)
        return HD_REFUSE(
            parent->object.context, "", CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "offset %zu is not a multiple of %d bytes (CL_DEVICE_MEM_BASE_ADDR_ALIGN); "
            "round it down, and pass the rest to the kernel",
            region->origin, HD_BUFFER_ALIGNMENT);
    return status;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void *buffer_create_info,
                         cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_memory *part = NULL;
    cl_int status = create_sub_buffer(buffer, flags, buffer_create_type, buffer_create_info, &part);
    return hd_finish(part, status, errcode_ret);
}

cl_int clRetainMemObject(cl_mem memobj) {
    HD_ENTER();
    return hd_retain(memobj, HD_MEMORY);
}

cl_int clReleaseMemObject(cl_mem memobj) {
    HD_ENTER();
    struct hd_memory *memory;
    cl_int status = HD_FIND(memory, memobj, HD_MEMORY);
    if (status)
        return status;
    hd_bo_release_after(memory->bo, hd_last_sequence());
    /* An unmap may be reading memory that the application frees next. */
    pthread_mutex_lock(&hd_owner_of(memory)->lock);
    status = hd_release(memobj, HD_MEMORY);
    pthread_mutex_unlock(&hd_owner_of(memory)->lock);
    return status;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj,
                                        void(CL_CALLBACK *pfn_notify)(cl_mem, void *),
                                        void *user_data) {
    HD_ENTER();
    return hd_add_destructor(
        memobj, HD_MEMORY,
        (struct hd_callback){HD_ON_MEMORY_GONE, {.memory = pfn_notify}, .user_data = user_data});
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size,
                          void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_memory *memory;
    cl_int status = HD_FIND(memory, memobj, HD_MEMORY);
    if (status)
        return status;
    switch (param_name) {
    case CL_MEM_TYPE:
        return HD_ANSWER(query, cl_mem_object_type, memory->type);
    case CL_MEM_FLAGS:
        return HD_ANSWER(query, cl_mem_flags, memory->flags);
    case CL_MEM_SIZE:
        return HD_ANSWER(query, size_t, memory->size);
    case CL_MEM_HOST_PTR:
        return HD_ANSWER(query, void *, memory->flags &CL_MEM_USE_HOST_PTR ? memory->window : NULL);
    case CL_MEM_MAP_COUNT:
        return HD_ANSWER(query, cl_uint, hd_count_mappings(memory));
    case CL_MEM_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, memory->object.references);
    case CL_MEM_CONTEXT:
        return HD_ANSWER(query, cl_context, hd_handle(memory->object.context));
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return HD_ANSWER(query, cl_mem, hd_handle(memory->parent));
    case CL_MEM_OFFSET:
        return HD_ANSWER(query, size_t, memory->type == CL_MEM_OBJECT_BUFFER ? memory->offset : 0);
    case CL_MEM_USES_SVM_POINTER:
        return HD_ANSWER(query, cl_bool, CL_FALSE);
    case CL_MEM_PROPERTIES:
        return hd_answer(query, memory->properties.data, memory->properties.size);
    default:
        return hd_unknown_query(param_name);
    }
}

cl_int hd_validate_host_access(struct hd_memory *memory, unsigned access) {
    cl_mem_flags forbidding = (access ? CL_MEM_HOST_NO_ACCESS : 0) |
                              (access & HD_HOST_READS ? CL_MEM_HOST_WRITE_ONLY : 0) |
                              (access & HD_HOST_WRITES ? CL_MEM_HOST_READ_ONLY : 0);
    if (memory->flags & forbidding)
        return HD_FAIL(CL_INVALID_OPERATION, "the object's CL_MEM_HOST flags forbid this access");
    return CL_SUCCESS;
}

/* Migration is a hint, and memory moves anyway when a kernel needs it. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event) {
    HD_ENTER();
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    struct hd_command command = HD_COMMAND(MIGRATE_MEM_OBJECTS, false);
    cl_int status = hd_validate_command(&command);
    if (!status && (!num_mem_objects || !mem_objects || flags & ~known))
        return HD_FAIL(CL_INVALID_VALUE, "there are no objects, or the flags are unknown");
    uint64_t bytes = 0;
    for (cl_uint i = 0; !status && i < num_mem_objects; i++) {
        struct hd_memory *memory;
        status = HD_FIND_IN(memory, mem_objects[i], HD_MEMORY, command.queue->object.context);
        if (!status && !(flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
            bytes += memory->size;
    }
    if (!status && flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED && hd_checking())
        return hd_submit_discard(&command, mem_objects, num_mem_objects);
    return status ? status : hd_submit_timed(&command, bytes);
}
