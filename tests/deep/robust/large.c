/* Kernels so large that the compiler takes its short cuts still compute the right values. */
#include "tests/deep/robust/repeat.h"
#include "tests/support/gpu.h"

#include <stdlib.h>
#include <string.h>

enum { WORDS = 1024 };

static struct gpu gpu;
static uint32_t input[WORDS], expected[WORDS];

/* Gives the host's copy of the buffer, for the case to work out what the kernel should leave. */
static uint32_t *begin(uint32_t first) {
    for (uint32_t i = 0; i < WORDS; i++)
        input[i] = i ? i * 2654435761U >> 7 : first;
    return memcpy(expected, input, sizeof input);
}

static void check_kernel(const char *pattern, unsigned count) {
    char *source = repeated(pattern, count);
    static const char *const options[] = {"", "-cl-opt-disable"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        cl_kernel kernel = gpu_kernel(gpu_build(&gpu, source, options[i]), "k");
        cl_mem buffer = gpu_buffer(&gpu, input, sizeof input);
        uint32_t got[WORDS];
        gpu_set_buffer(kernel, 0, buffer);
        gpu_run(&gpu, kernel, (struct range){.global = {1}});
        gpu_read(&gpu, buffer, got, sizeof got);
        CHECK_ARRAY(got, expected, WORDS);
    }
    free(source);
}

/* The early branches are out of a conditional branch's reach of the end. */
static void many_branches(void) {
    uint32_t *o = begin(3);
    for (uint32_t i = 0; i < 900 && o[i + 1] % 401 != 77; i++)
        if (o[i] & 1)
            o[i + 1] += o[0] * i;
    check_kernel(KERNEL_HEAD "`if (o[@'] % 401 == 77) return; if (o[@] & 1) o[@'] += x * @;\n`}",
                 900);
}

static void a_long_chain_of_else_if(void) {
    uint32_t *o = begin(7 * 1234);
    o[1] = o[1234 % 9] * 1234;
    check_kernel(KERNEL_HEAD "`if (x == 7 * @) o[1] = o[@ % 9] * @; else\n`;}", 1500);
}

static void many_values_live_around_a_loop(void) {
    uint32_t *o = begin(3), v[300];
    memcpy(v, o, sizeof v);
    for (uint32_t turn = 0; turn < 3; turn++) {
        for (uint32_t i = 0; i < 300; i++)
            v[i] = v[i] * 3 + o[i + turn];
        for (uint32_t i = 0; i < 300; i++)
            o[i + 300] += v[i] ^ input[i];
    }
    check_kernel(KERNEL_HEAD
                 "`uint v@ = o[@], first@ = v@;\n` for (uint turn = 0; turn < x; turn++) {"
                 "`v@ = v@ * 3 + o[@ + turn];\n` barrier(3); `o[@ + 300] += v@ ^ first@;\n`}}",
                 300);
}

/* The callee changes registers that its caller would otherwise keep its values in. */
static void values_outlive_many_calls(void) {
    uint32_t *o = begin(11), x = 11, y = o[1];
    for (uint32_t i = 0; i < 700; i++) {
        if (o[i] & 2)
            x += (o[i] ^ y) % (i + 3);
        y += x;
    }
    o[0] = y;
    check_kernel("__attribute__((noinline)) uint f(uint a, uint b) { return a % b; }\n" KERNEL_HEAD
                 "uint y = o[1]; `if (o[@] & 2) x += f(o[@] ^ y, @ + 3); y += x;\n` *o = y; }",
                 700);
}

static void walk(uint32_t *o, int depth) { // NOLINT(misc-no-recursion)
    o[1] = o[1] * 3 + (uint32_t)depth;
    if (depth > 0)
        walk(o, depth - 1);
    if (depth > 0 && o[1] % 8 == 0)
        walk(o, depth - 1);
}

static void a_call_tree_too_large_to_inline(void) {
    walk(begin(0), 40);
    check_kernel("void f0(global uint *o) { o[1] *= 3; }\n"
                 "`__attribute__((always_inline)) void f@'(global uint *o) {"
                 " o[1] = o[1] * 3 + @'; f@(o); if (o[1] % 8 == 0) f@(o); }\n`" KERNEL_HEAD
                 "f$(o); }",
                 40);
}

static void loops_too_large_to_unroll(void) {
    uint32_t *o = begin(0);
    for (uint32_t i = 0; i < 60 * 60 * 60; i++)
        o[i % 60 + i / 3600] += i / 60 % 60;
    check_kernel("#define LOOP(i) _Pragma(\"unroll $\") for (uint i = 0; i < $; i++)\n" KERNEL_HEAD
                 "LOOP(a) LOOP(b) LOOP(c) o[a + c] += b + x; }",
                 60);
}

static void a_large_struct_is_returned(void) {
    uint32_t *o = begin(5);
    o[5] = o[700] + 1;
    o[700] = 9;
    check_kernel("typedef struct { uint a[$], last; } S;\n"
                 "S change(S s, uint i) { s.a[i] = s.last + 1; s.last = 9; return s; }\n"
                 "__attribute__((noinline, const)) S pass(S s, uint i) { return change(s, i); "
                 "}\n" KERNEL_HEAD "*(global S *)o = pass(*(global S *)o, x); }",
                 700);
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(many_branches);
    RUN(a_long_chain_of_else_if);
    RUN(many_values_live_around_a_loop);
    RUN(values_outlive_many_calls);
    RUN(a_call_tree_too_large_to_inline);
    RUN(loops_too_large_to_unroll);
    RUN(a_large_struct_is_returned);
    return check_finish();
}
