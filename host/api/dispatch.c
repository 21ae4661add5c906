/* The table through which the ICD loader calls. */
#include "host/api/object.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Sharing with graphics APIs. These functions all fail, and differ only in where the code goes.
 * Each fills several entries, so it has only a general name for the call. */
static cl_int refuse_sharing(const char *name) {
    struct hd_call call;
    hd_enter(&call, name);
    cl_int status =
        HD_FAIL(CL_INVALID_OPERATION, "Heddle does not share objects with graphics APIs");
    hd_leave(&call);
    return status;
}

static cl_int no_sharing(void) {
    return refuse_sharing("OpenCL");
}

#define NO_SHARED_OBJECT(name, ...)                                                                \
    static void *name(cl_context context, __VA_ARGS__, cl_int *errcode_ret) {                      \
        return hd_result(NULL, refuse_sharing("clCreateFrom..."), errcode_ret);                    \
    }

NO_SHARED_OBJECT(no_gl_buffer, cl_mem_flags flags, cl_uint buffer)
NO_SHARED_OBJECT(no_gl_texture, cl_mem_flags flags, cl_uint target, cl_int level, cl_uint texture)
NO_SHARED_OBJECT(no_gl_event, void *sync)
NO_SHARED_OBJECT(no_egl_image, void *display, void *image, cl_mem_flags flags, void *properties)
NO_SHARED_OBJECT(no_egl_event, void *sync, void *display)
NO_SHARED_OBJECT(no_d3d_buffer, cl_mem_flags flags, void *resource)
NO_SHARED_OBJECT(no_d3d_texture, cl_mem_flags flags, void *resource, cl_uint part)
NO_SHARED_OBJECT(no_media_surface, cl_mem_flags flags, cl_uint type, void *surface, cl_uint plane)

#define OWN(name) .name = name

/* The types of extensions' entries depend on the headers' version, and on the operating system. */
#define EXTENSION(name, function) .name = (void *)function

