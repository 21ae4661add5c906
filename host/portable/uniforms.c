#include "host/portable/uniforms.h"

#include "hw/float_rules.h"

static uint64_t low_bits(uint64_t value, uint32_t bits) {
    return value & UINT64_MAX >> (64 - bits);
}

static int64_t with_sign(uint64_t value, uint32_t bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static uint64_t signed_quotient(int64_t a, int64_t b) {
    return b == 0 ? 0 : b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
}

static uint32_t block_word(const struct hd_uniform_scope *scope, uint32_t address) {
    uint32_t word = 0, offset = address - scope->block_pointer;
    if ((uint64_t)offset + sizeof word <= scope->block_bytes)
        memcpy(&word, scope->block + offset, sizeof word);
    return word;
}

/* clang-format off */
static uint64_t evaluate(const struct hd_uniform_scope *scope,
                         const struct hd_binary_uniform *uniform, const uint64_t *earlier) {
    const char *kinds = hd_uniform_operands(uniform->operation);
    uint32_t bits = uniform->bits;
    uint64_t operands[3] = {0};
    for (size_t i = 0; kinds[i]; i++)
        operands[i] = kinds[i] == 'u' ? low_bits(earlier[uniform->operands[i]], bits)
                                      : uniform->operands[i];
    uint64_t a = operands[0], b = operands[1], c = operands[2];
    switch (uniform->operation) {
    case HD_UNIFORM_NUMBER: return a | b << 32;
    case HD_UNIFORM_GET:    return scope->bank[a];
    case HD_UNIFORM_SET:    scope->bank[a] = b; scope->is_set[a] = true; return b;
    case HD_UNIFORM_LOAD:   return block_word(scope, a);
    case HD_UNIFORM_APART:  return scope->are_apart(scope->arguments, a, b);
    case HD_UNIFORM_ADD:    return a + b;
    case HD_UNIFORM_SUB:    return a - b;
    case HD_UNIFORM_MUL:    return a * b;
    case HD_UNIFORM_UDIV:   return b ? a / b : 0;
    case HD_UNIFORM_SDIV:   return signed_quotient(with_sign(a, bits), with_sign(b, bits));
    case HD_UNIFORM_AND:    return a & b;
    case HD_UNIFORM_OR:     return a | b;
    case HD_UNIFORM_XOR:    return a ^ b;
    case HD_UNIFORM_SHL:    return a << b % bits;
    case HD_UNIFORM_SHR:    return a >> b % bits;
    case HD_UNIFORM_SRA:    return with_sign(a, bits) >> b % bits;
    case HD_UNIFORM_CLZ:    return a ? __builtin_clzll(a) - (64 - bits) : bits;
    case HD_UNIFORM_SEQ:    return a == b;
    case HD_UNIFORM_SLT:    return with_sign(a, bits) < with_sign(b, bits);
    case HD_UNIFORM_SLTU:   return a < b;
    case HD_UNIFORM_SEL:    return c ? a : b;
    case HD_UNIFORM_FMA:    return hd_float_fma(a, b, c);
    case HD_UNIFORM_FDIV:   return hd_float_round((double)hd_float_operand(a) / hd_float_operand(b));
    case HD_UNIFORM_FSQRT:  return hd_float_round(sqrt(hd_float_operand(a)));
    case HD_UNIFORM_FCMP:   return hd_float_compare(c, a, b);
    case HD_UNIFORM_ITOF:   return hd_float_from_signed(a);
    case HD_UNIFORM_UTOF:   return hd_float_from_unsigned(a);
    case HD_UNIFORM_FTOI:   return hd_float_to_signed(a);
    default:                return hd_float_to_unsigned(a);
    }
}
/* clang-format on */

void hd_work_out_uniforms(const struct hd_binary_uniform *uniforms, size_t count,
                          const struct hd_uniform_scope *scope, uint64_t *values) {
    for (size_t i = 0; i < count; i++)
        values[i] = low_bits(evaluate(scope, &uniforms[i], values), uniforms[i].bits);
}
