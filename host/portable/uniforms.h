/* Works out a kernel's uniforms, with the bits that the device would give. The FPU, if there is
 * one, must round to nearest. */
#ifndef HEDDLE_PORTABLE_UNIFORMS_H
#define HEDDLE_PORTABLE_UNIFORMS_H

#include "hw/abi/uniforms.h"

#include <stddef.h>

/* What uniforms can see of a launch, and change. */
struct hd_uniform_scope {
    uint32_t *bank;
    bool *is_set; /* For each word of the bank */
    const uint8_t *block;
    uint32_t block_pointer;
    uint64_t block_bytes;
    bool (*are_apart)(const void *arguments, uint32_t a, uint32_t b);
    const void *arguments;
};

/* The uniforms must be valid. `values` has room for one each. */
void hd_work_out_uniforms(const struct hd_binary_uniform *uniforms, size_t count,
                          const struct hd_uniform_scope *scope, uint64_t *values);

#endif
