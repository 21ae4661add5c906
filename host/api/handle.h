/* The values that the application gets for objects. None is ever given out twice. */
#ifndef HEDDLE_API_HANDLE_H
#define HEDDLE_API_HANDLE_H

#include "host/base/opencl.h"

extern const cl_icd_dispatch hd_dispatch;

/* The address of a word that points to hd_dispatch for as long as the process lives, or NULL when
 * the host is out of memory. Not thread-safe. */
void *hd_new_handle(void);

#endif
