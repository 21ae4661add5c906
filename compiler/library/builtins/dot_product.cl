/* cl_khr_integer_dot_product. Where the target has the instruction, opencl/DotProducts.cpp puts it
 * in the place of __heddle_dot_N, whose N is the number of its Operation::Dot. */
#include "compiler/library/overloads.h"

#define DOT(result, left, right, signs, number) \
    OUT_OF_LINE result __heddle_dot_##number(uint x, uint y) { \
        left##4 a = as_##left##4(x); \
        right##4 b = as_##right##4(y); \
        return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; \
    } \
    BUILTIN result dot_4x8packed_##signs##_##result(uint a, uint b) { \
        return __heddle_dot_##number(a, b); \
    } \
    BUILTIN result dot_acc_sat_4x8packed_##signs##_##result(uint a, uint b, result sum) { \
        return __builtin_elementwise_add_sat(__heddle_dot_##number(a, b), sum); \
    } \
    BUILTIN result dot(left##4 a, right##4 b) { \
        return __heddle_dot_##number(as_uint(a), as_uint(b)); \
    } \
    BUILTIN result dot_acc_sat(left##4 a, right##4 b, result sum) { \
        return __builtin_elementwise_add_sat(dot(a, b), sum); \
    }
DOT(uint, uchar, uchar, uu, 0)
DOT(int, uchar, char, us, 1)
DOT(int, char, uchar, su, 2)
DOT(int, char, char, ss, 3)
