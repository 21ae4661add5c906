/* OpenCL's headers as an implementation needs them: every version, deprecated or not. */
#ifndef HEDDLE_BASE_OPENCL_H
#define HEDDLE_BASE_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl_half.h>
#include <CL/cl_icd.h>

#endif
