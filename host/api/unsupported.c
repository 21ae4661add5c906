/* Optional parts of OpenCL 3.0 that Heddle does not have. */
#include "host/api/context.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_int refuse(const void *handle, enum hd_kind kind, const char *feature) {
    struct hd_object *object;
    cl_int status = HD_FIND(object, handle, kind);
    return status ? status : HD_DECLINE(CL_INVALID_OPERATION, "Heddle has no %s", feature);
}

static cl_int refuse_timer(cl_device_id device) {
    cl_int status = hd_validate_device(device);
    return status ? status : HD_DECLINE(CL_INVALID_OPERATION, "Heddle has no host timer");
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    HD_ENTER();
    refuse(context, HD_CONTEXT, "shared virtual memory");
    return NULL;
}

void clSVMFree(cl_context context, void *svm_pointer) {}

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *out_devices,
                          cl_uint *num_devices_ret) {
    HD_ENTER();
    cl_int status = hd_validate_device(in_device);
    return status ? status : HD_DECLINE(CL_INVALID_VALUE, "the device cannot be partitioned");
}

cl_int clSetCommandQueueProperty(cl_command_queue command_queue,
                                 cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old_properties) {
    HD_ENTER();
    return refuse(command_queue, HD_QUEUE, "changeable queue properties");
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue command_queue) {
    HD_ENTER();
    return refuse(context, HD_CONTEXT, "device queues");
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, void(CL_CALLBACK *user_func)(void *),
                             void *args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem *mem_list, const void **args_mem_loc,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                             cl_event *event) {
    HD_ENTER();
    return refuse(command_queue, HD_QUEUE, "native kernels");
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp,
                               cl_ulong *host_timestamp) {
    HD_ENTER();
    return refuse_timer(device);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp) {
    HD_ENTER();
    return refuse_timer(device);
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
                    cl_uint pipe_max_packets, const cl_pipe_properties *properties,
                    cl_int *errcode_ret) {
    HD_ENTER();
    return hd_result(NULL, refuse(context, HD_CONTEXT, "pipes"), errcode_ret);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name, size_t param_value_size,
                     void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    return HD_DECLINE(CL_INVALID_MEM_OBJECT, "Heddle has no pipes");
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode_ret) {
    HD_ENTER();
    return hd_result(NULL, refuse(context, HD_CONTEXT, "intermediate language"), errcode_ret);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value) {
    HD_ENTER();
    return refuse(program, HD_PROGRAM, "intermediate language");
}

cl_int clSetProgramReleaseCallback(cl_program program,
                                   void(CL_CALLBACK *pfn_notify)(cl_program program,
                                                                 void *user_data),
                                   void *user_data) {
    HD_ENTER();
    return refuse(program, HD_PROGRAM, "program destructors");
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
    HD_ENTER();
    return refuse(kernel, HD_KERNEL, "shared virtual memory");
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void *param_value) {
    HD_ENTER();
    return refuse(kernel, HD_KERNEL, "shared virtual memory");
}

cl_int
clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                 void(CL_CALLBACK *pfn_free_func)(cl_command_queue queue, cl_uint num_svm_pointers,
                                                  void *svm_pointers[], void *user_data),
                 void *user_data, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                 cl_event *event) {
    HD_ENTER();
    return refuse(command_queue, HD_QUEUE, "shared virtual memory");
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    return refuse(command_queue, HD_QUEUE, "shared virtual memory");
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    return refuse(command_queue, HD_QUEUE, "shared virtual memory");
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint num_events_in_wait_list,
                       const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    return refuse(command_queue, HD_QUEUE, "shared virtual memory");
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event) {
    HD_ENTER();
    return refuse(command_queue, HD_QUEUE, "shared virtual memory");
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    return refuse(command_queue, HD_QUEUE, "shared virtual memory");
}
