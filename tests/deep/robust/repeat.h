/* Makes large sources from short patterns. */
#ifndef HEDDLE_TESTS_ROBUST_REPEAT_H
#define HEDDLE_TESTS_ROBUST_REPEAT_H

/* The start of a kernel, on one line, that has a buffer `o` and a value `x`. */
#define KERNEL_HEAD "kernel void k(global uint *o) { uint x = o[0]; "

/* Each part between backquotes stands `count` times. In it, @ is the copy's index and @' the next
 * one. $ is the count. The caller frees the result. */
char *repeated(const char *pattern, unsigned count);

#endif
