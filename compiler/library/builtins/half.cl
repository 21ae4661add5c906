/* vload_half and vstore_half. The aligned forms of width 3 step by 4. */
#include "compiler/library/half.h"
#include "compiler/library/overloads.h"

#define ALIGNED(width) (width == 3 ? 4 : width)

#define LOAD(name, width, step, space)                                                             \
    BUILTIN float##width name(size_t offset, const space half *p)                                  \
        BY_ELEMENT(width, float, vload_half(offset * step + i, p))
#define VECTOR_LOADS(width, space)                                                                 \
    LOAD(vload_half##width, width, width, space)                                                   \
    LOAD(vloada_half##width, width, ALIGNED(width), space)
#define LOADS(space)                                                                               \
    BUILTIN float vload_half(size_t offset, const space half *p) {                                 \
        return half_to_float(((const space ushort *)p)[offset]);                                   \
    }                                                                                              \
    EACH_VECTOR_WIDTH(VECTOR_LOADS, space)
#ifdef cl_khr_fp64
/* An odd last bit stands for what was cut off, so that only the half is rounded. */
static float narrowed(double x) {
    float cut = convert_float_rtz(x);
    return as_float(as_uint(cut) | (as_ulong((double)cut) != as_ulong(x)));
}
#else
#define narrowed(x) x
LOADS(private)
LOADS(global)
LOADS(local)
LOADS(constant)
#endif

#define STORE(name, width, step, space, mode)                                                      \
    BUILTIN void name(real##width x, size_t offset, space half *p) {                               \
        UNROLLED for (int i = 0; i < width; i++) vstore_half##mode(x[i], offset * step + i, p);    \
    }
#define VECTOR_STORES(width, space, mode)                                                          \
    STORE(vstore_half##width##mode, width, width, space, mode)                                     \
    STORE(vstorea_half##width##mode, width, ALIGNED(width), space, mode)
#define STORES(space, mode)                                                                        \
    BUILTIN void vstore_half##mode(real x, size_t offset, space half *p) {                         \
        ((space ushort *)p)[offset] = float_to_half(narrowed(x), ROUND##mode);                     \
    }                                                                                              \
    EACH_VECTOR_WIDTH(VECTOR_STORES, space, mode)
#define STORES_IN_EACH_SPACE(mode) STORES(private, mode) STORES(global, mode) STORES(local, mode)
STORES_IN_EACH_SPACE()
STORES_IN_EACH_SPACE(_rte)
STORES_IN_EACH_SPACE(_rtz)
STORES_IN_EACH_SPACE(_rtp)
STORES_IN_EACH_SPACE(_rtn)
