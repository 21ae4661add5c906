#include "tests/unit/sim/reference.h"

#include <float.h>
#include <math.h>

#include "hw/special_functions.h"
#include "tests/support/check.h"

const uint32_t integer_edges[EDGES] = {
    0,          1,          2,          31,         32,         33,         0xff,       0x7fff,
    0x8000,     0xffff,     0x10000,    0x1000001,  0x1000003,  0x12345678, 0x55555555, 0x7fffffc0,
    0x7fffffff, 0x80000000, 0x80000001, 0xdeadbeef, 0xffff0000, 0xffffff80, 0xfffffffe, 0xffffffff,
};

const uint32_t float_edges[EDGES] = {
    0x00000000, 0x80000000, 0x00000001, 0x807fffff, /* zeros and denormals */
    0x00800000, 0x80800001, 0x3f7fffff, 0x3f000000, /* products at the edge of underflow */
    0x3f800000, 0xbf800000, 0x3f800001, 0x33800000, /* 1, its neighbour and half of that step */
    0xbfc00000, 0x40490fdb, 0x4effffff, 0x4f000000, /* 2^31 */
    0xcf000001, 0x4f7fffff, 0x4f800000, 0x7f7fffff, /* 2^32, the largest */
    0x7f800000, 0xff800000, 0x7fc00000, 0xff800001, /* infinities and NaNs */
};

union word {
    uint32_t bits;
    float value;
};

