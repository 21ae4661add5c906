/* Which memory a generic pointer leads to. The address space is flat, so to the code generator and
 * in mangled names a generic pointer is a private one, and the functions for those serve both. */
#include "compiler/library/overloads.h"

#define TO_SPACE(space, window)                                                                    \
    space void *__to_##space(void *pointer) {                                                      \
        return (space void *)((uint)pointer - window < HD_WINDOW_LOCAL ? (uint)pointer : 0);       \
    }
TO_SPACE(global, HD_WINDOW_GLOBAL)
TO_SPACE(local, HD_WINDOW_LOCAL)
TO_SPACE(private, HD_WINDOW_PRIVATE)

BUILTIN cl_mem_fence_flags get_fence(const void *pointer) {
    return __to_local((void *)pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(void *pointer) {
    return get_fence((const void *)pointer);
}
