/* What libFuzzer calls in each target. A sanitizer's finding or a false ENSURE ends the run. */
#ifndef HEDDLE_TESTS_FUZZ_H
#define HEDDLE_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* heddle-cc's parsers, from compiler.cpp. Each returns whether it accepted the input. */
int compiler_reads_binary(const uint8_t *data, size_t size);
int compiler_reads_options(const char *text);

#ifdef __cplusplus
}
#endif

#define ENSURE(condition) ((condition) ? (void)0 : __builtin_trap())

#endif