static float operand(uint32_t bits) {
    float value = (union word){bits}.value;
    return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static uint32_t bits_of(float value) {
    return isnan(value) ? HD_ISA_NAN : (union word){.value = value}.bits;
}

/* libm rounds to denormals, so a result at their edge is worked out again, twice as large. */
static uint32_t fused(float x, float y, float z) {
    float result = fmaf(x, y, z);
    bool underflows = fabsf(result) < FLT_MIN;
    if (fabsf(result) == FLT_MIN) {
        float doubled = fabsf(x) < fabsf(y) ? fmaf(2 * x, y, 2 * z) : fmaf(x, 2 * y, 2 * z);
        underflows = fabsf(doubled) < 2 * FLT_MIN;
    }
    return bits_of(underflows ? copysignf(0, result) : result);
}

static int64_t clamped(float x, double low, double high) {
    return isnan(x) ? 0 : (int64_t)fmin(fmax(x, low), high);
}

static int64_t dot(uint32_t a, bool a_signed, uint32_t b, bool b_signed) {
    int64_t sum = 0;
    for (; a; a /= 256, b /= 256)
        sum += (a_signed ? (int8_t)a : (uint8_t)a) * (int64_t)(b_signed ? (int8_t)b : (uint8_t)b);
    return sum;
}

/* Denormals count here, and of two zeros or two NaNs the bits decide. */
static uint32_t choose(uint32_t a, uint32_t b, bool wants_less) {
    float x = (union word){a}.value, y = (union word){b}.value;
    if (!isnan(x) != !isnan(y))
        return isnan(x) ? b : a;
    bool is_less = islessgreater(x, y) ? x < y : a >> 31 != b >> 31 ? a >> 31 : (a < b) != a >> 31;
    return is_less == wants_less ? a : b;
}

/* clang-format off */
static int64_t wide_result(enum hd_mnemonic mnemonic, uint32_t a, uint32_t b, uint32_t c) {
    int64_t sa = (int32_t)a, sb = (int32_t)b, ua = a, ub = b, power = (int64_t)1 << (b & 31);
    float x = operand(a), y = operand(b), z = operand(c);
    switch (mnemonic) {
    case HD_ADD: case HD_ADDI: case HD_ATOM_ADD: return sa + sb;
    case HD_AND: case HD_ANDI: case HD_ATOM_AND: return sa & sb;
    case HD_OR: case HD_ORI: case HD_ATOM_OR: return sa | sb;
    case HD_XOR: case HD_XORI: case HD_ATOM_XOR: return sa ^ sb;
    case HD_MOV: case HD_LI: case HD_ATOM_XCHG: return sb;
    case HD_MIN: case HD_ATOM_MIN: return sb < sa ? sb : sa;
    case HD_MAX: case HD_ATOM_MAX: return sb < sa ? sa : sb;
    case HD_MINU: case HD_ATOM_MINU: return ub < ua ? ub : ua;
    case HD_MAXU: case HD_ATOM_MAXU: return ub < ua ? ua : ub;
    case HD_ATOM_CAS: return a == b ? c : a;
    case HD_SUB: return sa - sb;
    case HD_RSUB: return sb - sa;
    case HD_ADD4: return 4 * sa + sb;
    case HD_LUI: return sb * 4096;
    case HD_SHL: return ua * power;
    case HD_SHR: return ua / power;
    case HD_SRA: return (sa - (sa & (power - 1))) / power;
    case HD_ROL: return ua * power + (ua * power >> 32);
    case HD_MUL: case HD_MULI: return sa * sb;
    case HD_MULHU: return (int64_t)((uint64_t)ua * b / 0x100000000);
    case HD_MULHSU: return sa * ub >> 32;
    case HD_MAD: return sa * sb + c;
    case HD_SEL: return c ? a : b;
    case HD_SHL_XOR: return wide_result(HD_SHL, a, b, 0) ^ c;
    case HD_SHR_XOR: return wide_result(HD_SHR, a, b, 0) ^ c;
    case HD_ROL_XOR: return wide_result(HD_ROL, a, b, 0) ^ c;
    case HD_DOT_UU: return dot(a, false, b, false);
    case HD_DOT_US: return dot(a, false, b, true);
    case HD_DOT_SU: return dot(a, true, b, false);
    case HD_DOT_SS: return dot(a, true, b, true);
    case HD_DOTA_UU: return dot(a, false, b, false) + c;
    case HD_DOTA_US: return dot(a, false, b, true) + c;
    case HD_DOTA_SU: return dot(a, true, b, false) + c;
    case HD_DOTA_SS: return dot(a, true, b, true) + c;
    case HD_FMIN: return choose(a, b, true);
    case HD_FMAX: return choose(a, b, false);
    case HD_SLT: case HD_BLT: return sa - sb < 0;
    case HD_SGE: case HD_BGE: return sa - sb >= 0;
    case HD_SLE: case HD_BLE: return sa - sb <= 0;
    case HD_SGT: case HD_BGT: return sa - sb > 0;
    case HD_SLTU: case HD_BLTU: return ua - ub < 0;
    case HD_SGEU: case HD_BGEU: return ua - ub >= 0;
    case HD_SLEU: case HD_BLEU: return ua - ub <= 0;
    case HD_SGTU: case HD_BGTU: return ua - ub > 0;
    case HD_SEQ: case HD_BEQ: return a == b;
    case HD_SNE: case HD_BNE: return a != b;
    case HD_FADD: return fused(x, 1, y);
    case HD_FSUB: return fused(x, 1, -y);
    case HD_FRSUB: return fused(y, 1, -x);
    case HD_FMUL: return fused(x, y, -0.0F);
    case HD_FMA: return fused(x, y, z);
    case HD_FMS: return fused(x, y, -z);
    case HD_FNMA: return fused(-x, y, z);
    case HD_ITOF: return bits_of((float)sa);
    case HD_UTOF: return bits_of((float)ua);
    case HD_FTOI: return clamped(x, INT32_MIN, INT32_MAX);
    case HD_FTOU: return clamped(x, 0, UINT32_MAX);
    case HD_FTOI_EVEN: return clamped(nearbyintf(x), INT32_MIN, INT32_MAX);
    case HD_FTOI_AWAY: return clamped(roundf(x), INT32_MIN, INT32_MAX);
    case HD_FTOI_DOWN: return clamped(floorf(x), INT32_MIN, INT32_MAX);
    case HD_FTOI_UP: return clamped(ceilf(x), INT32_MIN, INT32_MAX);
    /* A seed has no other definition; tests/unit/sim/float_rules.c checks its bounds. */
    case HD_FSEED_DIV: return hd_division_seed(a, b);
    case HD_FSEED_SQRT: return hd_root_seed(a);
    case HD_FOEQ: return x == y;
    case HD_FOGT: return x > y;
    case HD_FOGE: return x >= y;
    case HD_FOLT: return x < y;
    case HD_FOLE: return x <= y;
    case HD_FONE: return islessgreater(x, y);
    case HD_FORD: return !isunordered(x, y);
    case HD_FUNO: return isunordered(x, y);
    case HD_FUEQ: return !islessgreater(x, y);
    case HD_FUGT: return !(x <= y);
    case HD_FUGE: return !(x < y);
    case HD_FULT: return !(x >= y);
    case HD_FULE: return !(x > y);
    case HD_FUNE: return x != y;
    default: check_fatal(__FILE__, __LINE__, "instruction %d has no reference", mnemonic);
    }
}
/* clang-format on */

uint32_t reference(enum hd_mnemonic mnemonic, uint32_t a, uint32_t b, uint32_t c) {
    return (uint32_t)wide_result(mnemonic, a, b, c);
}