const cl_icd_dispatch hd_dispatch = {
    OWN(clGetPlatformIDs),
    OWN(clGetPlatformInfo),
    OWN(clGetDeviceIDs),
    OWN(clGetDeviceInfo),
    OWN(clCreateContext),
    OWN(clCreateContextFromType),
    OWN(clRetainContext),
    OWN(clReleaseContext),
    OWN(clGetContextInfo),
    OWN(clCreateCommandQueue),
    OWN(clRetainCommandQueue),
    OWN(clReleaseCommandQueue),
    OWN(clGetCommandQueueInfo),
    OWN(clSetCommandQueueProperty),
    OWN(clCreateBuffer),
    OWN(clCreateImage2D),
    OWN(clCreateImage3D),
    OWN(clRetainMemObject),
    OWN(clReleaseMemObject),
    OWN(clGetSupportedImageFormats),
    OWN(clGetMemObjectInfo),
    OWN(clGetImageInfo),
    OWN(clCreateSampler),
    OWN(clRetainSampler),
    OWN(clReleaseSampler),
    OWN(clGetSamplerInfo),
    OWN(clCreateProgramWithSource),
    OWN(clCreateProgramWithBinary),
    OWN(clRetainProgram),
    OWN(clReleaseProgram),
    OWN(clBuildProgram),
    OWN(clUnloadCompiler),
    OWN(clGetProgramInfo),
    OWN(clGetProgramBuildInfo),
    OWN(clCreateKernel),
    OWN(clCreateKernelsInProgram),
    OWN(clRetainKernel),
    OWN(clReleaseKernel),
    OWN(clSetKernelArg),
    OWN(clGetKernelInfo),
    OWN(clGetKernelWorkGroupInfo),
    OWN(clWaitForEvents),
    OWN(clGetEventInfo),
    OWN(clRetainEvent),
    OWN(clReleaseEvent),
    OWN(clGetEventProfilingInfo),
    OWN(clFlush),
    OWN(clFinish),
    OWN(clEnqueueReadBuffer),
    OWN(clEnqueueWriteBuffer),
    OWN(clEnqueueCopyBuffer),
    OWN(clEnqueueReadImage),
    OWN(clEnqueueWriteImage),
    OWN(clEnqueueCopyImage),
    OWN(clEnqueueCopyImageToBuffer),
    OWN(clEnqueueCopyBufferToImage),
    OWN(clEnqueueMapBuffer),
    OWN(clEnqueueMapImage),
    OWN(clEnqueueUnmapMemObject),
    OWN(clEnqueueNDRangeKernel),
    OWN(clEnqueueTask),
    OWN(clEnqueueNativeKernel),
    OWN(clEnqueueMarker),
    OWN(clEnqueueWaitForEvents),
    OWN(clEnqueueBarrier),
    OWN(clGetExtensionFunctionAddress),
    OWN(clSetEventCallback),
    OWN(clCreateSubBuffer),
    OWN(clSetMemObjectDestructorCallback),
    OWN(clCreateUserEvent),
    OWN(clSetUserEventStatus),
    OWN(clEnqueueReadBufferRect),
    OWN(clEnqueueWriteBufferRect),
    OWN(clEnqueueCopyBufferRect),
    OWN(clCreateSubDevices),
    OWN(clRetainDevice),
    OWN(clReleaseDevice),
    OWN(clCreateImage),
    OWN(clCreateProgramWithBuiltInKernels),
    OWN(clCompileProgram),
    OWN(clLinkProgram),
    OWN(clUnloadPlatformCompiler),
    OWN(clGetKernelArgInfo),
    OWN(clEnqueueFillBuffer),
    OWN(clEnqueueFillImage),
    OWN(clEnqueueMigrateMemObjects),
    OWN(clEnqueueMarkerWithWaitList),
    OWN(clEnqueueBarrierWithWaitList),
    OWN(clGetExtensionFunctionAddressForPlatform),
    OWN(clCreateCommandQueueWithProperties),
    OWN(clCreatePipe),
    OWN(clGetPipeInfo),
    OWN(clSVMAlloc),
    OWN(clSVMFree),
    OWN(clEnqueueSVMFree),
    OWN(clEnqueueSVMMemcpy),
    OWN(clEnqueueSVMMemFill),
    OWN(clEnqueueSVMMap),
    OWN(clEnqueueSVMUnmap),
    OWN(clCreateSamplerWithProperties),
    OWN(clSetKernelArgSVMPointer),
    OWN(clSetKernelExecInfo),
    OWN(clCloneKernel),
    OWN(clCreateProgramWithIL),
    OWN(clEnqueueSVMMigrateMem),
    OWN(clGetDeviceAndHostTimer),
    OWN(clGetHostTimer),
    OWN(clGetKernelSubGroupInfo),
    OWN(clSetDefaultDeviceCommandQueue),
    OWN(clSetProgramReleaseCallback),
    OWN(clSetProgramSpecializationConstant),
    OWN(clCreateBufferWithProperties),
    OWN(clCreateImageWithProperties),
    OWN(clSetContextDestructorCallback),

    EXTENSION(clCreateFromGLBuffer, no_gl_buffer),
    EXTENSION(clCreateFromGLTexture2D, no_gl_texture),
    EXTENSION(clCreateFromGLTexture3D, no_gl_texture),
    EXTENSION(clCreateFromGLRenderbuffer, no_gl_buffer),
    EXTENSION(clGetGLObjectInfo, no_sharing),
    EXTENSION(clGetGLTextureInfo, no_sharing),
    EXTENSION(clEnqueueAcquireGLObjects, no_sharing),
    EXTENSION(clEnqueueReleaseGLObjects, no_sharing),
    EXTENSION(clGetGLContextInfoKHR, no_sharing),
    EXTENSION(clGetDeviceIDsFromD3D10KHR, no_sharing),
    EXTENSION(clCreateFromD3D10BufferKHR, no_d3d_buffer),
    EXTENSION(clCreateFromD3D10Texture2DKHR, no_d3d_texture),
    EXTENSION(clCreateFromD3D10Texture3DKHR, no_d3d_texture),
    EXTENSION(clEnqueueAcquireD3D10ObjectsKHR, no_sharing),
    EXTENSION(clEnqueueReleaseD3D10ObjectsKHR, no_sharing),
    EXTENSION(clCreateSubDevicesEXT, clCreateSubDevices),
    EXTENSION(clRetainDeviceEXT, clRetainDevice),
    EXTENSION(clReleaseDeviceEXT, clReleaseDevice),
    EXTENSION(clCreateEventFromGLsyncKHR, no_gl_event),
    EXTENSION(clCreateFromGLTexture, no_gl_texture),
    EXTENSION(clGetDeviceIDsFromD3D11KHR, no_sharing),
    EXTENSION(clCreateFromD3D11BufferKHR, no_d3d_buffer),
    EXTENSION(clCreateFromD3D11Texture2DKHR, no_d3d_texture),
    EXTENSION(clCreateFromD3D11Texture3DKHR, no_d3d_texture),
    EXTENSION(clCreateFromDX9MediaSurfaceKHR, no_media_surface),
    EXTENSION(clEnqueueAcquireD3D11ObjectsKHR, no_sharing),
    EXTENSION(clEnqueueReleaseD3D11ObjectsKHR, no_sharing),
    EXTENSION(clGetDeviceIDsFromDX9MediaAdapterKHR, no_sharing),
    EXTENSION(clEnqueueAcquireDX9MediaSurfacesKHR, no_sharing),
    EXTENSION(clEnqueueReleaseDX9MediaSurfacesKHR, no_sharing),
    EXTENSION(clCreateFromEGLImageKHR, no_egl_image),
    EXTENSION(clEnqueueAcquireEGLObjectsKHR, no_sharing),
    EXTENSION(clEnqueueReleaseEGLObjectsKHR, no_sharing),
    EXTENSION(clCreateEventFromEGLSyncKHR, no_egl_event),
    EXTENSION(clGetKernelSubGroupInfoKHR, clGetKernelSubGroupInfo),
};
