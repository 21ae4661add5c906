/* Macros that define a built-in function for many types and widths. */
#ifndef HEDDLE_LIBRARY_OVERLOADS_H
#define HEDDLE_LIBRARY_OVERLOADS_H

#include "compiler/library/bits.h"

#define BUILTIN __attribute__((overloadable))

/* library/doubles compiles some files of library/builtins again, with this type changed. */
#ifdef cl_khr_fp64
typedef double real;
#else
typedef float real;
#endif
#define DEFINE_REAL(width) typedef real real##width __attribute__((ext_vector_type(width)));
DEFINE_REAL(2) DEFINE_REAL(3) DEFINE_REAL(4) DEFINE_REAL(8) DEFINE_REAL(16)

/* X(width, ...) for each width; a scalar's is empty. */
#define EACH_VECTOR_WIDTH(X, ...)                                                                  \
    X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)
#define EACH_WIDTH(X, ...) X(, __VA_ARGS__) EACH_VECTOR_WIDTH(X, __VA_ARGS__)

/* X(type, ...) for each type. */
#define EACH_INTEGER(X, ...)                                                                       \
    X(char, __VA_ARGS__)                                                                           \
    X(uchar, __VA_ARGS__)                                                                          \
    X(short, __VA_ARGS__)                                                                          \
    X(ushort, __VA_ARGS__)                                                                         \
    X(int, __VA_ARGS__)                                                                            \
    X(uint, __VA_ARGS__)                                                                           \
    X(long, __VA_ARGS__)                                                                           \
    X(ulong, __VA_ARGS__)
#define EACH_TYPE(X, ...) EACH_INTEGER(X, __VA_ARGS__) X(float, __VA_ARGS__)

#define UNROLLED _Pragma("unroll")

/* A function body that applies `element`, an expression in i, to each element. */
#define BY_ELEMENT(width, type, element)                                                           \
    {                                                                                              \
        type##width result;                                                                        \
        UNROLLED for (int i = 0; i < width; i++) result[i] = element;                              \
        return result;                                                                             \
    }

#define FORWARD(width, name, to)                                                                   \
    BUILTIN float##width name(float##width x) {                                                    \
        return to(x);                                                                              \
    }

#define VECTOR_OF_1(width, type, name)                                                             \
    BUILTIN type##width name(type##width x) BY_ELEMENT(width, type, name(x[i]))
#define VECTOR_OF_2(width, type, name)                                                             \
    BUILTIN type##width name(type##width x, type##width y) BY_ELEMENT(width, type, name(x[i], y[i]))
#define VECTOR_OF_3(width, type, name)                                                             \
    BUILTIN type##width name(type##width x, type##width y, type##width z)                          \
        BY_ELEMENT(width, type, name(x[i], y[i], z[i]))

#endif
