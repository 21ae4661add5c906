/* What the dot product instructions compute. */
#ifndef HEDDLE_DOT_PRODUCT_H
#define HEDDLE_DOT_PRODUCT_H

#include <stdbool.h>
#include <stdint.h>

static inline int32_t hd_byte_of(uint32_t word, int n, bool is_signed) {
    return is_signed ? (int32_t)(word << (24 - 8 * n)) >> 24 : (int32_t)(word >> 8 * n & 0xff);
}

static inline uint32_t hd_dot_product(uint32_t a, bool a_signed, uint32_t b, bool b_signed) {
    return (uint32_t)(hd_byte_of(a, 0, a_signed) * hd_byte_of(b, 0, b_signed) +
                      hd_byte_of(a, 1, a_signed) * hd_byte_of(b, 1, b_signed) +
                      hd_byte_of(a, 2, a_signed) * hd_byte_of(b, 2, b_signed) +
                      hd_byte_of(a, 3, a_signed) * hd_byte_of(b, 3, b_signed));
}

#endif
